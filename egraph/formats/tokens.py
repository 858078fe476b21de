"""A graph's text as tokens, for the formats that count in them."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import pairwise

from egraph.events import Offsets, Span
from egraph.formats.spans import spans_of
from egraph.graph import EventGraph
from egraph.text.sentences import sentences_of
from egraph.text.words import words_of

_NOT_SPACE = re.compile(r"\S+")


class Tokens:
    """The graph's own tokens or else its words, cut wherever a span begins or ends so that no span has to move."""

    def __init__(self, graph: EventGraph) -> None:
        offsets = _cut_tokens(graph)
        self.words = [graph.text[start:end] for start, end in offsets]
        self._starts = [start for start, _ in offsets]
        self._ends = [end for _, end in offsets]
        bounds = {bound for sentence in sentences_of(graph.text, graph.sentences) for bound in sentence}
        self.sentence_starts = sorted({bisect_left(self._starts, bound) for bound in (0, *bounds)} - {len(offsets)})

    def indices(self, span: Span) -> tuple[int, int]:
        """The span's first token, and the one after its last."""
        return bisect_left(self._starts, span.start), bisect_right(self._ends, span.end)


def _cut_tokens(graph: EventGraph) -> list[Offsets]:
    spans = spans_of(graph.events)
    cuts = [0, len(graph.text), *(bound for span in spans for bound in (span.start, span.end))]
    opened = Counter(dict.fromkeys(cuts, 0))
    blank_spans = [(span.start, span.end) for span in spans if span.text.isspace()]
    for start, end in (*words_of(graph.text, graph.tokens), *blank_spans):
        opened[start] += 1
        opened[end] -= 1
    tokens, inside = [], 0
    for start, end in pairwise(sorted(opened)):
        inside += opened[start]
        if inside:
            tokens.append((start, end))
        else:  # Characters that no token covers must still be written.
            tokens += [found.span() for found in _NOT_SPACE.finditer(graph.text, start, end)]
    return tokens
