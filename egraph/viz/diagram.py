"""What a picture shows, before any layout: nodes on spans, and labelled edges from the top node or a trigger."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import cycle

import networkx as nx

from egraph.evaluation.kinds import Kind
from egraph.evaluation.tuples import Extent
from egraph.events import Argument, Event
from egraph.viz.style import NEUTRAL, TYPE_LOOKS, Look


@dataclass(slots=True, eq=False)
class Node:
    """A trigger or an argument. Where the prediction's span differs from gold's `extent`, it is `other_extent`."""

    is_trigger: bool
    extent: Extent
    look: Look
    other_extent: Extent | None = None

    def words(self, text: str) -> str:
        return " … ".join(text[start:end] for start, end in self.extent)


@dataclass(frozen=True, slots=True, eq=False)
class Label:
    """A type or role. Edges to one node that share a label object are drawn as lines that meet in it."""

    text: str
    score: float | None
    look: Look
    kind: Kind | None = None
    gold: str | None = None  # when it is not `text`

    @property
    def note(self) -> str:
        """What the line style alone does not say."""
        if self.gold is not None:
            return f"gold: {self.gold}"
        return _NOTES.get(self.kind, "")


_NOTES: dict[Kind | None, str] = {
    Kind.WRONG_TYPE: "wrong type",
    Kind.WRONG_ROLE: "wrong role",
    Kind.TRIGGER_BOUNDARY: "boundary",
    Kind.ARGUMENT_BOUNDARY: "boundary",
    Kind.WRONG_TRIGGER: "wrong trigger",
    Kind.MERGED_OR_SPLIT: "merged or split",
}


@dataclass(frozen=True, slots=True, eq=False)
class Edge:
    source: Node | None  # None is the top node.
    target: Node
    label: Label
    look: Look


@dataclass(slots=True)
class Diagram:
    edges: list[Edge] = field(default_factory=list)

    @property
    def nodes(self) -> list[Node]:
        """Triggers, then arguments. Every node but the top one is the target of some edge."""
        return sorted(dict.fromkeys(edge.target for edge in self.edges), key=lambda node: not node.is_trigger)

    def to_networkx(self, text: str) -> nx.MultiDiGraph:
        graph: nx.MultiDiGraph = nx.MultiDiGraph(text=text)
        graph.add_node(0, kind="top", start=0, end=0, text="")
        numbers: dict[Node | None, int] = {None: 0}
        for node in self.nodes:
            numbers[node] = len(numbers)
            place = {"start": node.extent[0][0], "end": node.extent[-1][1], "text": node.words(text)}
            known = _known(status=node.look.name or None, predicted_extent=node.other_extent)
            graph.add_node(numbers[node], kind="trigger" if node.is_trigger else "argument", **place, **known)
        for edge in self.edges:
            label = edge.label
            known = _known(status=edge.look.name or None, score=label.score, gold_label=label.gold)
            error = _known(error=label.kind and label.kind.value)
            graph.add_edge(numbers[edge.source], numbers[edge.target], label=label.text, **known, **error)
        return graph


def _known(**attributes: object) -> dict[str, object]:
    return {name: value for name, value in attributes.items() if value is not None}


Labeller = Callable[[int, Argument | None], Label]


def diagram_of(events: Sequence[Event], label_of: Labeller | None = None) -> Diagram:
    """One document's own graph. `label_of` labels an event, given its index, or one of its arguments."""
    label_of = label_of or _coloured_by_type(events)
    labels = [label_of(index, None) for index in range(len(events))]
    triggers = [Node(True, event.trigger.extent, label.look) for event, label in zip(events, labels, strict=True)]
    diagram = Diagram([Edge(None, node, label, label.look) for node, label in zip(triggers, labels, strict=True)])
    spans: dict[Hashable, Node] = {}
    for index, event in enumerate(events):
        for argument in event.arguments:
            if argument.event is None:
                target = spans.setdefault(argument.span.extent, Node(False, argument.span.extent, NEUTRAL))
            else:
                target = triggers[argument.event]
            label = label_of(index, argument)
            diagram.edges.append(Edge(triggers[index], target, label, label.look))
    return diagram


def _coloured_by_type(events: Sequence[Event]) -> Labeller:
    looks = dict(zip(dict.fromkeys(event.type for event in events), cycle(TYPE_LOOKS)))

    def label_of(index: int, argument: Argument | None) -> Label:
        event = events[index]
        text, score = (argument.role, argument.score) if argument else (event.type, event.score)
        return Label(text, score, looks[event.type])

    return label_of
