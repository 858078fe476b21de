"""From parsed lines of the native format to the output that was asked for."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from egraph.files import StrPath, atomic_text
from egraph.formats import write

if TYPE_CHECKING:
    from egraph.graph import EventGraph


def graph_of(line: str) -> EventGraph:
    from egraph.formats.native import from_record

    return from_record(json.loads(line))


def is_native(output: StrPath, format: str | None) -> bool:
    """Whether the lines are the output as they stand."""
    suffix = Path(output).suffix.lower()
    return suffix != ".gz" and (format == "jsonl" if format else suffix in ("", ".jsonl", ".json"))


def write_lines(lines: Iterable[str], output: StrPath, format: str | None) -> None:
    if is_native(output, format):
        with atomic_text(output) as stream:
            stream.writelines(line + "\n" for line in lines)
    elif format == "parquet" or (format is None and Path(output).suffix.lower() == ".parquet"):
        from egraph.bulk.parquet import write_parquet

        write_parquet(lines, output)
    else:
        write(map(graph_of, lines), output, format)


def check_writable(output: StrPath, format: str | None) -> None:
    """Raises now, not after hours of parsing, what the writer would. A write that fails leaves nothing behind."""
    with suppress(_Accepted):
        write_lines(_accept(), output, format)


class _Accepted(Exception):
    """The writer has made its checks and asked for the first line."""


def _accept() -> Iterator[str]:
    raise _Accepted
    yield
