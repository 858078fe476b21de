"""Events as a table, a row an argument, for pandas and for spreadsheets."""

import csv
import json
import re
import tempfile
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from egraph.formats.json_records import json_line
from egraph.formats.spelling import encodable
from egraph.graph import EventGraph
from egraph.text.sentences import sentences_of

COLUMNS = (
    *("id", "event", "type", "trigger", "trigger_start", "trigger_end", "event_score"),
    *("role", "argument", "argument_start", "argument_end", "argument_score", "argument_label", "argument_event"),
    "sentence",
)
# Each row repeats its sentence, so a text with no full stops would make the table quadratic.
_CONTEXT = 1000
_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@－＝＋＠]")


def rows_of(graph: EventGraph) -> Iterator[dict[str, Any]]:
    """An event with no arguments has one row, and a document with no events has none."""
    if not graph.events:
        return
    sentences = sentences_of(graph.text, graph.sentences)
    starts = [start for start, _ in sentences]
    meta = {f"meta.{name}": value for name, value in graph.meta.items()}
    for index, event in enumerate(graph.events):
        trigger = event.trigger
        start, end = sentences[max(bisect_right(starts, trigger.start) - 1, 0)] if sentences else (0, 0)
        sentence = _excerpt(graph.text, start, end, trigger.start, trigger.end)
        about_event = (graph.id, index, event.type, str(trigger), trigger.start, trigger.end, event.score)
        attributes = {f"attributes.{name}": value for name, value in event.attributes.items()}
        about_arguments: list[tuple[Any, ...]] = [
            (each.role, str(each.span), each.start, each.end, each.score, each.span.label, each.event)
            for each in event.arguments
        ]
        for about_argument in about_arguments or [(None,) * 7]:
            yield dict(zip(COLUMNS, (*about_event, *about_argument, sentence), strict=True)) | attributes | meta


def write_rows(rows: Iterable[dict[str, Any]], stream: TextIO, separator: str) -> None:
    columns = dict.fromkeys(COLUMNS)
    # The header depends on every row's meta and attributes, so the rows wait on disk.
    with tempfile.TemporaryFile("w+", encoding="utf-8") as waiting:
        for row in rows:
            columns.update(dict.fromkeys(row))
            waiting.write(json_line(row) + "\n")
        waiting.seek(0)
        # With every text in quotes, a spreadsheet that expects another separator cannot start a cell inside one.
        writer = csv.writer(stream, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(map(_cell, columns))
        writer.writerows([_cell(row.get(column)) for column in columns] for row in map(json.loads, waiting))


def _excerpt(text: str, start: int, end: int, trigger_start: int, trigger_end: int) -> str:
    first, last = max(start, trigger_start - _CONTEXT), min(end, trigger_end + _CONTEXT)
    return "…" * (first > start) + text[first:last] + "…" * (last < end)


def _cell(value: Any) -> Any:
    """A leading apostrophe makes a spreadsheet show text that it would otherwise run as a formula."""
    if isinstance(value, list | dict):
        value = json_line(value)
    return encodable("'" + value if _FORMULA.match(value) else value) if isinstance(value, str) else value
