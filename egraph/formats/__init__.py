"""Reading and writing event graphs, a module a format. Importing this package does not import torch."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from egraph.errors import DataError
from egraph.files import StrPath
from egraph.formats.options import Options

if TYPE_CHECKING:
    from egraph.graph import EventGraph

WRITABLE = ("jsonl", "eventgraph", "mrp", "dygie", "oneie", "textee", "brat", "bionlp", "inline", "csv", "tsv")
READABLE = (*WRITABLE, "ace", "phee", "wikievents", "rams", "m2e2", "fewfc", "maven", "doccano", "labelstudio", "text")


def read(
    path: StrPath,
    format: str | None = None,
    *,
    skip_bad: bool = False,
    on_bad: Callable[[DataError, str], None] | None = None,
    **options: Any,
) -> Iterator[EventGraph]:
    """The documents of a file, a folder or `-` (standard input), read lazily and in order.

    Args:
        format: one of `READABLE`; by default it is recognised from the content.
        skip_bad: skip, count and log the records that cannot be read, instead of raising `DataError`.
        on_bad: called with the error and the raw record for each one skipped.
        options: the fields of `Options`, such as `text_column` and `lines`.
    """
    from egraph.formats.reading import read_path

    return read_path(path, format, Options(**options), skip_bad, on_bad)


def write(graphs: Iterable[EventGraph], path: StrPath, format: str | None = None) -> Counter[str]:
    """Write to a file, a folder (standoff) or `-` (standard output). A failure leaves an existing file untouched.

    `format` is one of `WRITABLE`, and by default follows the extension. Returns, and logs, the counts of what the
    format could not hold.
    """
    from egraph.formats.writing import write_path

    return write_path(graphs, path, format)


def to_rows(graphs: Iterable[EventGraph]) -> list[dict[str, Any]]:
    """The rows of the CSV format, one an argument, ready for `pandas.DataFrame`."""
    from egraph.formats.rows import rows_of

    return [row for graph in graphs for row in rows_of(graph)]
