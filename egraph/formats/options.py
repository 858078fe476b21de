"""What a user can tell the readers, and the tally that they keep in return."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

ACE_VARIANTS = ("e", "e+", "e++", "e+++")


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `egraph.read`.

    Attributes:
        text_column: the column or JSON field with the text to parse. The others are kept in `meta`.
        id_column: the column or field with each document's id, if it is not `id`.
        lines: plain text has a document a line, instead of being one document.
        quoting: whether `"` encloses the cells of a CSV or TSV file, as spreadsheets write them.
        encoding: of the file, as Python names it.
        trigger_labels: doccano and Label Studio labels that mark triggers, even those with no relation.
        merge_numbered_roles: read standoff's `Theme2` as `Theme`.
        predicted: read DyGIE++'s `predicted_events` (True) or its `events` (False); by default the former if present.
        variant: which of the four ACE 2005 variants to read.
        left_out: filled by the readers, with counts of annotation that is no part of an event graph.
    """

    text_column: str | None = None
    id_column: str | None = None
    lines: bool = False
    quoting: bool = True
    encoding: str = "utf-8"
    trigger_labels: Collection[str] = ()
    merge_numbered_roles: bool = False
    predicted: bool | None = None
    variant: str = "e+++"
    left_out: Counter[str] = field(default_factory=Counter, init=False, compare=False)


def listed(counts: Counter[str]) -> str:
    return ", ".join(f"{what} ({count:,})" for what, count in counts.most_common() if count)
