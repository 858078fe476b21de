"""Colours and line styles. The hues are Okabe and Ito's, which readers with colour blindness can tell apart."""

from dataclasses import dataclass
from typing import Literal

Stroke = Literal["solid", "dashed", "dotted", "double"]

INK, MUTED, PAPER, RULE = "#1b2330", "#667085", "#ffffff", "#e4e7ec"


@dataclass(frozen=True, slots=True)
class Look:
    """How one part is drawn. `ink` is dark enough for text on `tint`."""

    name: str
    line: str
    ink: str
    tint: str
    stroke: Stroke = "solid"


RIGHT = Look("right", "#4dbb9d", "#00654a", "#e3f5ef")  # Paler than the rest, so that errors stand out.
MISSED = Look("missed", "#0072b2", "#005b8f", "#dcedf9", "dashed")
SPURIOUS = Look("spurious", "#d55e00", "#a34600", "#fde8d7", "dotted")
MISLABELLED = Look("mislabelled", "#cc79a7", "#922d66", "#f9e3ef", "double")
STATUSES = (RIGHT, MISSED, SPURIOUS, MISLABELLED)

NEUTRAL = Look("", "#98a2b3", INK, "#f2f4f7")
TOP = Look("", "#344054", PAPER, "#344054")
# For a graph on its own, where colour only tells one event type from another.
TYPE_LOOKS = (
    Look("", "#0072b2", "#005b8f", "#dcedf9"),
    Look("", "#e69f00", "#7d5400", "#fdf0cf"),
    Look("", "#009e73", "#00654a", "#dcf3eb"),
    Look("", "#cc79a7", "#922d66", "#f9e3ef"),
    Look("", "#d55e00", "#a34600", "#fde8d7"),
    Look("", "#56b4e9", "#14608c", "#e6f4fc"),
)
