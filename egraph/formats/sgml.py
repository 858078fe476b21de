"""The source documents of ACE 2005: SGML whose offsets count the text with its tags removed."""

import re
from bisect import bisect_left

from egraph.events import Offsets
from egraph.text.sentences import split_sentences

# A tag may run over many lines: Usenet posts keep the message they quote in an attribute.
_TAG = re.compile(r"<(?P<closing>/?)(?P<name>\w*+)[^>]*+(?:>|\Z)")
_ESCAPE = re.compile(r"&(amp|lt|gt|quot|apos);")
_CHARACTERS = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
_NOT_PROSE = frozenset({"DOCID", "DOCTYPE", "DATETIME", "ENDTIME", "SPEAKER", "POSTER", "POSTDATE"})


class SgmlDocument:
    """The text without tags and with escapes decoded, and its sentences, which owe nothing to the annotation."""

    def __init__(self, sgml: str) -> None:
        parts, prose, position, length, is_prose = [], [], 0, 0, True
        for tag in (*_TAG.finditer(sgml), None):
            part = sgml[position : tag.start() if tag else None]
            parts.append(part)
            if is_prose:
                prose.append((length, length + len(part)))
            length += len(part)
            if tag:
                position, is_prose = tag.end(), bool(tag["closing"]) or tag["name"].upper() not in _NOT_PROSE
        escaped = "".join(parts)
        self._dropped = [
            index for found in _ESCAPE.finditer(escaped) for index in range(found.start() + 1, found.end())
        ]
        self.text = unescape(escaped)
        self.sentences = [sentence for start, end in prose for sentence in self._split(*self.offsets(start, end))]

    def offsets(self, start: int, end: int) -> Offsets:
        """From ACE's offsets, in which `&amp;` is five characters, to those of `text`."""
        return start - bisect_left(self._dropped, start), end - bisect_left(self._dropped, end)

    def _split(self, start: int, end: int) -> list[Offsets]:
        return [(start + first, start + last) for first, last in split_sentences(self.text[start:end])]


def unescape(text: str) -> str:
    return _ESCAPE.sub(lambda found: _CHARACTERS[found[1]], text)
