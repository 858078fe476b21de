"""One figure a sentence: its marked text above the graph of its events."""

from collections.abc import Iterator

from egraph.evaluation.positions import Positions
from egraph.evaluation.tuples import Extent
from egraph.viz.boxes import label_box, node_box, top_box
from egraph.viz.diagram import Diagram, Edge, Label, Node
from egraph.viz.fonts import Font
from egraph.viz.layout import Slot, Wire, lay_out
from egraph.viz.marks import Mark, marked_text, pieces_of
from egraph.viz.panels import Panel, panels_by_sentence
from egraph.viz.scene import Scene
from egraph.viz.style import INK, MUTED, RIGHT

_SENTENCE = Font(16)
_TEXT_WIDTH = 700  # or the graph's, if that is wider


class Figures:
    def __init__(self, text: str, positions: Positions, diagram: Diagram) -> None:
        self._text, self._positions = text, positions
        self._panels = panels_by_sentence(diagram, positions)
        self._nodes: dict[int, list[Node]] = {}
        for node in diagram.nodes:
            pieces = pieces_of(node)
            first, last = (positions.sentence_of(((at, at),)) for at in (pieces[0][0], pieces[-1][1] - 1))
            for sentence in range(first, last + 1):
                self._nodes.setdefault(sentence, []).append(node)

    def __iter__(self) -> Iterator[Scene]:
        return map(self.of_sentence, range(len(self._positions.sentences)))

    def of_sentence(self, sentence: int) -> Scene:
        nodes = self._nodes.get(sentence, [])
        numbers = self._numbers(nodes)
        start, end = self._positions.reach(sentence)
        room = min(_SENTENCE.width(self._text[start:end][:200]), _TEXT_WIDTH)
        graphs = [lay_out(self._wires(panel, sentence, numbers), room) for panel in self._panels.get(sentence, ())]
        marks = {}
        for node in sorted(nodes, key=lambda node: node.look is not RIGHT):  # On a shared trigger, an error shows.
            pieces = tuple((first - start, last - start, look) for first, last, look in pieces_of(node))
            mark = Mark(pieces, highlight=node.is_trigger, number=numbers.get(node.extent, ""))
            marks[node.is_trigger, node.extent, node.other_extent] = mark
        width = max([_TEXT_WIDTH, *(graph.width for graph in graphs)])
        figure = Scene()
        figure.append(
            marked_text(self._text[start:end], _SENTENCE, width, [*marks.values()], INK if nodes else MUTED), 0
        )
        for graph in graphs:
            figure.append(graph, 16)
        return figure

    def _numbers(self, nodes: list[Node]) -> dict[Extent, str]:
        """Numbers for the spans of a sentence that have the same words as another."""
        alike: dict[str, set[Extent]] = {}
        for node in nodes:
            alike.setdefault(node.words(self._text), set()).add(node.extent)
        repeated = [sorted(extents) for extents in alike.values() if len(extents) > 1]
        return {extent: str(number) for extents in repeated for number, extent in enumerate(extents, 1)}

    def _wires(self, panel: Panel, sentence: int, numbers: dict[Extent, str]) -> list[Wire]:
        """The columns are the top node, types and triggers, then roles and their fillers for each level of nesting."""

        def slot_of(node: Node, column: int, reference: bool = False) -> Slot:
            home = self._positions.sentence_of(node.extent)
            note = f"in sentence {home + 1}" if home != sentence else "event, drawn apart" if reference else ""
            return Slot(column, node_box(node, self._text, note, numbers.get(node.extent, "")), is_node=True)

        triggers = {node: slot_of(node, 2 + 2 * depth) for node, depth in panel.depth.items()}
        bundles: dict[tuple[Label, Node, bool], list[Edge]] = {}
        for edge in panel.edges:
            bundles.setdefault((edge.label, edge.target, edge in panel.references), []).append(edge)
        top = Slot(0, top_box(), is_node=True)
        leaves: dict[tuple[Node, int], Slot] = {}
        wires = []
        for (label, node, reference), edges in bundles.items():
            if edges[0].source is None:
                # A nested event has a copy of the top node beside it, in place of a line across the whole graph.
                sources = [Slot(triggers[node].column - 2, top_box(), is_node=True) if panel.depth[node] else top]
            else:
                sources = [triggers[edge.source] for edge in edges if edge.source]
            column = max(source.column for source in sources) + 1
            if node.is_trigger and not reference:
                target = triggers[node]
            else:  # Likewise, an argument of events at several levels has a box at each.
                target = leaves[node, column] = leaves.get((node, column)) or slot_of(node, column + 1, reference)
            pill = Slot(column, label_box(label, is_type=edges[0].source is None))
            wires += [Wire(source, pill, edge.look) for source, edge in zip(sources, edges, strict=True)]
            wires.append(Wire(pill, target, edges[0].look if len(edges) == 1 else label.look))
        return wires
