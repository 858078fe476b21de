"""Windows: the stretches of a document that the model reads at once."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from egraph.events import Offsets
from egraph.text.sentences import sentences_of
from egraph.text.subwords import Subwords
from egraph.text.words import shape_of, split_words

_MOST_SUBWORDS_A_WORD = 64


@dataclass(slots=True)
class Window:
    """Words in a row. Windows may overlap, but each word is in the `core` of exactly one, which reports its events.

    Attributes:
        words: offsets into the document.
        subwords: the ids of each word.
        shapes: each word's `shape_of`.
        size: the number of subwords.
        core: positions in `words`.
        joined: positions of words that continue one of the document's own tokens, so that no span is cut there.
    """

    words: Sequence[Offsets]
    subwords: Sequence[tuple[int, ...]]
    shapes: Sequence[int]
    size: int
    core: range
    joined: Sequence[int] = ()

    def cover(self, start: int, end: int) -> tuple[int, int] | None:
        """The first and last of the words that `[start, end)` touches, if it touches any."""
        first = bisect_right(self.words, start, key=lambda word: word[1])
        last = bisect_left(self.words, end, key=lambda word: word[0]) - 1
        return (first, last) if first <= last else None


def split_windows(
    text: str,
    tokens: Sequence[Offsets] | None,
    sentences: Sequence[Offsets] | None,
    subwords: Subwords,
    limit: int,
    context: int,
) -> list[Window]:
    """Windows of at most `limit` subwords: a sentence each, or several with `context` more on either side."""
    sentences = sentences_of(text, sentences)
    words = [word for start, end in tokens or sentences for word in split_words(text, start, end)]
    written = [text[start:end] for start, end in words]
    pieces = list(map(subwords.of_word, written))
    if max(map(len, pieces), default=0) > _MOST_SUBWORDS_A_WORD:
        words = list(_spelled_out(words, pieces))
        written = [text[start:end] for start, end in words]
        pieces = list(map(subwords.of_word, written))
    shapes = list(map(shape_of, written))
    before = [0, *accumulate(map(len, pieces))]  # subwords before each word
    bounds = [0, *(bisect_left(words, (start, start)) for start, _ in sentences[1:]), len(words)]
    joined = _joined(words, tokens) if tokens else []

    windows = []
    count, step = len(bounds) - 1, max(1, 2 * context)
    for sentence in range(0, count, step):
        reach = bounds[max(0, sentence - context)], bounds[min(count, sentence + step + context)]
        for first, stop in _cores(bounds[sentence], bounds[min(count, sentence + step)], before, limit):
            low, high = _widened(first, stop, reach, before, limit)
            inside = joined[bisect_right(joined, low) : bisect_left(joined, high)]
            windows.append(
                Window(
                    words[low:high],
                    pieces[low:high],
                    shapes[low:high],
                    before[high] - before[low],
                    range(first - low, stop - low),
                    [position - low for position in inside],
                )
            )
    return windows


def _spelled_out(words: Sequence[Offsets], pieces: Sequence[tuple[int, ...]]) -> Iterator[Offsets]:
    for (start, end), ids in zip(words, pieces, strict=True):
        if len(ids) > _MOST_SUBWORDS_A_WORD:
            yield from ((position, position + 1) for position in range(start, end))
        else:
            yield start, end


def _joined(words: Sequence[Offsets], tokens: Sequence[Offsets]) -> list[int]:
    starts = [start for start, _ in tokens]
    owners = [bisect_right(starts, start) for start, _ in words]
    return [position for position in range(1, len(words)) if owners[position] == owners[position - 1]]


def _cores(first: int, stop: int, before: Sequence[int], limit: int) -> Iterator[tuple[int, int]]:
    """The whole stretch if it fits, and otherwise parts that leave half a window for their surroundings."""
    room = limit if before[stop] - before[first] <= limit else limit // 2
    while first < stop:
        cut = max(first + 1, bisect_right(before, before[first] + room, first, stop + 1) - 1)
        yield first, cut
        first = cut


def _widened(first: int, stop: int, reach: tuple[int, int], before: Sequence[int], limit: int) -> tuple[int, int]:
    if reach == (first, stop):
        return reach
    spare = limit - (before[stop] - before[first])
    leftwards = max(spare // 2, spare - (before[reach[1]] - before[stop]))
    low = bisect_left(before, before[first] - leftwards, reach[0], first)
    high = max(stop, bisect_right(before, before[low] + limit, stop, reach[1] + 1) - 1)
    return low, high


def locate(windows: Sequence[Window], start: int, end: int) -> tuple[int, int, int] | None:
    """The window whose core a span begins in, and the span's first and last word there."""
    index = bisect_right(windows, start, key=lambda window: window.words[window.core[-1]][1])
    words = windows[index].cover(start, end) if index < len(windows) else None
    return None if words is None else (index, *words)
