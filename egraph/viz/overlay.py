"""Diagrams of an alignment: gold and predicted as one graph, or each on its own."""

from collections.abc import Iterable, Iterator

from egraph.evaluation.alignment import Alignment, ArgumentLink, EventLink, anchor_of
from egraph.evaluation.kinds import Kind
from egraph.evaluation.tuples import Extent, trigger_tuple
from egraph.events import Argument
from egraph.viz.diagram import Diagram, Edge, Label, Node, diagram_of
from egraph.viz.style import MISLABELLED, MISSED, RIGHT, SPURIOUS, Look

# The events that hold an argument on one side, each with the events that the argument is (None for a plain span).
_Holders = dict[Node, list[Node | None]]


def overlay(alignment: Alignment) -> Diagram:
    """A node for each aligned pair of events, and a label for each link."""
    diagram = Diagram()
    triggers: tuple[dict[int | None, Node], ...] = ({}, {})
    for link in alignment.events:
        for gold, predicted in link.pairs:
            score = None if predicted is None else alignment.predicted.events[predicted].score
            label = _event_label(link, (gold, predicted), (link.predicted or anchor_of(link))[1], score)
            node = Node(True, anchor_of(link)[0], label.look, _other_extent(link, 0))
            triggers[0][gold] = triggers[1][predicted] = node
            diagram.edges.append(Edge(None, node, label, label.look))
    spans = _span_nodes(alignment.arguments)
    for argument in alignment.arguments:
        holders: list[_Holders] = [{}, {}]
        sides = zip((alignment.gold, alignment.predicted), (argument.gold, argument.predicted), strict=True)
        for (side, key), nodes, held in zip(sides, triggers, holders, strict=True):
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
    paired = None not in pair
    kind = Kind.MERGED_OR_SPLIT if link.regrouped and not (paired and link.kind) else link.kind
    look = _look(pair[0] is not None, pair[1] is not None, MISLABELLED if link.kind else RIGHT)
    return Label(type, score, look, kind, link.gold[1] if link.gold and link.gold[1] != type else None)


def _argument_label(link: ArgumentLink, role: str, score: float | None) -> Label:
    # An argument that only shares its event's wrong type or boundary is drawn as right, so the fault shows once.
    look = _look(bool(link.gold), bool(link.predicted), MISLABELLED if link.kind and not link.inherited else RIGHT)
    kind = None if look is RIGHT else link.kind
    return Label(role, score, look, kind, link.gold[3] if link.gold and link.gold[3] != role else None)


def _other_extent(link: EventLink | ArgumentLink, at: int) -> Extent | None:
    gold, predicted = anchor_of(link)[at], (link.predicted or anchor_of(link))[at]
    return None if gold == predicted else predicted  # type: ignore[return-value]


def _span_key(link: ArgumentLink) -> tuple[Extent, Extent | None]:
    return anchor_of(link)[2], _other_extent(link, 2)


def _span_nodes(links: Iterable[ArgumentLink]) -> dict[tuple[Extent, Extent | None], Node]:
    """A span is right when both sides have it as an argument, whatever they make of it."""
    sides: dict[tuple[Extent, Extent | None], tuple[bool, bool]] = {}
    for link in links:
        in_gold, predicted = sides.get(_span_key(link), (False, False))
        sides[_span_key(link)] = in_gold or bool(link.gold), predicted or bool(link.predicted)
    return {
        (extent, other): Node(False, extent, _look(*present, MISLABELLED if other else RIGHT), other)
        for (extent, other), present in sides.items()
    }


def _edges(gold: _Holders, predicted: _Holders, label: Label, span: Node) -> Iterator[Edge]:
    for source in gold | predicted:
        look = _look(source in gold, source in predicted, label.look)
        for inner in dict.fromkeys(gold.get(source) or predicted[source]):
            yield Edge(source, inner or span, label, look)
