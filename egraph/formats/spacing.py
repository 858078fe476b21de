"""Moving events onto the same words with other spacing, as when a system's output has only tokens."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate

from egraph.errors import DataError
from egraph.events import Offsets, Span
from egraph.formats.spans import Text, unspaced
from egraph.graph import EventGraph


def respace(graph: EventGraph, model: EventGraph) -> EventGraph:
    """`graph`'s events on `model`'s text, tokens and sentences. The two texts may differ in white space only."""
    if graph.text == model.text:
        return graph
    if unspaced(graph.text) != unspaced(model.text):
        raise DataError(f"the two texts of document {graph.id!r} differ in more than white space")
    visible_before = list(accumulate((not character.isspace() for character in graph.text), initial=0))
    positions = [found.start() for found in re.finditer(r"\S", model.text)]
    text = Text(model.text)

    def moved(start: int, end: int) -> Offsets:
        first, stop = visible_before[start], visible_before[end]
        if first == stop:
            raise DataError(f"span [{start}, {end}] of document {graph.id!r} is only white space, so cannot be moved")
        return positions[first], positions[stop - 1] + 1

    def span(old: Span) -> Span:
        pieces = tuple(moved(*piece) for piece in old.pieces)
        return text.span(*moved(old.start, old.end), pieces=pieces, label=old.label, head=old.head and moved(*old.head))

    events = [
        replace(
            event,
            trigger=span(event.trigger),
            arguments=tuple(replace(argument, span=span(argument.span)) for argument in event.arguments),
        )
        for event in graph.events
    ]
    return model.replace(events=events, id=graph.id, meta=graph.meta)


def respace_all(graphs: Iterable[EventGraph], models: Iterable[EventGraph]) -> Iterator[EventGraph]:
    by_id = {model.id: model for model in models}
    for graph in graphs:
        if graph.id not in by_id:
            raise DataError(f"there is no document {graph.id!r} to take the spacing from")
        yield respace(graph, by_id[graph.id])
