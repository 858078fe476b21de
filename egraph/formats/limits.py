"""Bounds on input, far above real use, which keep a damaged or hostile file from exhausting memory or time."""

from typing import Any

from egraph.errors import DataError

DOCUMENT_CHARACTERS = 20_000_000
RECORD_CHARACTERS = 128_000_000
SPAN_CHARACTERS = 500_000_000
DEPTH = 100
BLANK_LINES = 1_000_000
ROW_LINES = 2_000_000


def document_too_long() -> DataError:
    return DataError(
        f"the document is longer than the limit of {DOCUMENT_CHARACTERS:,} characters; split it, or use --lines "
        "if it holds a document a line"
    )


def record_too_long() -> DataError:
    return DataError(f"the record is longer than the limit of {RECORD_CHARACTERS:,} characters")


def too_deep() -> DataError:
    return DataError(f"the record is nested deeper than the limit of {DEPTH} levels")


def check_depth(value: Any, written: str) -> None:
    if written.count("[") + written.count("{") <= DEPTH:
        return
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(DEPTH):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if type(inner) in (dict, list)
        ]
        if not level:
            return
    raise too_deep()
