"""Text with its spans marked: triggers highlighted, and arguments underlined in as many lanes as they need."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from egraph.viz.diagram import Node
from egraph.viz.fonts import RIGHT_TO_LEFT_MARK, Font, printable
from egraph.viz.scene import Box, Line, Scene, Text
from egraph.viz.style import INK, MISLABELLED, MISSED, SPURIOUS, Look
from egraph.viz.typeset import Paragraph, Run

Piece = tuple[int, int, Look]
_LANE = 5.5
_NUMBER = Font(8.5, bold=True)


@dataclass(frozen=True, slots=True)
class Mark:
    """`number` tells the span from others with the same words. `coloured` sets the words in the look's ink."""

    pieces: tuple[Piece, ...]
    highlight: bool = False
    coloured: bool = False
    number: str = ""


def pieces_of(node: Node) -> tuple[Piece, ...]:
    """A node's text in order. Where gold and predicted differ, what only one has is missed or spurious."""
    if node.other_extent is None:
        return tuple((start, end, node.look) for start, end in node.extent)
    extents = node.extent, node.other_extent
    looks = {(True, True): MISLABELLED, (True, False): MISSED, (False, True): SPURIOUS}
    pieces = []
    for start, end in pairwise(sorted({offset for extent in extents for piece in extent for offset in piece})):
        in_gold, predicted = (any(first <= start < last for first, last in extent) for extent in extents)
        if in_gold or predicted:
            pieces.append((start, end, looks[in_gold, predicted]))
    return tuple(pieces)


def marked_text(text: str, font: Font, width: float, marks: Sequence[Mark] = (), colour: str = INK) -> Scene:
    cuts = {offset for mark in marks for piece in mark.pieces for offset in piece[:2]}
    padded = {offset for mark in marks if mark.highlight for piece in mark.pieces for offset in piece[:2]}
    paragraph = Paragraph(printable(text), font, width, cuts, padded)
    underlines, lane_counts = _lanes(paragraph, [mark for mark in marks if not mark.highlight])
    leading = 1.62 if padded else 1.3
    headroom = 5 * any(mark.number for mark in marks)
    heights = [headroom + leading * font.size + _LANE * lanes for lanes in lane_counts]
    baselines = [top + headroom + (leading / 2 + 0.35) * font.size for top in accumulate([0.0, *heights[:-1]])]
    scene = Scene(paragraph.width, sum(heights))
    for mark in sorted(marks, key=_length, reverse=True):
        for line, left, right, look in _stretches(paragraph, mark) if mark.highlight else ():
            top = baselines[line] - font.size
            scene.add(Box(left - 2.5, top, right - left + 5, 1.34 * font.size, 4, look.tint, look))
    for line, lane, left, right, look in underlines:
        y = baselines[line] + (leading / 2 - 0.35) * font.size + _LANE * lane + 1.5
        scene.add(Line([(left, y), (right, y)], look))
    inks = {}
    for mark in marks:
        for start, end, look in mark.pieces if mark.coloured else ():
            inks.update({run.start: look.ink for run in paragraph.runs_in(start, end)})
    for run in paragraph.runs:
        scene.add(
            Text(run.x, baselines[run.line], run.width, _shown(paragraph, run), font, inks.get(run.start, colour))
        )
    scene.add(*_numbers(paragraph, marks, [baseline - font.size - 2 for baseline in baselines]))
    return scene


def _numbers(paragraph: Paragraph, marks: Sequence[Mark], baselines: list[float]) -> Iterator[Text]:
    """Each number goes above the end of its span, or left of the numbers that are already there."""
    ends = [
        (right, line, mark.number, look)
        for mark in marks
        if mark.number
        for line, _, right, look in list(_stretches(paragraph, mark))[-1:]
    ]
    free_until: dict[int, float] = {}
    for right, line, number, look in sorted(ends, key=lambda end: end[:3], reverse=True):
        width = _NUMBER.width(number)
        left = min(right + 2, free_until.get(line, right + 2)) - width
        free_until[line] = left - 3
        yield Text(left, baselines[line], width, number, _NUMBER, look.ink)


def _shown(paragraph: Paragraph, run: Run) -> str:
    text = " ".join(paragraph.text[run.start : run.end].split())
    return f"{RIGHT_TO_LEFT_MARK}{text}{RIGHT_TO_LEFT_MARK}" if run.right_to_left else text


def _length(mark: Mark) -> int:
    return mark.pieces[-1][1] - mark.pieces[0][0]


def _stretches(paragraph: Paragraph, mark: Mark) -> Iterator[tuple[int, float, float, Look]]:
    for start, end, look in mark.pieces:
        for line, left, right in paragraph.stretches(start, end):
            yield line, left, right, look


def _lanes(paragraph: Paragraph, marks: list[Mark]) -> tuple[list[tuple[int, int, float, float, Look]], list[int]]:
    """Each underline's line, lane, left, right and look, with short spans nearest the text; and each line's lanes."""
    taken: list[list[list[tuple[float, float]]]] = [[] for _ in range(paragraph.line_count)]
    underlines = []
    for mark in sorted(marks, key=_length):
        by_line: dict[int, list[tuple[float, float, Look]]] = {}
        for line, left, right, look in _stretches(paragraph, mark):
            by_line.setdefault(line, []).append((left, right, look))
        for line, parts in by_line.items():
            left, right = min(part[0] for part in parts), max(part[1] for part in parts)
            free = (all(right <= start + 0.1 or end - 0.1 <= left for start, end in lane) for lane in taken[line])
            lane = next((index for index, fits in enumerate(free) if fits), len(taken[line]))
            if lane == len(taken[line]):
                taken[line].append([])
            taken[line][lane].append((left, right))
            # Shortened a little, so that spans which touch do not read as one.
            underlines += [(line, lane, start + 0.8, end - 0.8, look) for start, end, look in parts]
    return underlines, [len(lanes) for lanes in taken]
