"""Sentence boundaries."""

import re
from collections.abc import Sequence

import sentencex

from egraph.events import Offsets

_PARAGRAPH = re.compile(r"\S(?:[^\n]++|\n(?![^\S\n]*\n))*+")
# A lone line break is usually hard wrapping. The splitter crashes on other unusual spaces and on lone surrogates.
_AS_SPACE = re.compile(r"[^\S ]|[\ufeff\ud800-\udfff]")
# The splitter is quadratic on some text, so it gets a stretch at a time, and is not believed near the cut.
_STRETCH, _NEAR_CUT = 10_000, 500


def split_sentences(text: str) -> list[Offsets]:
    """The sentences of `text`, without surrounding white space. A blank line always ends one."""
    sentences = []
    for paragraph in _PARAGRAPH.finditer(text):
        flat = paragraph[0] if paragraph[0].isprintable() else _AS_SPACE.sub(" ", paragraph[0])
        starts = _starts(flat)  # Only starts are taken, so no text can fall between two sentences.
        for start, end in zip(starts, [*starts[1:], len(flat)], strict=True):
            sentence = flat[start:end]
            if length := len(sentence.strip()):
                first = paragraph.start() + end - len(sentence.lstrip())
                sentences.append((first, first + length))
    return sentences


def _starts(paragraph: str) -> list[int]:
    starts, position = [0], 0
    while True:
        found = sentencex.get_sentence_boundaries("en", paragraph[position : position + _STRETCH])[1:]
        later = [position + sentence["start_index"] for sentence in found]
        if position + _STRETCH >= len(paragraph):
            return starts + later
        trusted = position + _STRETCH - _NEAR_CUT
        starts += [start for start in later if start < trusted]
        position = starts[-1] if starts[-1] > position else trusted - _NEAR_CUT


def sentences_of(text: str, sentences: Sequence[Offsets] | None) -> Sequence[Offsets]:
    """A document's own sentences if it has any, and otherwise the splitter's."""
    return sentences or split_sentences(text)
