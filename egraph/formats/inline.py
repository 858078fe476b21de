"""Inline markup, a document a line: `[Rebels|Attacker] {shelled|Attack} [the port|Target].`

Braces mark triggers and brackets mark arguments; they may nest. With several events in a line, a key ties each role
to its trigger: `[Two guards|1:Target 2:Victim] were {shot|1:Attack} {dead|2:Die}.` A backslash makes the next
character plain text.
"""

import re
from collections.abc import Iterable

from egraph.errors import DataError
from egraph.events import Argument, Event, Span
from egraph.formats import limits

_PIECE = re.compile(r"\\(?P<plain>.)|(?P<open>[\[{])|\|(?P<labels>[^\[\]{}|]*)(?P<close>[\]}])|(?P<stray>[\]}])")
_CLOSERS = {"[": "]", "{": "}"}
_TRIGGER_LABEL = re.compile(r"\|(?:\d+:)?[A-Z][\w:.-]*\}")
_ROLE_LABEL = re.compile(r"\|(?:\d+:)?[A-Z][\w:., -]*\]")


def looks_like_markup(lines: Iterable[str]) -> bool:
    """Whether a quarter of the lines have both a trigger and an argument with capitalised labels.

    Templates, wiki links and usage messages have one or the other, or both only now and then.
    """
    marked = [bool(_TRIGGER_LABEL.search(line) and _ROLE_LABEL.search(line)) for line in lines]
    return any(marked) and 4 * sum(marked) >= len(marked)


def parse_line(line: str) -> tuple[str, list[Event]]:
    """The plain text of a marked-up line, and its events."""
    text, position = "", 0
    opened: list[tuple[str, int]] = []
    triggers: dict[str, tuple[str, Span]] = {}
    arguments: dict[str, list[Argument]] = {}
    for piece in _PIECE.finditer(line):
        text += line[position : piece.start()] + (piece["plain"] or "")
        position = piece.end()
        if piece["open"]:
            opened.append((piece["open"], len(text)))
            if len(opened) > limits.DEPTH:
                raise limits.too_deep()
        elif piece["stray"]:
            raise DataError(f"{piece[0]!r} at column {position} has no |label before it; write \\{piece[0]} for text")
        elif piece["close"]:
            if not opened or _CLOSERS[opened[-1][0]] != piece["close"]:
                raise DataError(f"{piece['close']!r} at column {position} closes nothing")
            span = _trimmed(text, opened.pop()[1])
            for key, label in _labels(piece["labels"], span):
                if piece["close"] == "]":
                    arguments.setdefault(key, []).append(Argument(label, span))
                elif key in triggers:
                    raise DataError(f"trigger {span.text!r} needs a key of its own, as in {{{span.text}|2:{label}}}")
                else:
                    triggers[key] = (label, span)
    if opened:
        raise DataError(f"{opened[-1][0]!r} is never closed; write \\{opened[-1][0]} for text")
    for key in arguments.keys() - triggers.keys():
        raise DataError(
            f"argument {arguments[key][0].text!r} has no trigger with " + (f"key {key}" if key else "no key")
        )
    events = [Event(label, span, tuple(arguments.get(key, ()))) for key, (label, span) in triggers.items()]
    return text + line[position:], events


def _trimmed(text: str, start: int) -> Span:
    marked = text[start:].strip()
    if not marked:
        raise DataError("a label is on no text")
    start = text.index(marked, start)
    return Span(start, start + len(marked), marked)


def _labels(written: str, span: Span) -> list[tuple[str, str]]:
    """Keys and labels. A key is a number, so a label such as `Conflict:Attack` may hold a colon."""
    labels = re.findall(r"(?:(\d+):)?([^\s,]+)", written)
    if not labels:
        raise DataError(f"{span.text!r} has no label")
    return labels
