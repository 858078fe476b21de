"""Reading brat standoff (`.txt` and `.ann`) and BioNLP standoff (`.txt`, `.a1` and `.a2`)."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from egraph.errors import DataError
from egraph.events import Argument, Event, Span
from egraph.formats import limits
from egraph.formats.fields import look_up, shown
from egraph.formats.options import Options
from egraph.formats.source import check_decoded, errors_at, open_source, placed
from egraph.formats.spans import Text, entity_type
from egraph.graph import EventGraph

SUFFIXES = (".ann", ".a1", ".a2")

_TEXT_BOUND = re.compile(r"(\S+)\s+(\d{1,12} +\d{1,12}(?: *; *\d{1,12} +\d{1,12})*+)(?:\s(.*))?", re.ASCII)
_OTHER_LINES = {"R": "relations", "*": "equivalences", "N": "normalizations", "#": "notes"}


class Line(NamedTuple):
    id: str
    content: str
    path: str
    number: int


def read_document(text_path: Path, annotation_paths: list[Path], id: str, options: Options) -> EventGraph:
    # Offsets count a byte-order mark and both characters of a CRLF, so the text stays exactly as it is.
    with open_source(text_path, options.encoding, newline="") as source:
        text = source.whole()
    lines = [line for path in annotation_paths for line in _lines(path, options.encoding)]
    return from_standoff(text, lines, id, options)


def from_standoff(text: str, lines: list[Line], id: str, options: Options) -> EventGraph:
    standoff = _Standoff(text, lines, options)
    return EventGraph(text, standoff.events(), id=id)


class _Standoff:
    """One document's annotation lines, which may refer to each other in any order."""

    def __init__(self, text: str, lines: list[Line], options: Options) -> None:
        self.text = Text(text)
        self.options = options
        self.text_bounds: dict[str, Line] = {}
        self.event_lines: dict[str, Line] = {}
        self.attribute_lines: list[Line] = []
        self.used: set[str] = set()
        for line in lines:
            if line.id[0] in "TE":
                known = self.text_bounds if line.id[0] == "T" else self.event_lines
                if known.setdefault(line.id, line).content != line.content:
                    raise DataError(f"the id {shown(line.id)} is used twice", line.path, line.number)
            elif line.id[0] in "AM":
                self.attribute_lines.append(line)
            else:
                options.left_out[_OTHER_LINES.get(line.id[0], "lines of no known kind")] += 1

    def events(self) -> list[Event]:
        attributes = self._attributes()
        heads = {id: self._type_and_trigger(line) for id, line in self.event_lines.items()}
        nested = {id: (index, trigger) for index, (id, (_, trigger)) in enumerate(heads.items())}
        events = [
            Event(*heads[id], self._arguments(line, nested), attributes=attributes[id])
            for id, line in self.event_lines.items()
        ]
        self.options.left_out["entities that no event uses"] += len(self.text_bounds) - len(self.used)
        return events

    def _type_and_trigger(self, line: Line) -> tuple[str, Span]:
        with errors_at(line.path, line.number):
            type, id = _labelled_id(next(iter(line.content.split()), ""))
            return type, self._span(id, labelled=False)

    def _arguments(self, line: Line, nested: dict[str, tuple[int, Span]]) -> tuple[Argument, ...]:
        arguments = []
        with errors_at(line.path, line.number):
            for role, id in map(_labelled_id, line.content.split()[1:]):
                if self.options.merge_numbered_roles:
                    role = role.rstrip("0123456789") or role
                index, span = nested[id] if id in nested else (None, self._span(id, labelled=True))
                arguments.append(Argument(role, span, event=index))
        return tuple(arguments)

    def _span(self, id: str, labelled: bool) -> Span:
        line = look_up(self.text_bounds, id, "annotation")
        self.used.add(id)
        with errors_at(line.path, line.number):
            found = _TEXT_BOUND.fullmatch(line.content)
            if not found:
                raise DataError(f"expected a type, offsets and text, not {shown(line.content)}")
            pieces = [(int(start), int(end)) for start, end in map(str.split, found[2].split(";"))]
            return self.text.span_of_pieces(pieces, found[3], entity_type(found[1]) if labelled else None)

    def _attributes(self) -> dict[str, dict[str, Any]]:
        attributes: dict[str, dict[str, Any]] = {id: {} for id in self.event_lines}
        for line in self.attribute_lines:
            parts = line.content.split(maxsplit=2)
            if len(parts) > 1 and parts[1] in attributes:
                attributes[parts[1]][parts[0]] = parts[2] if len(parts) > 2 else True
            else:
                self.options.left_out["attributes of entities"] += 1
        return attributes


def parse_line(written: str, path: str, number: int) -> Line:
    id, *content = written.split(maxsplit=1)
    return Line(id, "".join(content).strip(), path, number)


def _lines(path: Path, encoding: str) -> Iterator[Line]:
    with open_source(path, encoding) as source:
        length = 0
        for number, line in source.lines():
            if line is None or (length := length + len(line)) > limits.RECORD_CHARACTERS:
                raise placed(limits.record_too_long(), source.name, number)
            check_decoded(line, source.name, number)
            if line.strip():
                yield parse_line(line, source.name, number)


def _labelled_id(written: str) -> tuple[str, str]:
    label, _, id = written.rpartition(":")
    if not label:
        raise DataError(f"expected a label, a colon and an id, as in Theme:T1, not {shown(written)}")
    return label, id
