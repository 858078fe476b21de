"""JSON records, whether a line each, the items of an array, or indented objects one after another."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from egraph.errors import DataError
from egraph.formats import limits
from egraph.formats.source import Record, Source
from egraph.graph import EventGraph

Convert = Callable[[Any, str], EventGraph]

_OPENING = re.compile(r'(?:\[\s*)?\{\s*(?:"(?:[^"\\]|\\.)*+"\s*:|\Z)|\[\s*\]?\Z')
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
_SURROGATE_OR_LINE_BREAK = re.compile(r"[\x85\u2028\u2029\ud800-\udfff]")
_DECODER = json.JSONDecoder()
_FIRST_READ = 1 << 16


def looks_like_json(source: Source) -> bool:
    return bool(_OPENING.match(next(source.head(), "")))


def json_records(source: Source, convert: Convert) -> Iterator[Record]:
    first = next(source.head(), "")
    if first == "{" or (first.startswith("[") and _OPENING.match(first)):
        return (source.record(line, raw, partial(_converted, convert, value)) for line, raw, value in _values(source))
    return source.line_records(lambda line, default_id: _converted(convert, _loads(line), line, default_id))


def json_line(record: Any) -> str:
    """One line of readable JSON, escaping what UTF-8 cannot carry and what some readers break lines at."""
    try:
        line = json.dumps(record, ensure_ascii=False)
    except (TypeError, ValueError) as error:
        raise DataError(f"a value cannot be written as JSON: {error}") from None
    return line if line.isascii() else _SURROGATE_OR_LINE_BREAK.sub(lambda found: f"\\u{ord(found[0]):04x}", line)


def _converted(convert: Convert, value: Any, raw: str, default_id: str) -> EventGraph:
    limits.check_depth(value, raw)
    return convert(value, default_id)


def _loads(line: str) -> Any:
    try:
        return _DECODER.decode(line)
    except (ValueError, RecursionError) as error:
        raise _explained(error) from None


def _explained(error: Exception, with_column: bool = True) -> DataError:
    if isinstance(error, RecursionError):
        return limits.too_deep()
    if not isinstance(error, json.JSONDecodeError):
        return DataError("not valid JSON: a number has too many digits")
    column = f" at column {error.colno}" if with_column else ""
    return DataError(f"not valid JSON: {error.msg.removesuffix(' at')}{column}")


def _values(source: Source) -> Iterator[tuple[int, str, Any]]:
    """The line, text and value of each record, holding little more than one in memory."""
    buffer, position, line, in_array, ended = "", 0, 1, False, False
    while True:
        gap = _BETWEEN_VALUES.match(buffer, position)
        start = gap.end() if gap else position
        if buffer.startswith("]" if in_array else "[", start):
            in_array, end = not in_array, start + 1
        elif ended and start == len(buffer):
            if in_array:
                raise DataError("the JSON array is never closed; the file may be cut short", source.name, line)
            return
        else:
            try:
                value, end = _DECODER.raw_decode(buffer, start)
            except (ValueError, RecursionError) as error:
                cut_short = isinstance(error, json.JSONDecodeError) and not ended
                if not cut_short or len(buffer) - position > limits.RECORD_CHARACTERS:
                    line += buffer.count("\n", position, getattr(error, "pos", start))
                    raise _unreadable(error, cut_short, buffer, source.name, line) from None
                # Doubling what is held keeps the retries linear in all.
                held = len(buffer) - position
                more = source.read(min(max(held, _FIRST_READ), limits.RECORD_CHARACTERS + 1 - held))
                buffer, position, ended = buffer[position:] + more, 0, not more
                continue
            yield line + buffer.count("\n", position, start), buffer[start:end], value
        line += buffer.count("\n", position, end)
        position = end


def _unreadable(error: Exception, over_limit: bool, buffer: str, path: str, line: int) -> DataError:
    """A record fills the buffer either because it is that long, or because a mistake early in it was never resolved."""
    at_end = isinstance(error, json.JSONDecodeError) and (
        error.msg.startswith("Unterminated") or len(buffer) - error.pos < 10
    )
    cause = limits.record_too_long() if over_limit and at_end else _explained(error, with_column=False)
    return DataError(cause.cause, path, line)
