"""Words: the units that spans begin and end on."""

import re
from collections.abc import Sequence
from functools import lru_cache

import regex

from egraph.events import Offsets

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_INVISIBLE = r"\s\p{Cc}\p{Cf}\p{Cs}"
_BEFORE_PERCENTAGE = r"[A-Za-z]{1,40}+(?=\d[\d.]{0,5}%)"  # Unspaced text runs a name into a number.
# Every punctuation mark is a word, so "54-year-old" and "54 - year - old" reach the model alike. The length
# bound cuts a monstrous word into several, so that any word fits a window.
_WORD = regex.compile(
    rf"{_BEFORE_PERCENTAGE}|[[\p{{L}}\p{{N}}]--[{_UNSPACED}]][[\p{{L}}\p{{N}}\p{{M}}\u00ad\u200c]--[{_UNSPACED}]]{{0,39}}"
    rf"|[^{_INVISIBLE}]\p{{M}}{{0,8}}",
    regex.VERSION1,
)
# The same words, found in half the time.
_ASCII_WORD = re.compile(rf"[A-Za-z]{{1,40}}+(?!\d)|{_BEFORE_PERCENTAGE}|[A-Za-z0-9]{{1,40}}|[!-~]")


def split_words(text: str, start: int = 0, end: int | None = None) -> list[Offsets]:
    """The words of `text[start:end]`: runs of letters and digits, single marks, and characters of unspaced scripts."""
    pattern = _ASCII_WORD if text.isascii() else _WORD
    return [match.span() for match in pattern.finditer(text, start, len(text) if end is None else end)]


SHAPES = 6


@lru_cache(maxsize=1 << 16)
def shape_of(word: str) -> int:
    """What an uncased encoder cannot see: the word's capitals and digits, as a number below `SHAPES`."""
    tests = (word.islower(), word.isdigit(), word.istitle() and word.isalpha(), word.isupper(), word.isalnum(), True)
    return tests.index(True)


def words_of(text: str, tokens: Sequence[Offsets] | None) -> Sequence[Offsets]:
    """A document's own tokens if it has them, and otherwise its words."""
    return tokens or split_words(text)
