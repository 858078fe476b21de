"""Diagrams as DOT source, to edit or to lay out with your own Graphviz."""

import textwrap
from collections.abc import Mapping

import graphviz

from egraph.viz.diagram import Diagram, Node
from egraph.viz.engine import literal
from egraph.viz.fonts import printable
from egraph.viz.style import PAPER, TOP, Look


def to_dot(text: str, diagrams: Mapping[str, Diagram]) -> str:
    """`diagrams` are by title, and each is a cluster when there are several."""
    font = {"fontname": "Helvetica", "fontsize": "12"}
    graph = graphviz.Digraph(
        graph_attr={"rankdir": "LR", "labelloc": "t", "label": _label(text, width=100), **font},
        node_attr={"shape": "box", **font},
        edge_attr=font,
    )
    for index, (title, diagram) in enumerate(diagrams.items()):
        with graph.subgraph(name=f"cluster{index}" if title else None, graph_attr={"label": title}) as part:
            _add(part, text, diagram, f"g{index}n")
    return graph.source


def _add(graph: graphviz.Digraph, text: str, diagram: Diagram, prefix: str) -> None:
    # Nodes are numbered, because a colon in a name would be read as a port.
    names: dict[Node | None, str] = {node: f"{prefix}{index}" for index, node in enumerate([None, *diagram.nodes])}
    graph.node(names[None], "top", shape="circle", style="filled", fillcolor=TOP.tint, fontcolor=TOP.ink)
    for node in diagram.nodes:
        predicted = [f"predicted: {Node(False, node.other_extent, node.look).words(text)}"] if node.other_extent else []
        border = {"peripheries": "2"} if node.look.stroke == "double" else {}
        style, fill = f"rounded,filled,{_pattern(node.look)}", node.look.tint if node.is_trigger else PAPER
        label = _label(node.words(text), *predicted)
        graph.node(names[node], label, style=style, color=node.look.line, fillcolor=fill, **border)
    for edge in diagram.edges:
        look, score = edge.look, edge.label.score
        label = _label(edge.label.text + ("" if score is None else f" {score:.2f}"), edge.label.note)
        colour = f"{look.line}:{PAPER}:{look.line}" if look.stroke == "double" else look.line
        graph.edge(
            names[edge.source], names[edge.target], label, style=_pattern(look), color=colour, fontcolor=look.ink
        )


def _pattern(look: Look) -> str:
    return "solid" if look.stroke == "double" else look.stroke


def _label(*paragraphs: str, width: int = 40) -> str:
    return literal(*(line for paragraph in paragraphs for line in textwrap.wrap(printable(paragraph), width)))
