"""Runs the Graphviz that comes inside pygraphviz, so that none need be installed."""

import graphviz
import pygraphviz


def run_graphviz(source: str, program: str, format: str, **attributes: str) -> bytes:
    graph = pygraphviz.AGraph(string=source)
    try:
        if attributes:
            graph.graph_attr.update(attributes)
        graph.has_layout = program == "nop2"  # Naming the program would make pygraphviz warn about large graphs.
        return graph.draw(format=format, prog=None if graph.has_layout else program)
    finally:
        graph.close()


def literal(*lines: str) -> str:
    """A label in which Graphviz reads no entity, backslash escape or HTML."""
    return graphviz.nohtml("\\n".join(graphviz.escape(line.replace("&", "&amp;")) for line in lines))
