"""Which words and which sentence a span lies on."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING

from egraph.evaluation.tuples import Extent
from egraph.events import Offsets
from egraph.text.sentences import sentences_of
from egraph.text.words import words_of

if TYPE_CHECKING:
    from egraph.graph import EventGraph

LONG_SPAN = 5  # words
_START, _END = itemgetter(0), itemgetter(1)


class Positions:
    """A document's words and sentences, found when first needed."""

    def __init__(self, graph: "EventGraph") -> None:
        self._graph = graph

    @cached_property
    def words(self) -> Sequence[Offsets]:
        return words_of(self._graph.text, self._graph.tokens)

    @cached_property
    def sentences(self) -> Sequence[Offsets]:
        """Never empty for a document with any text, so that every span has a sentence."""
        text = self._graph.text
        return sentences_of(text, self._graph.sentences) or ([(0, len(text))] if text else [])

    def words_in(self, extent: Extent) -> set[int]:
        """The indices of the words that the span touches."""
        indices: set[int] = set()
        for start, end in extent:
            indices.update(range(bisect_right(self.words, start, key=_END), bisect_left(self.words, end, key=_START)))
        return indices

    def sentence_of(self, extent: Extent) -> int:
        """The index of the sentence where the span starts; between two sentences, of the earlier."""
        return max(bisect_right(self.sentences, extent[0][0], key=_START) - 1, 0)

    def reach(self, sentence: int) -> Offsets:
        """The text that `sentence_of` gives to a sentence: itself, and any that lies between it and the next."""
        start = self.sentences[sentence][0] if sentence else 0
        return start, self.sentences[sentence + 1][0] if sentence + 1 < len(self.sentences) else len(self._graph.text)
