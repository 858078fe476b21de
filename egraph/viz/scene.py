"""A picture as placed shapes, which `svg` and `cairo` each know how to write. The origin is at the top left."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from egraph.viz.fonts import Font
from egraph.viz.style import PAPER, Look, Stroke

Point = tuple[float, float]


@dataclass(slots=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    radius: float
    fill: str
    outline: Look | None = None


@dataclass(slots=True)
class Line:
    """From left to right through `points`, level at each: straight where two are level, and else an S-curve."""

    points: Sequence[Point]
    look: Look


@dataclass(slots=True)
class Polygon:
    points: Sequence[Point]
    fill: str


@dataclass(slots=True)
class Text:
    """Text on the baseline `y`, fitted between `x` and `x + width`."""

    x: float
    y: float
    width: float
    text: str
    font: Font
    colour: str


Shape = Box | Line | Polygon | Text


@dataclass(slots=True)
class Scene:
    width: float = 0
    height: float = 0
    parts: list["Shape | tuple[Scene, float, float]"] = field(default_factory=list)

    def add(self, *shapes: Shape) -> None:
        self.parts += shapes

    def place(self, scene: "Scene", x: float, y: float) -> None:
        """Puts another scene's top left at a point, and grows to hold it."""
        self.parts.append((scene, x, y))
        self.width, self.height = max(self.width, x + scene.width), max(self.height, y + scene.height)

    def append(self, scene: "Scene", gap: float, x: float = 0) -> None:
        """Puts another scene below everything so far."""
        self.place(scene, x, self.height + gap if self.parts else 0)

    def shapes(self, x: float = 0, y: float = 0) -> Iterator[tuple[Shape, float, float]]:
        """Every shape from back to front, with how far it is moved."""
        for part in self.parts:
            if isinstance(part, tuple):
                yield from part[0].shapes(x + part[1], y + part[2])
            else:
                yield part, x, y


def pen_strokes(look: Look) -> list[tuple[str, float, Stroke]]:
    """The colour, width and pattern of each pass that draws a line. A double line is a wide one with a pale core."""
    if look.stroke == "double":
        return [(look.line, 3.6, "solid"), (PAPER, 1.1, "solid")]
    return [(look.line, 2.1 if look.stroke == "dotted" else 1.5, look.stroke)]


def curve(start: Point, end: Point) -> list[Point]:
    """The control points and end of the cubic curve that leaves and arrives level."""
    middle = (start[0] + end[0]) / 2
    return [(middle, start[1]), (middle, end[1]), end]
