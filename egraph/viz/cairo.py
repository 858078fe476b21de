"""Writes a scene as PNG or PDF, through the Cairo renderer inside Graphviz."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import graphviz

from egraph.errors import EgraphError
from egraph.viz.engine import literal, run_graphviz
from egraph.viz.fonts import RIGHT_TO_LEFT_MARK
from egraph.viz.scene import Box, Line, Point, Polygon, Scene, Shape, Text, curve, pen_strokes
from egraph.viz.style import Look

_LONGEST_PNG_SIDE = 32_000  # pixels; Cairo's limit


def to_png(scene: Scene, scale: float) -> bytes:
    if not 1 <= scale * max(scene.width, scene.height) <= _LONGEST_PNG_SIDE:
        size = f"{scale * scene.width:.0f} by {scale * scene.height:.0f} pixels"
        raise EgraphError(f"a PNG cannot be {size}; change the scale, or use SVG or PDF")
    return _render(scene, "png", 72 * scale)


def to_pdf(scene: Scene) -> bytes:
    return _render(scene, "pdf", 72)


def _render(scene: Scene, format: str, dpi: float) -> bytes:
    operations: list[str] = []
    nodes: list[dict[str, str]] = []
    for shape, x, y in scene.shapes():
        top = scene.height - y  # Graphviz's y runs upwards.
        if isinstance(shape, Text):  # Not an xdot operation, because text in a background crashes Graphviz.
            nodes += _text_nodes(shape, x, top)
        else:
            operations += _operations(shape, x, top)
    # Graphviz takes the size of the page from the nodes.
    size = {"width": str(scene.width / 72), "height": str(scene.height / 72)}
    nodes.append({"label": "", "pos": f"{scene.width / 2},{scene.height / 2}", **size})
    graph = graphviz.Graph(
        graph_attr={"pad": "0", "margin": "0", "dpi": str(dpi), "notranslate": "true"},
        node_attr={"shape": "none", "margin": "0", "width": "0", "height": "0"},
    )
    for number, attributes in enumerate(nodes):
        graph.node(str(number), **attributes)
    return run_graphviz(graph.source, "nop2", format, _background=" ".join(operations))


def _text_nodes(text: Text, x: float, top: float) -> Iterator[dict[str, str]]:
    """Cairo cannot fit text to a width and rounds each letter's, so words are placed one by one to stop the drift."""
    font = {"fontname": "Liberation Sans,Arial" + " Bold" * text.font.bold, "fontsize": str(text.font.size)}
    left = x + text.x
    for word in [text.text] if RIGHT_TO_LEFT_MARK in text.text else text.text.split(" "):
        if width := text.font.width(word):  # Graphviz reports errors for a label with nothing to see.
            middle = f"{left + width / 2},{top - text.y + 0.35 * text.font.size}"
            yield {"label": literal(word), "pos": middle, "fontcolor": text.colour, **font}
        left += width + text.font.width(" ")


def _operations(shape: Shape, x: float, top: float) -> Iterator[str]:
    def listed(points: Sequence[Point]) -> str:
        return f"{len(points)} " + " ".join(f"{x + across:.2f} {top - down:.2f}" for across, down in points)

    match shape:
        case Box():
            outline = listed(_rounded(shape))
            yield f"{_filled(shape.fill)} b {outline}"
            if shape.outline:
                yield from _stroked(outline, shape.outline)
        case Line():
            points = [shape.points[0], *(point for ends in pairwise(shape.points) for point in curve(*ends))]
            yield from _stroked(listed(points), shape.look)
        case Polygon():
            yield f"{_filled(shape.fill)} P {listed(shape.points)}"


def _filled(colour: str) -> str:
    return f"c {_string('#00000000')} C {_string(colour)}"


def _stroked(points: str, look: Look) -> Iterator[str]:
    for colour, width, pattern in pen_strokes(look):
        yield f"S {_string(f'setlinewidth({width})')} S {_string(pattern)} c {_string(colour)} B {points}"


def _string(text: str) -> str:
    return f"{len(text)} -{text}"


def _rounded(box: Box) -> list[Point]:
    """The outline as cubic curves: a corner, then a straight side, four times."""
    left, top, right, bottom = box.x, box.y, box.x + box.width, box.y + box.height
    points: list[Point] = []
    for x, y, across, down in (right, top, 1, 0), (right, bottom, 0, 1), (left, bottom, -1, 0), (left, top, 0, -1):
        far, near = box.radius, 0.448 * box.radius  # The control points of a quarter circle.
        before, after = (x - across * far, y - down * far), (x - down * far, y + across * far)
        points += [
            before,
            before,
            (x - across * near, y - down * near),
            (x - down * near, y + across * near),
            after,
            after,
        ]
    return [*points[1:], points[0], points[0]]
