"""From scored edges over a window's words to a document's events."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, groupby, islice, product
from typing import Any

import networkx as nx

from egraph.events import Argument, Event, Span
from egraph.model.prediction import Edges, Prediction
from egraph.ontology import Ontology
from egraph.text.windows import Window

# Splitting can multiply. Past this many events on one trigger, its arguments stay together in one.
_MOST_EVENTS_A_TRIGGER = 64
_UNRESOLVED = -1


@dataclass(slots=True)
class Trigger:
    """A typed trigger before it is split into events. A nested argument does not know its event's index yet."""

    type: str
    span: Span
    score: float
    arguments: list[Argument] = field(default_factory=list)
    apart: list[tuple[int, int]] = field(default_factory=list)
    attributes: Mapping[str, Any] | None = None


def read_triggers(
    prediction: Prediction, windows: Sequence[Window], texts: Sequence[str], ontology: Ontology
) -> list[list[Trigger]]:
    """The triggers of each window of a batch."""
    events, arguments, types, roles = prediction.events, prediction.arguments, ontology.types, ontology.roles
    found: list[list[Trigger]] = [[] for _ in windows]
    triggers = []
    for edge, row in enumerate(events.source):
        span = span_of(events, edge, windows[row], texts[row])
        triggers.append(Trigger(types[events.label[edge]], span, events.score[edge]))
        found[row].append(triggers[-1])
    places = []
    for edge, event in enumerate(arguments.source):
        row = events.source[event]
        span = span_of(arguments, edge, windows[row], texts[row])
        nested = _UNRESOLVED if arguments.to_event[edge] else None
        places.append(len(triggers[event].arguments))
        triggers[event].arguments.append(Argument(roles[arguments.label[edge]], span, arguments.score[edge], nested))
    for one, other in sorted(prediction.apart):
        triggers[arguments.source[one]].apart.append((places[one], places[other]))
    return found


def span_of(edges: Edges, edge: int, window: Window, text: str) -> Span:
    first, last, words = edges.first[edge], edges.last[edge], window.words
    start, end = words[first][0], words[last][1]
    if edge not in edges.gaps:
        return Span(start, end, text[start:end])
    runs = [list(run) for skip, run in groupby(range(first, last + 1), edges.gaps[edge].__contains__) if not skip]
    return Span(start, end, text[start:end], tuple((words[run[0]][0], words[run[-1]][1]) for run in runs))


def assemble(triggers: Sequence[Trigger]) -> list[Event]:
    """A document's events, in the order of their triggers."""
    if not any(argument.event is not None for trigger in triggers for argument in trigger.arguments):
        return [_event(trigger, group) for trigger in triggers for group in _groups(trigger, trigger.arguments)]

    inner, order = _nesting(triggers)
    # Each trigger's events, as lists of (argument, the trigger and variant that it refers to).
    variants: dict[int, list[Sequence[tuple[Argument, tuple[int, int] | None]]]] = {}
    for index in order:
        trigger = triggers[index]
        choices: list[list[tuple[Argument, tuple[int, int] | None]]] = [
            [(argument, None)]
            if argument.event is None
            else [(argument, (each, n)) for each in inner[index, place] for n in range(len(variants[each]))]
            for place, argument in enumerate(trigger.arguments)
        ]
        usable = [place for place, options in enumerate(choices) if options]
        groups = [[choices[place] for place in group] for group in _cliques(usable, trigger.apart)]
        if sum(math.prod(map(len, group)) for group in groups) > _MOST_EVENTS_A_TRIGGER:
            variants[index] = [[option for options in choices for option in options]]
        else:  # An event about a trigger with several events is one event about each.
            variants[index] = [variant for group in groups for variant in product(*group)]
    places = [(index, n) for index in range(len(triggers)) for n in range(len(variants[index]))]
    numbers: dict[tuple[int, int] | None, int] = {place: number for number, place in enumerate(places)}
    return [
        _event(triggers[index], [Argument(a.role, a.span, a.score, numbers.get(to)) for a, to in variants[index][n]])
        for index, n in places
    ]


def _event(trigger: Trigger, arguments: Sequence[Argument]) -> Event:
    return Event(trigger.type, trigger.span, tuple(arguments), trigger.score, trigger.attributes or {})


def _groups(trigger: Trigger, arguments: list[Argument]) -> Iterator[list[Argument]]:
    if not trigger.apart:
        yield arguments
        return
    for group in _cliques(range(len(arguments)), trigger.apart):
        yield [arguments[place] for place in group]


def _cliques(places: Sequence[int], apart: Sequence[tuple[int, int]]) -> list[Sequence[int]]:
    """The largest sets of arguments in which no two are apart: one for each event."""
    if not apart or not places:
        return [places]
    together: nx.Graph = nx.Graph()
    together.add_nodes_from(places)
    together.add_edges_from(set(combinations(places, 2)).difference(apart))
    cliques = sorted(map(sorted, islice(nx.find_cliques(together), _MOST_EVENTS_A_TRIGGER + 1)))
    return [*cliques] if len(cliques) <= _MOST_EVENTS_A_TRIGGER else [places]


def _nesting(triggers: Sequence[Trigger]) -> tuple[dict[tuple[int, int], list[int]], list[int]]:
    """The triggers that each (trigger, argument) refers to, and an order with inner triggers first.

    The weakest edge of a cycle is left out, as is an edge to a trigger that became no event.
    """
    at_span = defaultdict(list)
    for index, trigger in enumerate(triggers):
        at_span[trigger.span.extent].append(index)
    edges = [
        (-(argument.score or 0), outer, place, each)
        for outer, trigger in enumerate(triggers)
        for place, argument in enumerate(trigger.arguments)
        if argument.event is not None
        for each in at_span[argument.span.extent]
    ]
    needed_by: nx.DiGraph = nx.DiGraph()
    needed_by.add_nodes_from(range(len(triggers)))
    inner = defaultdict(list)
    for _, outer, place, each in sorted(edges):
        if not nx.has_path(needed_by, outer, each):
            needed_by.add_edge(each, outer)
            inner[outer, place].append(each)
    return inner, list(nx.topological_sort(needed_by))
