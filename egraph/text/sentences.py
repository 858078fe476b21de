"""Sentence boundaries."""

import re
from collections.abc import Sequence

import sentencex

from egraph.events import Offsets

_PARAGRAPH = re.compile(r"\S(?:[^\n]++|\n(?![^\S\n]*\n))*+")
# A lone line break is usually hard wrapping, and a lone surrogate cannot cross into the splitter.
_AS_SPACE = re.compile(r"[\r\n\ufeff\ud800-\udfff]")


def split_sentences(text: str) -> list[Offsets]:
    """The sentences of `text`, without surrounding white space. A blank line always ends one."""
    sentences = []
    for paragraph in _PARAGRAPH.finditer(text):
        flat = _AS_SPACE.sub(" ", paragraph[0])
        # Only the starts are taken, so no text can fall between two sentences.
        starts = [0, *(found["start_index"] for found in sentencex.get_sentence_boundaries("en", flat)[1:])]
        for start, end in zip(starts, [*starts[1:], len(flat)], strict=True):
            sentence = flat[start:end]
            if length := len(sentence.strip()):
                first = paragraph.start() + end - len(sentence.lstrip())
                sentences.append((first, first + length))
    return sentences


def sentences_of(text: str, sentences: Sequence[Offsets] | None) -> Sequence[Offsets]:
    """A document's own sentences if it has them, and otherwise the splitter's."""
    return split_sentences(text) if sentences is None else sentences
