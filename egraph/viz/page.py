"""Arranges the figures of a document on one page."""

from collections.abc import Sequence

from egraph.viz.fonts import Font
from egraph.viz.marks import marked_text
from egraph.viz.scene import Box, Line, Scene
from egraph.viz.style import MUTED, RULE, STATUSES

_MARGIN, _GUTTER = 18, 44


def page(columns: Sequence[Sequence[Scene]], titles: Sequence[str] = (), with_legend: bool = False) -> Scene:
    """Each column has a figure for every sentence. Sentences are numbered when there are several."""
    widths = [max((figure.width for figure in column), default=0) for column in columns]
    several = len(columns[0]) > 1
    indent = 14 + 7 * len(str(len(columns[0]))) if several else 0

    def row_of(cells: Sequence[Scene]) -> Scene:
        row = Scene()
        for index, cell in enumerate(cells):
            row.place(cell, indent + sum(widths[:index]) + index * _GUTTER, 0)
        return row

    headings = [marked_text(title, Font(12, bold=True), 200, colour=MUTED) for title in titles]
    for index, heading in enumerate(headings):
        widths[index] = max(widths[index], heading.width)
    rows = [row_of(figures) for figures in zip(*columns, strict=True)]
    for number, row in enumerate(rows if several else (), 1):
        row.place(marked_text(str(number), Font(11), 100, colour=MUTED), 0, 5)
    rows = ([row_of(headings)] if headings else []) + rows + ([legend()] if with_legend else [])
    content, width = Scene(), max((row.width for row in rows), default=0)
    for row in rows:
        if content.parts:
            content.append(Scene(width, 1, [Box(0, 0, width, 1, 0, RULE)]), 12)
        content.append(row, 10)
    return with_margin(content, _MARGIN)


def with_margin(content: Scene, margin: float) -> Scene:
    return Scene(content.width + 2 * margin, content.height + 2 * margin, [(content, margin, margin)])


def legend() -> Scene:
    scene = Scene()
    meanings = "right", "missed (gold only)", "spurious (predicted only)", "mislabelled"
    for look, meaning in zip(STATUSES, meanings, strict=True):
        x = scene.width + 20 if scene.parts else 0
        scene.add(Line([(x, 8), (x + 25, 8)], look))
        scene.place(marked_text(meaning, Font(11.5), 200, colour=look.ink), x + 32, 0)
    return scene
