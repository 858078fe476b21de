"""Writes a scene as SVG, with no ids or style sheet, so that any number can share a page."""

from html import escape
from itertools import pairwise
from math import ceil

from egraph.viz.fonts import FAMILY
from egraph.viz.scene import Box, Line, Point, Polygon, Scene, Text, curve, pen_strokes
from egraph.viz.style import PAPER, Look

_PATTERNS = {
    "solid": "",
    "dashed": ' stroke-dasharray="6 3.5"',
    "dotted": ' stroke-dasharray=".1 4" stroke-linecap="round"',
}


def to_svg(scene: Scene) -> str:
    width, height = ceil(scene.width), ceil(scene.height)
    elements = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="{FAMILY}" text-anchor="middle" text-rendering="geometricPrecision">',
        f'<rect width="{width}" height="{height}" rx="8" fill="{PAPER}"/>',
    ]
    for shape, x, y in scene.shapes():
        match shape:
            case Text():
                elements.append(_text(shape, x, y))
            case Box():
                elements += _box(shape, x, y)
            case Line():
                path = _path([(x + across, y + down) for across, down in shape.points])
                elements += [f'<path d="{path}" fill="none"{pen}/>' for pen in _pens(shape.look)]
            case Polygon():
                points = " ".join(f"{x + across:.1f},{y + down:.1f}" for across, down in shape.points)
                elements.append(f'<polygon points="{points}" fill="{shape.fill}"/>')
    return "\n".join([*elements, "</svg>\n"])


def _text(text: Text, x: float, y: float) -> str:
    weight = ' font-weight="bold"' if text.font.bold else ""
    return (
        f'<text x="{x + text.x + text.width / 2:.1f}" y="{y + text.y:.1f}" font-size="{text.font.size}"{weight} '
        f'fill="{text.colour}" textLength="{text.width:.1f}" lengthAdjust="spacingAndGlyphs">'
        f"{escape(text.text, quote=False)}</text>"
    )


def _box(box: Box, x: float, y: float) -> list[str]:
    rect = f'<rect x="{x + box.x:.1f}" y="{y + box.y:.1f}" width="{box.width:.1f}" height="{box.height:.1f}"'
    pens = _pens(box.outline) if box.outline else [""]
    return [
        f'{rect} rx="{box.radius:g}" fill="{fill}"{pen}/>' for fill, pen in zip([box.fill, "none"], pens, strict=False)
    ]


def _path(points: list[Point]) -> str:
    path = "M{:.1f} {:.1f}".format(*points[0])
    for start, end in pairwise(points):
        if start[1] == end[1]:
            path += f"H{end[0]:.1f}"
        else:
            path += "C" + " ".join(f"{x:.1f} {y:.1f}" for x, y in curve(start, end))
    return path


def _pens(look: Look) -> list[str]:
    return [
        f' stroke="{colour}" stroke-width="{width}"{_PATTERNS[pattern]}' for colour, width, pattern in pen_strokes(look)
    ]
