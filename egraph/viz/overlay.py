"""Diagrams of an alignment: gold and predicted as one graph, or each on its own."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from egraph.evaluation.alignment import Alignment, ArgumentLink, EventLink, anchor_of
from egraph.evaluation.kinds import Kind
from egraph.evaluation.tuples import Extent, trigger_tuple
from egraph.events import Argument
from egraph.viz.diagram import Diagram, Edge, Label, Node, diagram_of
from egraph.viz.style import MISLABELLED, MISSED, RIGHT, SPURIOUS, Look

T = TypeVar("T")
# The events that hold an argument on one side, each with the events that the argument is (None for a plain span).
_Holders = dict[Node, list[Node | None]]


def overlay(alignment: Alignment) -> Diagram:
    """A node for each aligned pair of events, and a label for each link."""
    diagram = Diagram()
    triggers: tuple[dict[int | None, Node], ...] = ({}, {})
    for link in alignment.events:
        for gold, predicted in link.pairs:
            sides = (alignment.gold, gold), (alignment.predicted, predicted)
            events = [side.events[index] for side, index in sides if index is not None]
            label = _event_label(
                link, (gold, predicted), events[-1].type, None if predicted is None else events[-1].score
            )
            extent = events[0].trigger.extent
            node = Node(True, extent, label.look, _other(events[-1].trigger.extent, extent))
            triggers[0][gold] = triggers[1][predicted] = node
            diagram.edges.append(Edge(None, node, label, label.look))
    spans = _span_nodes(alignment.arguments)
    for argument in alignment.arguments:
        holders: list[_Holders] = [{}, {}]
        keys = (alignment.gold, argument.gold), (alignment.predicted, argument.predicted)
        for (side, key), nodes, held in zip(keys, triggers, holders, strict=True):
            for index, mention in side.mentions(key):
                inner = None if mention.event is None else nodes[side.first[mention.event]]
                held.setdefault(nodes[index], []).append(inner)
        scores = [each.score for _, each in alignment.predicted.mentions(argument.predicted) if each.score is not None]
        label = _argument_label(argument, (argument.predicted or anchor_of(argument))[3], max(scores, default=None))
        diagram.edges += _edges(holders[0], holders[1], label, spans[_span_key(argument)])
    return diagram


def one_side(alignment: Alignment, gold: bool) -> Diagram:
    """The gold or the predicted graph as it is, with each part styled by how it fared."""
    side, links = (alignment.gold, alignment.of_gold) if gold else (alignment.predicted, alignment.of_predicted)
    pairs = {pair[not gold]: pair for link in alignment.events for pair in link.pairs}
    arguments = {link.gold if gold else link.predicted: link for link in alignment.arguments}

    def label_of(index: int, argument: Argument | None) -> Label:
        event = side.events[index]
        key = trigger_tuple(event)
        if argument is None:
            return _event_label(links[key], pairs[side.first[index]], event.type, event.score)
        return _argument_label(arguments[*key, argument.span.extent, argument.role], argument.role, argument.score)

    return diagram_of(side.events, label_of)


def _look(in_gold: bool, predicted: bool, both: Look = RIGHT) -> Look:
    return both if in_gold and predicted else MISSED if in_gold else SPURIOUS


def _event_label(link: EventLink, pair: tuple[int | None, int | None], type: str, score: float | None) -> Label:
    if None in pair:
        kind = Kind.MERGED_OR_SPLIT if link.regrouped else link.kind
        return Label(type, score, _look(pair[0] is not None, pair[1] is not None), kind)
    if link.kind:
        return Label(type, score, MISLABELLED, link.kind, _other(anchor_of(link)[1], type))
    # An event left over shows a merge or a split by itself. Without one, the events that swapped arguments do.
    swapped = link.regrouped and all(None not in each for each in link.pairs)
    return Label(type, score, RIGHT, Kind.MERGED_OR_SPLIT if swapped else None)


def _argument_look(link: ArgumentLink) -> Look:
    # An argument that only shares its event's wrong type or boundary is drawn as right, so the fault shows once.
    return _look(bool(link.gold), bool(link.predicted), MISLABELLED if link.kind and not link.inherited else RIGHT)


def _argument_label(link: ArgumentLink, role: str, score: float | None) -> Label:
    look = _argument_look(link)
    kind = None if look is RIGHT else link.kind
    return Label(role, score, look, kind, link.gold and _other(link.gold[3], role))


def _other(value: T, shown: T) -> T | None:
    return None if value == shown else value


def _span_key(link: ArgumentLink) -> tuple[Extent, Extent | None]:
    extent = anchor_of(link)[2]
    return extent, link.predicted and _other(link.predicted[2], extent)


def _span_nodes(links: Iterable[ArgumentLink]) -> dict[tuple[Extent, Extent | None], Node]:
    """A span is right if it is right in any role, and mislabelled if both sides have it but never agree on it."""
    looks: dict[tuple[Extent, Extent | None], set[Look]] = {}
    for link in links:
        looks.setdefault(_span_key(link), set()).add(_argument_look(link))
    return {
        (extent, other): Node(
            False, extent, RIGHT if RIGHT in own else MISLABELLED if len(own) > 1 else own.pop(), other
        )
        for (extent, other), own in looks.items()
    }


def _edges(gold: _Holders, predicted: _Holders, label: Label, span: Node) -> Iterator[Edge]:
    for source in gold | predicted:
        look = _look(source in gold, source in predicted, label.look)
        for inner in dict.fromkeys(gold.get(source) or predicted[source]):
            yield Edge(source, inner or span, label, look)
