"""From graphs to a path, counting what the format cannot hold."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from egraph.errors import DataError, EgraphError
from egraph.files import StrPath, atomic_path, atomic_text, file_name
from egraph.formats import WRITABLE, brat, dygie, inline, mrp, native, oneie, paper
from egraph.formats.brat_writer import annotation_files
from egraph.formats.fields import Json
from egraph.formats.inline_writer import mark_up
from egraph.formats.json_records import json_line
from egraph.formats.losses import losses
from egraph.formats.options import Options, listed
from egraph.formats.recognising import JSON_FORMATS, JSON_SUFFIXES, suffix_of
from egraph.formats.rows import rows_of, write_rows
from egraph.formats.spans import spans_of
from egraph.formats.spelling import encodable
from egraph.graph import EventGraph

log = logging.getLogger(__name__)

Writer = Callable[[Iterable[EventGraph], StrPath, Counter[str]], None]

_BY_SUFFIX = dict.fromkeys(("", *JSON_SUFFIXES), "jsonl") | {
    ".mrp": "mrp",
    ".events": "inline",
    ".csv": "csv",
    ".tsv": "tsv",
}


def write_path(graphs: Iterable[EventGraph], path: StrPath, format: str | None) -> Counter[str]:
    format = format.lower() if format else _BY_SUFFIX.get(suffix_of(str(path)))
    if format not in _WRITERS:
        cause = f"there is no format {format!r} to write" if format else f"{path} does not say what format to write"
        raise EgraphError(f"{cause}; use --to with one of {', '.join(WRITABLE)}")
    lost: Counter[str] = Counter()
    # A lone graph is iterable too, but over its tensors.
    _WRITERS[format]([graphs] if isinstance(graphs, EventGraph) else graphs, path, lost)
    if lost.total():
        log.warning(
            "%s: the %s format could not hold: %s", "standard output" if path == "-" else path, format, listed(lost)
        )
    return +lost


def _write_native(graphs: Iterable[EventGraph], path: StrPath, lost: Counter[str]) -> None:
    _write_lines(map(native.dumps, graphs), path)


def _write_json(
    format: str,
    to_record: Callable[[EventGraph], Json],
    graphs: Iterable[EventGraph],
    path: StrPath,
    lost: Counter[str],
) -> None:
    def lines() -> Iterator[str]:
        for graph in graphs:
            record = to_record(graph)
            lost.update(losses(graph, JSON_FORMATS[format].from_record(record, "", Options())))
            yield json_line(record)

    _write_lines(_as_array(lines()) if format == "eventgraph" else lines(), path)


def _as_array(lines: Iterator[str]) -> Iterator[str]:
    yield "["
    if (previous := next(lines, None)) is not None:
        for line in lines:
            yield previous + ","
            previous = line
        yield previous
    yield "]"


def _write_inline(graphs: Iterable[EventGraph], path: StrPath, lost: Counter[str]) -> None:
    def lines() -> Iterator[str]:
        number = 0
        for graph in graphs:
            line = mark_up(graph.text, graph.events)
            if line.strip():
                number += 1
                lost.update(losses(graph, EventGraph(*inline.parse_line(line), id=str(number))))
                yield line
            else:
                lost["blank documents"] += 1

    _write_lines(lines(), path)


def _write_lines(lines: Iterable[str], path: StrPath) -> None:
    with atomic_text(path) as stream:
        for line in lines:
            stream.write(line + "\n")


def _write_table(separator: str, graphs: Iterable[EventGraph], path: StrPath, lost: Counter[str]) -> None:
    def rows() -> Iterator[Json]:
        for graph in graphs:
            spans = spans_of(graph.events)
            lost["documents with no events"] += not graph.events
            lost["heads"] += sum(span.head is not None for span in spans)
            lost["offsets of the pieces of discontinuous spans"] += sum(bool(span.pieces) for span in spans)
            yield from rows_of(graph)

    with atomic_text(path) as stream:
        if path != "-":
            stream.write("\ufeff")  # Without it, Excel does not read UTF-8.
        write_rows(rows(), stream, separator)


def _write_standoff(bionlp: bool, graphs: Iterable[EventGraph], path: StrPath, lost: Counter[str]) -> None:
    if path == "-":
        raise EgraphError("standoff is several files a document; name a folder to write them in")
    if Path(path).exists() and (not Path(path).is_dir() or any(Path(path).iterdir())):
        raise EgraphError(f"{path} is not an empty folder; standoff is never written over, or among, other files")
    names = set()
    with atomic_path(path) as folder:
        folder.mkdir()
        for number, graph in enumerate(graphs, 1):
            name = file_name(graph.id or str(number))
            if name.casefold() in names:
                raise DataError(f"two documents have the id {graph.id!r}, letter case aside, so would share files")
            names.add(name.casefold())
            text, files = encodable(graph.text), annotation_files(graph, bionlp)
            (folder / f"{name}.txt").write_text(text, encoding="utf-8", newline="")
            for suffix, lines in files.items():
                (folder / f"{name}{suffix}").write_text("".join(f"{line}\n" for line in lines), "utf-8", newline="")
            written = [brat.parse_line(line, name, 0) for lines in files.values() for line in lines]
            lost.update(losses(graph, brat.from_standoff(text, written, graph.id, Options())))


_WRITERS: dict[str | None, Writer] = {
    "jsonl": _write_native,
    "eventgraph": partial(_write_json, "eventgraph", paper.to_record),
    "mrp": partial(_write_json, "mrp", mrp.to_record),
    "dygie": partial(_write_json, "dygie", dygie.to_record),
    "oneie": partial(_write_json, "oneie", oneie.to_record),
    "textee": partial(_write_json, "textee", oneie.to_textee_record),
    "brat": partial(_write_standoff, False),
    "bionlp": partial(_write_standoff, True),
    "inline": _write_inline,
    "csv": partial(_write_table, ","),
    "tsv": partial(_write_table, "\t"),
}
