"""Fitting text and labels into formats that have no way to escape them."""

import re

_SURROGATE = re.compile(r"[\ud800-\udfff]")
_LINE_BREAK = re.compile(r"[\r\n]")


def encodable(text: str) -> str:
    """UTF-8 has no lone surrogates. Each becomes one replacement character, so offsets hold."""
    return _SURROGATE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return _LINE_BREAK.sub(" ", encodable(text))


def one_word(label: str, reserved: str = "") -> str:
    return "".join("_" if each.isspace() or each in reserved else each for each in encodable(label)) or "_"
