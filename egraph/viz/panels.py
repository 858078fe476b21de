"""Cuts a document's diagram into panels: small graphs without cycles, each of one sentence's events."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from egraph.evaluation.positions import Positions
from egraph.viz.diagram import Diagram, Edge, Node

# Graphviz takes more than linear time, and a larger or deeper graph could not be read anyway.
_MOST_EVENTS = 40
_DEEPEST = 4


@dataclass(slots=True)
class Panel:
    """`depth` has each trigger's level of nesting. An edge in `references` leads to a stand-in for its event."""

    edges: list[Edge] = field(default_factory=list)
    depth: dict[Node, int] = field(default_factory=dict)
    references: set[Edge] = field(default_factory=set)


def panels_by_sentence(diagram: Diagram, positions: Positions) -> dict[int, list[Panel]]:
    leaving: dict[Node | None, list[Edge]] = {}
    for edge in sorted(diagram.edges, key=lambda edge: edge.target.extent):
        leaving.setdefault(edge.source, []).append(edge)
    events: dict[int, list[Edge]] = {}
    for edge in leaving.get(None, ()):
        events.setdefault(positions.sentence_of(edge.target.extent), []).append(edge)
    return {
        sentence: [_panel(edges[at : at + _MOST_EVENTS], leaving) for at in range(0, len(edges), _MOST_EVENTS)]
        for sentence, edges in events.items()
    }


def _panel(events: list[Edge], leaving: dict[Node | None, list[Edge]]) -> Panel:
    panel = Panel(events + [edge for event in events for edge in leaving.get(event.target, ())])
    own = dict.fromkeys(event.target for event in events)
    outer: dict[Node, list[Edge]] = {node: [] for node in own}
    for edge in panel.edges[len(events) :]:
        if edge.target in own:
            outer[edge.target].append(edge)
        elif edge.target.is_trigger:
            panel.references.add(edge)
    for node in _outermost_first(outer):
        depths = [0]
        for edge in outer[node]:
            # A parent with no depth yet closes a cycle, as when gold and predicted nest two events opposite ways.
            if edge.source in panel.depth and panel.depth[edge.source] < _DEEPEST:
                depths.append(panel.depth[edge.source] + 1)
            else:
                panel.references.add(edge)
        panel.depth[node] = max(depths)
    return panel


def _outermost_first(outer: dict[Node, list[Edge]]) -> Iterator[Node]:
    seen: set[Node | None] = set()

    def visit(node: Node | None) -> Iterator[Node]:
        if node is not None and node not in seen:
            seen.add(node)
            for edge in outer[node]:
                yield from visit(edge.source)
            yield node

    for node in outer:
        yield from visit(node)
