"""The boxes of a graph: the top node, nodes with their words, and the labels on edges."""

from egraph.viz.diagram import Label, Node
from egraph.viz.fonts import Font
from egraph.viz.marks import Mark, marked_text, pieces_of
from egraph.viz.scene import Box, Scene
from egraph.viz.style import INK, MISLABELLED, MUTED, PAPER, TOP, Look

_NODE_WIDTH, _LABEL_WIDTH = 270, 230
_SMALL = Font(10)


def top_box() -> Scene:
    return _framed(marked_text("top", Font(10, bold=True), 50, colour=TOP.ink), 7, 4, 11, TOP.tint)


def node_box(node: Node, text: str, note: str = "", number: str = "") -> Scene:
    """Words that only gold or only the prediction has are marked as missed or spurious."""
    words, marks, previous = "", [], None
    for start, end, look in pieces_of(node):
        if previous is not None and previous < start:
            words += " … "
        if node.other_extent and look is not MISLABELLED:
            marks.append(Mark(((len(words), len(words) + end - start, look),), coloured=True))
        words += text[start:end]
        previous = end
    content = Scene()
    content.place(marked_text(words, Font(13.5, bold=node.is_trigger), _NODE_WIDTH, marks, INK), 0, 0)
    if number:
        content.place(marked_text(number, Font(8.5, bold=True), 50, colour=node.look.ink), content.width + 2, -1)
    if note:
        content.append(marked_text(note, _SMALL, _NODE_WIDTH, colour=MUTED), 0)
    return _framed(content, 9, 5, 6, node.look.tint if node.is_trigger else PAPER, node.look)


def label_box(label: Label, is_type: bool) -> Scene:
    heading = Scene()
    heading.place(marked_text(label.text, Font(11.5, bold=is_type), _LABEL_WIDTH, colour=label.look.ink), 0, 0)
    if label.score is not None:
        heading.place(marked_text(f"{label.score:.2f}", _SMALL, 50, colour=MUTED), heading.width + 5, 1.5)
    rows = [heading]
    if label.note:
        rows.append(marked_text(label.note, _SMALL, _LABEL_WIDTH, colour=INK))
    content, width = Scene(), max(row.width for row in rows)
    for row in rows:
        content.append(row, -1, (width - row.width) / 2)
    return _framed(content, 8, 2.5, 10, label.look.tint)


def _framed(content: Scene, across: float, down: float, radius: float, fill: str, outline: Look | None = None) -> Scene:
    width, height = content.width + 2 * across, content.height + 2 * down
    scene = Scene(width, height, [Box(0, 0, width, height, min(radius, height / 2), fill, outline)])
    scene.place(content, across, down)
    return scene
