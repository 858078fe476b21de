"""Writing inline markup. Marks must nest, so a span that crosses an earlier one is left out."""

import re
from collections import defaultdict
from collections.abc import Sequence

from egraph.events import Event, Span
from egraph.formats import limits
from egraph.formats.spelling import one_line, one_word

_MARKUP = re.compile(r"[\\\[\]{}|\ufeff]")
_CLOSERS = {"[": "]", "{": "}"}

Mark = tuple[int, int, str]  # Start, end and opening bracket.


def mark_up(text: str, events: Sequence[Event]) -> str:
    text = one_line(text)
    labels = _labels(events)
    kept = _nesting(labels)
    if lost := {key for mark in labels.keys() - set(kept) if mark[2] == "{" for key, _ in labels[mark]}:
        return mark_up(text, [event for key, event in enumerate(events, 1) if key not in lost])
    # A label that starts like a key would be read as one, unless a key comes first.
    keyed = len(events) > 1 or any(re.match(r"\d+:", label) for each in labels.values() for _, label in each)
    insertions: dict[int, list[str]] = defaultdict(list)
    for mark in reversed(kept):
        written = " ".join(f"{key}:{label}" if keyed else label for key, label in labels[mark])
        insertions[mark[1]].append(f"|{written}{_CLOSERS[mark[2]]}")
    for start, _, bracket in kept:
        insertions[start].append(bracket)
    parts, position = [], 0
    for offset in sorted({*insertions, len(text)}):
        parts += [_MARKUP.sub(r"\\\g<0>", text[position:offset]), *insertions[offset]]
        position = offset
    return "".join(parts)


def _labels(events: Sequence[Event]) -> dict[Mark, list[tuple[int, str]]]:
    labels: dict[Mark, list[tuple[int, str]]] = defaultdict(list)

    def add(span: Span, bracket: str, key: int, label: str) -> None:
        start = span.end - len(span.text.lstrip())
        labels[start, start + len(span.text.strip()), bracket].append((key, one_word(label, ",[]{}|")))

    for key, event in enumerate(events, 1):
        add(event.trigger, "{", key, event.type)
        for argument in event.arguments:
            add(argument.span, "[", key, argument.role)
    return labels


def _nesting(marks: dict[Mark, list[tuple[int, str]]]) -> list[Mark]:
    """The marks that can be written, outermost first."""
    kept: list[Mark] = []
    open_ends: list[int] = []
    for mark in sorted(marks, key=lambda mark: (mark[0], -mark[1], mark[2])):
        start, end, _ = mark
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if start < end and (not open_ends or end <= open_ends[-1]) and len(open_ends) < limits.DEPTH:
            kept.append(mark)
            open_ends.append(end)
    return kept
