"""Making spans from the offsets in a file, checked against the text that the file says they cover."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from egraph.errors import DataError
from egraph.events import Event, Offsets, Span
from egraph.formats import limits
from egraph.formats.fields import Json, shown
from egraph.graph import EventGraph

# What formats that demand an entity type write when there is none.
UNTYPED = "Entity"
_SPAN_OVERHEAD = 100


class Text:
    """A document's text, addressed by character."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._covered = 0

    def span(
        self,
        start: int,
        end: int,
        stated: str | None = None,
        *,
        pieces: tuple[Offsets, ...] = (),
        label: str | None = None,
        head: Offsets | None = None,
    ) -> Span:
        span = Span(start, end, self._slice(start, end), pieces if len(pieces) > 1 else (), label, head)
        if stated is not None and stated != span.text and unspaced(stated) != unspaced(span.text):
            self._check_stated(span.extent, stated)
        return span

    def span_of_pieces(self, pieces: Sequence[Offsets], stated: str | None, label: str | None = None) -> Span:
        """Pieces may come in any order, and overlap; `stated` follows the order given."""
        if not pieces:
            raise DataError("a span has no offsets")
        if stated is not None:
            self._check_stated(pieces, stated)
        merged: list[Offsets] = []
        for start, end in sorted(pieces):
            self._slice(start, end)
            if merged and start < merged[-1][1]:
                merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
            else:
                merged.append((start, end))
        return self.span(merged[0][0], merged[-1][1], pieces=tuple(merged), label=label)

    def _slice(self, start: int, end: int) -> str:
        if not 0 <= start < end <= len(self.text):
            raise DataError(f"span [{start}, {end}] is empty or outside the text of {len(self.text)} characters")
        # Each span holds a copy of its text, so a small record could otherwise ask for terabytes.
        self._covered += end - start + _SPAN_OVERHEAD
        if self._covered > limits.SPAN_CHARACTERS:
            raise DataError(f"the spans add up to more than the limit of {limits.SPAN_CHARACTERS:,} characters")
        return self.text[start:end]

    def _check_stated(self, pieces: Sequence[Offsets], stated: str) -> None:
        found = " ".join(self._slice(start, end) for start, end in pieces)
        if unspaced(found) != unspaced(stated):
            where = ", ".join(f"[{start}, {end}]" for start, end in pieces[:5])
            raise DataError(f"the text at {where} is {shown(found)}, but the annotation says {shown(stated)}")


class TokenizedText(Text):
    """A text given as tokens. It keeps the spacing of `original` where that has the same characters."""

    def __init__(self, words: Sequence[str], original: str | None = None) -> None:
        text = " ".join(words)
        tokens = None if original is None or original == text else _aligned(words, original)
        if original is None or tokens is None:
            starts = accumulate([len(word) + 1 for word in words], initial=0)
            tokens = [(start, start + len(word)) for start, word in zip(starts, words, strict=False)]
        else:
            text = original
        super().__init__(text)
        self.tokens = tokens

    def offsets(self, first: int, stop: int) -> Offsets:
        """The characters of tokens `first` up to, and not including, `stop`."""
        if not 0 <= first < stop <= len(self.tokens):
            raise DataError(f"tokens {first} to {stop - 1} are not among the {len(self.tokens)} tokens, counted from 0")
        return self.tokens[first][0], self.tokens[stop - 1][1]

    def token_span(self, first: int, stop: int, stated: str | None = None, label: str | None = None) -> Span:
        return self.span(*self.offsets(first, stop), stated, label=label)

    def graph(
        self, events: list[Event], id: str, meta: Json | None = None, lengths: Iterable[int] | None = None
    ) -> EventGraph:
        """`lengths` are the sentences' numbers of tokens; by default there is one sentence."""
        starts = accumulate([len(self.tokens)] if lengths is None else lengths, initial=0)
        sentences = [self.offsets(first, stop) for first, stop in pairwise(starts) if first != stop]
        return EventGraph(self.text, events, id=id, tokens=self.tokens, sentences=sentences, meta=meta)


def spans_of(events: Iterable[Event]) -> list[Span]:
    """Each event's trigger, followed by its arguments."""
    return [span for event in events for span in (event.trigger, *(argument.span for argument in event.arguments))]


def unspaced(text: str) -> str:
    return "".join(text.split())


def entity_type(written: str | None) -> str | None:
    return None if written in ("", UNTYPED) else written


def _aligned(words: Sequence[str], text: str) -> list[Offsets] | None:
    tokens, position = [], 0
    for word in words:
        start = text.find(word, position)
        if start < 0 or text[position:start].strip():
            return None
        position = start + len(word)
        tokens.append((start, position))
    return None if text[position:].strip() else tokens
