"""How wide text is.

An SVG is set in its viewer's fonts, so widths are Arial's, or estimates for other scripts, and each piece of text is
told to fit its width. The same graph therefore has the same picture on every machine.
"""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import regex

FAMILY = "Arial, Helvetica, 'Liberation Sans', sans-serif"
RIGHT_TO_LEFT_MARK = "\u200f"


def _by_character(widths: dict[int, str]) -> dict[str, int]:
    return {character: width for width, characters in widths.items() for character in characters}


# Thousandths of an em. Any other letter or digit is as wide as `_USUAL`.
_USUAL = 556
_REGULAR = _by_character(
    {191: "'", 222: "ijl‘’", 260: "|", 278: " !,./:;I[\\]ft·", 333: '()-`r“”{}"', 389: "*°", 469: "^", 500: "Jcksvxyz"}
    | {584: "+<=>~×", 611: "FTZ", 667: "&ABEKPSVXY", 722: "CDHNRUw", 778: "GOQ", 833: "Mm", 889: "%", 944: "W"}
    | {1000: "—…→@", 310: "ابتثلنيئأإآ", 480: "درزذوةه", 650: "جحخ", 880: "سشصضطظ"}
)
_BOLD = _REGULAR | _by_character(
    {278: "ijl‘’'", 333: "!:;[]ft", 389: "r{}", 500: '“”"', 556: "Jcksvxy", 611: "?Lbdghnopqu", 722: "&ABK"}
    | {778: "w", 889: "m", 370: "ابتثلنيئأإآ", 560: "درزذوةه", 700: "جحخعغفقكم", 980: "سشصضطظ"}
)
_ARABIC_TAIL = regex.compile(r"[بتثسشصضفقكلنيىئ](?!\p{M}*\p{L})")  # These grow at the end of a word.
_EMOJI = regex.compile(r"\p{Emoji_Presentation}|.\ufe0f")
_GRAPHEME = regex.compile(r"\X")
_UNPRINTABLE = regex.compile(r"(\s)|[\p{Cc}\p{Cs}\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Font:
    size: float
    bold: bool = False

    def width(self, text: str) -> float:
        return _thousandths(text, self.bold) * self.size / 1000


def printable(text: str) -> str:
    """The text with what XML or DOT cannot hold replaced, character for character so that offsets stand."""
    return text if text.isprintable() else _UNPRINTABLE.sub(lambda found: " " if found[1] else "\ufffd", text)


@lru_cache(maxsize=1 << 14)
def _thousandths(text: str, bold: bool) -> int:
    known = _BOLD if bold else _REGULAR
    if text.isascii():
        return sum([known.get(character, _USUAL) for character in text])
    width = 450 * len(_ARABIC_TAIL.findall(text))
    for grapheme in _GRAPHEME.findall(text):
        width += 1250 if _EMOJI.match(grapheme) else sum(_estimate(character, known) for character in grapheme)
    return width


def _estimate(character: str, known: dict[str, int]) -> int:
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF" or category == "So":
        return 1000
    unaccented = unicodedata.normalize("NFD", character)[0]
    return known.get(character) or known.get(unaccented) or {"Lu": 700, "Mc": 300}.get(category, _USUAL)
