"""Gold graphs as the model sees them: nodes and edges over the words of each window."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from egraph.events import Event, Span
from egraph.graph import EventGraph
from egraph.model.decoding import assemble, read_triggers
from egraph.model.model import Model
from egraph.model.prediction import Edges, Prediction
from egraph.ontology import Ontology
from egraph.text.windows import Window, locate

OFF_WORDS = "triggers that are on no word of a sentence"
INSIDE_WORD = "spans that begin or end inside a word or token, or on white space (learned as whole ones)"
OUT_OF_REACH = "arguments outside the window of their trigger"
OVERLAPPING_TRIGGERS = "triggers that overlap another of the same type"
OVERLAPPING = "arguments that overlap another of the same trigger and role"


class Anchor(NamedTuple):
    first: int
    last: int
    gaps: tuple[int, ...]


class Edge(NamedTuple):
    event: int
    to_event: bool
    anchor: Anchor
    role: int


@dataclass(slots=True)
class Example:
    """A window's gold graph. Events of one type on one trigger are one entry, and `apart` keeps them distinct."""

    window: Window
    events: list[tuple[Anchor, int]] = field(default_factory=list)  # trigger and type
    edges: list[Edge] = field(default_factory=list)
    apart: set[tuple[int, int]] = field(default_factory=set)  # pairs of edges that share no event

    @property
    def triggers(self) -> list[Anchor]:
        return sorted({anchor for anchor, _ in self.events})

    @property
    def spans(self) -> list[Anchor]:
        return sorted({edge.anchor for edge in self.edges if not edge.to_event})


def examples_of(graph: EventGraph, model: Model, lost: Counter[str]) -> list[Example]:
    """An example a window. What cannot be expressed is counted in `lost`, by its reason."""
    windows = model.windows(graph.text, graph.tokens, graph.sentences)
    events = sorted(graph.events, key=lambda event: event.trigger.start)
    starts = [event.trigger.start for event in events]
    homes: dict[int, list[Event]] = defaultdict(list)
    for event in events:
        if place := locate(windows, event.trigger.start, event.trigger.end):
            homes[place[0]].append(event)
        else:
            lost[OFF_WORDS] += 1
    examples = []
    for index, window in enumerate(windows):
        low, high = window.words[0][0], window.words[-1][1]
        core_low, core_high = window.words[window.core[0]][0], window.words[window.core[-1]][1]
        nearby = events[bisect_left(starts, low) : bisect_left(starts, high)]
        owned = {id(event) for event in homes[index]}
        margin = [event for event in nearby if not core_low <= event.trigger.start < core_high]
        visible = homes[index] + [event for event in margin if id(event) not in owned]
        examples.append(_example(window, graph.text, visible, owned, model.network.ontology, lost))
    return examples


def _example(
    window: Window, text: str, events: Sequence[Event], owned: set[int], ontology: Ontology, lost: Counter[str]
) -> Example:
    merged: dict[tuple[Anchor, int], list[Event]] = defaultdict(list)
    for event in events:
        if anchor := _anchor(event.trigger, window, lost if id(event) in owned else Counter()):
            merged[anchor, ontology.types.index(event.type)].append(event)
    example = Example(window)
    for anchor, type in sorted(merged):
        if not any(type == other and anchor.first <= earlier.last for earlier, other in example.events):
            example.events.append((anchor, type))
        elif id(merged[anchor, type][0]) in owned:
            lost[OVERLAPPING_TRIGGERS] += 1
    triggers = set(example.triggers)
    for number, key in enumerate(example.events):
        # A window's margins repeat its neighbours' events, whose losses are counted there.
        counted = lost if id(merged[key][0]) in owned else Counter()
        memberships: dict[Edge, set[int]] = defaultdict(set)
        for variant, event in enumerate(merged[key]):
            for argument in event.arguments:
                nested = argument.event is not None
                anchor = _anchor(argument.span, window, Counter() if nested else counted)
                beyond = text[argument.start : window.words[0][0]] + text[window.words[-1][1] : argument.end]
                if anchor is None or beyond.strip() or (nested and anchor not in triggers):
                    counted[OUT_OF_REACH] += 1
                else:
                    memberships[Edge(number, nested, anchor, ontology.roles.index(argument.role))].add(variant)
        edges: list[Edge] = []
        for edge in sorted(memberships):
            if any(_are_rivals(edge, other) for other in edges):
                counted[OVERLAPPING] += 1
            else:
                edges.append(edge)
        pairs = combinations(enumerate(edges, len(example.edges)), 2)
        example.apart.update((i, j) for (i, a), (j, b) in pairs if memberships[a].isdisjoint(memberships[b]))
        example.edges += edges
    return example


def _are_rivals(edge: Edge, earlier: Edge) -> bool:
    return (edge.role, edge.to_event) == (earlier.role, earlier.to_event) and edge.anchor.first <= earlier.anchor.last


def _anchor(span: Span, window: Window, lost: Counter[str]) -> Anchor | None:
    covers = [window.cover(start, end) for start, end in span.extent]
    words = sorted({word for cover in covers if cover for word in range(cover[0], cover[1] + 1)})
    if not words:
        return None
    while words[0] in window.joined:  # A span that cuts one of the document's tokens could never be predicted.
        words.insert(0, words[0] - 1)
    while words[-1] + 1 in window.joined:
        words.append(words[-1] + 1)
    if (window.words[words[0]][0], window.words[words[-1]][1]) != (span.start, span.end):
        lost[INSIDE_WORD] += 1
    return Anchor(words[0], words[-1], tuple(sorted(set(range(words[0], words[-1])).difference(words))))


def decoded(graph: EventGraph, examples: Sequence[Example], ontology: Ontology) -> EventGraph:
    """What a model that predicted its targets perfectly would return."""
    triggers = []
    for example in examples:
        prediction = Prediction(Edges(), Edges(), example.apart)
        for anchor, type in example.events:
            _add(prediction.events, 0, type, anchor, to_event=False)
        for edge in example.edges:
            _add(prediction.arguments, edge.event, edge.role, edge.anchor, edge.to_event)
        [found] = read_triggers(prediction, [example.window], [graph.text], ontology)
        owned = [anchor.first in example.window.core for anchor, _ in example.events]
        triggers += [trigger for trigger, is_owned in zip(found, owned, strict=True) if is_owned]
    return graph.replace(events=assemble(triggers))


def _add(edges: Edges, source: int, label: int, anchor: Anchor, to_event: bool) -> None:
    if anchor.gaps:
        edges.gaps[len(edges.source)] = list(anchor.gaps)
    edges.source.append(source)
    edges.label.append(label)
    edges.first.append(anchor.first)
    edges.last.append(anchor.last)
    edges.score.append(1.0)
    edges.to_event.append(to_event)
