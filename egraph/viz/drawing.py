"""Pictures of one event graph, and of a prediction against gold."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import networkx as nx

from egraph.errors import EgraphError
from egraph.evaluation.alignment import Alignment
from egraph.evaluation.differences import Difference, differences
from egraph.evaluation.pairing import check_document, check_same_text
from egraph.evaluation.positions import Positions
from egraph.files import StrPath, atomic_path, atomic_text
from egraph.viz import cairo, dot, svg
from egraph.viz.diagram import Diagram, diagram_of
from egraph.viz.figures import Figures
from egraph.viz.overlay import one_side, overlay
from egraph.viz.page import page
from egraph.viz.scene import Scene

if TYPE_CHECKING:
    from egraph.graph import EventGraph

PICTURE_FORMATS = ("svg", "png", "pdf", "dot")


class Drawing:
    """A picture of one document. Each `to_` method returns its content, and also writes it to `path` if given."""

    def __init__(self, graph: "EventGraph", diagrams: Mapping[str, Diagram], with_legend: bool = False) -> None:
        self.id: str = graph.id
        self._graph, self._diagrams, self._with_legend = graph, diagrams, with_legend

    def to_svg(self, path: StrPath | None = None) -> str:
        return _written(svg.to_svg(self._scene), path)

    def to_dot(self, path: StrPath | None = None) -> str:
        return _written(dot.to_dot(self._graph.text, self._diagrams), path)

    def to_png(self, path: StrPath | None = None, scale: float = 2) -> bytes:
        """`scale` is pixels for each unit of the SVG."""
        return _written_bytes(cairo.to_png(self._scene, scale), path)

    def to_pdf(self, path: StrPath | None = None) -> bytes:
        return _written_bytes(cairo.to_pdf(self._scene), path)

    def save(self, path: StrPath) -> None:
        """Write the format that the suffix names."""
        getattr(self, f"to_{check_format(Path(path).suffix[1:])}")(path)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    @cached_property
    def _scene(self) -> Scene:
        positions = Positions(self._graph)
        columns = [list(Figures(self._graph.text, positions, diagram)) for diagram in self._diagrams.values()]
        return page(columns, [title for title in self._diagrams if title], self._with_legend)


class Comparison(Drawing):
    """A prediction against gold: its `differences`, and the two graphs overlaid."""

    def __init__(self, gold: "EventGraph", predicted: "EventGraph") -> None:
        check_same_text(check_document(gold).text, check_document(predicted).text, f"document {gold.id!r}")
        self.gold, self.predicted = gold, predicted
        self._alignment = Alignment(gold.events, predicted.events)
        super().__init__(gold, {"": overlay(self._alignment)}, with_legend=True)

    @cached_property
    def differences(self) -> tuple[Difference, ...]:
        return tuple(differences(self._alignment))

    def to_networkx(self) -> nx.MultiDiGraph:
        """As `EventGraph.to_networkx`, with a `status` on each node and edge and the kind of any `error` on edges."""
        graph = self._diagrams[""].to_networkx(self.gold.text)
        graph.graph["id"] = self.id
        return graph

    def side_by_side(self) -> Drawing:
        """The gold graph and the predicted graph, each as it is."""
        sides = {"Gold": one_side(self._alignment, gold=True), "Predicted": one_side(self._alignment, gold=False)}
        return Drawing(self.gold, sides, with_legend=True)

    def __str__(self) -> str:
        return "\n".join(map(str, self.differences)) or "no differences"

    def __repr__(self) -> str:
        return f"<Comparison of {self.id!r}: {', '.join(each.kind for each in self.differences) or 'no differences'}>"


def draw(graph: "EventGraph") -> Drawing:
    """The text with its spans marked, and its graph, sentence by sentence."""
    return Drawing(check_document(graph), {"": diagram_of(graph.events)})


def compare(gold: "EventGraph", predicted: "EventGraph") -> Comparison:
    """How the prediction for one document differs from gold, as data and as a picture."""
    return Comparison(gold, predicted)


def check_format(format: str) -> str:
    if format.lower() not in PICTURE_FORMATS:
        raise EgraphError(f"a picture can be {', '.join(PICTURE_FORMATS)}, but not {format!r}")
    return format.lower()


def _written(content: str, path: StrPath | None) -> str:
    if path is not None:
        with atomic_text(path) as stream:
            stream.write(content)
    return content


def _written_bytes(content: bytes, path: StrPath | None) -> bytes:
    if path is not None:
        with atomic_path(path) as partial:
            partial.write_bytes(content)
    return content
