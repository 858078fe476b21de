"""Wraps text into lines of positioned runs, so that any span of it can be marked."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import groupby, pairwise

import regex

from egraph.viz.fonts import Font

_WIDE = r"\p{Han}\p{Hiragana}\p{Katakana}，。、；：？！）」』》"
# A line may end between any two of these. An endless word is cut, so that it too wraps.
_UNBROKEN = regex.compile(rf"[{_WIDE}][\p{{M}}，。、；：？！）」』》”]{{0,4}}|(?:[^ {_WIDE}]\p{{M}}*){{1,28}}")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_LETTER = regex.compile(r"\p{L}")
_HANGING = frozenset(".,;:!?)")  # Tokenized text has these as words, but they should not start a line.
_PADDING = 2.5


@dataclass(slots=True)
class Run:
    """A stretch of one line that is all in one direction, and all inside or outside each span."""

    start: int
    end: int
    width: float
    right_to_left: bool = False
    line: int = 0
    x: float = 0
    gap: float = 0  # before it, in reading order


class Paragraph:
    """`text` wrapped at `width`. Runs end at each of `cuts`, and those in `padded` get room for a highlight's edge."""

    def __init__(
        self, text: str, font: Font, width: float, cuts: Set[int] = frozenset(), padded: Set[int] = frozenset()
    ) -> None:
        self.text = text
        words = list(_wrapped_words(text, font, width, sorted(cuts)))
        self.right_to_left = _set_directions(text, words)
        self.runs = _joined(words, cuts, padded)
        lines = [list(runs) for _, runs in groupby(self.runs, key=lambda run: run.line)]
        self.line_count = max(len(lines), 1)
        self.width = max((self._place(line) for line in lines), default=0.0)
        if self.right_to_left:
            for run in self.runs:
                run.x = self.width - run.x - run.width

    def runs_in(self, start: int, end: int) -> list[Run]:
        first, last = (bisect_left(self.runs, offset, key=lambda run: run.start) for offset in (start, end))
        return self.runs[first:last]

    def stretches(self, start: int, end: int) -> Iterator[tuple[int, float, float]]:
        """The line, left and right of a span, for each line that it is on."""
        for line, on_line in groupby(self.runs_in(start, end), key=lambda run: run.line):
            runs = list(on_line)
            yield line, min(run.x for run in runs), max(run.x + run.width for run in runs)

    def _place(self, line: list[Run]) -> float:
        x = 0.0
        for run in line:
            run.x = x + run.gap
            x = run.x + run.width
        for against, group in groupby(line, key=lambda run: run.right_to_left != self.right_to_left):
            if against:  # A quotation in a script of the other direction is read from its far end.
                runs = list(group)
                ends = runs[0].x + runs[-1].x + runs[-1].width
                for run in runs:
                    run.x = ends - run.x - run.width
        return x


def _wrapped_words(text: str, font: Font, width: float, cuts: Sequence[int]) -> Iterator[Run]:
    space = font.width(" ")
    line, x, previous = -1, float("inf"), 0
    for word in _UNBROKEN.finditer(text):
        start, end = word.span()
        gap, needed = space * (start > previous), font.width(word[0])
        hangs = x <= width and word[0] in _HANGING
        if x + gap + needed > width and not hangs:
            line, x, gap = line + 1, 0, 0
        x, previous = x + gap + needed, end
        for first, last in pairwise([start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end]):
            yield Run(first, last, font.width(text[first:last]), line=line, gap=gap)
            gap = 0


def _set_directions(text: str, words: list[Run]) -> bool:
    """Gives each word a direction, and returns whether the whole is right to left, as its first letter is."""
    if text.isascii() or not _RIGHT_TO_LEFT.search(text):
        return False
    letters = [_LETTER.search(text, word.start, word.end) for word in words]
    strong = [(index, bool(_RIGHT_TO_LEFT.match(letter[0]))) for index, letter in enumerate(letters) if letter]
    base = bool(strong) and strong[0][1]
    for (index, direction), (following, next_direction) in pairwise([(-1, base), *strong, (len(words), base)]):
        for word in words[index + 1 : following]:  # Digits and marks go with their neighbours, if those agree.
            word.right_to_left = direction if direction == next_direction else base
    for index, direction in strong:
        words[index].right_to_left = direction
    return base


def _joined(words: list[Run], cuts: Set[int], padded: Set[int]) -> list[Run]:
    runs = words[:1]
    for word in words[1:]:
        last = runs[-1]
        between = range(last.end, word.start + 1)
        if last.line != word.line:
            runs.append(word)
        elif last.right_to_left == word.right_to_left and cuts.isdisjoint(between):
            last.end, last.width = word.end, last.width + word.gap + word.width
        else:
            word.gap += _PADDING * len([offset for offset in between if offset in padded])
            runs.append(word)
    return runs
