"""An input file as text: decompressed, decoded, and cut into records of bounded size."""

import gzip
import io
import re
import sys
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from egraph.errors import DataError
from egraph.formats import limits
from egraph.graph import EventGraph

_CHUNK = 1 << 16
_HEAD_LINES = 100
# Bytes that fail to decode become these surrogates, so that one bad line can be named and skipped.
_UNDECODED = re.compile(r"[\udc80-\udcff]")
_ENCODING_ADVICE = "save the file as UTF-8, or name its encoding with --encoding"


class Record(NamedTuple):
    """One document's share of a file. `build` takes the id to use if the record has none, and may raise DataError."""

    path: str
    line: int | None
    raw: str
    build: Callable[[str], EventGraph]


def bad_record(error: DataError, path: str, line: int | None = None, raw: str = "") -> Record:
    def build(default_id: str) -> EventGraph:
        raise error

    return Record(path, line, raw, build)


class Source:
    """A text stream whose first lines can be looked at before they are read, even when it is a pipe."""

    def __init__(self, stream: TextIO, name: str) -> None:
        self.name = name
        self._stream = stream
        self._ahead: deque[str] = deque()

    def head(self) -> Iterator[str]:
        """The first lines that are not blank, stripped, a long one in several parts. Reads no further than asked."""
        for index in range(_HEAD_LINES):
            if index == len(self._ahead):
                self._ahead.append(self._stream.readline(_CHUNK))
            if not self._ahead[index]:
                return
            if line := self._ahead[index].lstrip("\ufeff").strip():
                yield line

    def read(self, size: int) -> str:
        """The next `size` characters or so; fewer only at the end."""
        ahead = "".join(self._ahead)
        self._ahead.clear()
        parts, missing = [ahead], size - len(ahead)
        while missing > 0 and (part := self._stream.read(min(missing, _CHUNK))):
            parts.append(part)
            missing -= len(part)
        return "".join(parts)

    def whole(self) -> str:
        text = self.read(limits.DOCUMENT_CHARACTERS + 1)
        if len(text) > limits.DOCUMENT_CHARACTERS:
            raise limits.document_too_long()
        check_decoded(text, self.name, 1)
        return text

    def lines(self) -> Iterator[tuple[int, str | None]]:
        """Numbered lines with their ends. One over the limit is None, and is passed over if reading goes on."""
        number = blanks = 0
        while part := self._part():
            number += 1
            blanks = blanks + 1 if part.isspace() else 0
            if blanks > limits.BLANK_LINES:
                raise DataError(
                    f"more than the limit of {limits.BLANK_LINES:,} blank lines in a row", self.name, number
                )
            parts, length = [part], len(part)
            while not part.endswith("\n") and length <= limits.RECORD_CHARACTERS and (part := self._part()):
                parts.append(part)
                length += len(part)
            if length <= limits.RECORD_CHARACTERS:
                yield number, "".join(parts).removeprefix("\ufeff")
                continue
            parts.clear()
            yield number, None
            while part and not part.endswith("\n"):
                part = self._part()

    def line_records(self, build: Callable[[str, str], EventGraph]) -> Iterator[Record]:
        """A record for each line that is not blank, built from the line and a default id."""
        for number, line in self.lines():
            if line is None:
                yield bad_record(limits.record_too_long(), self.name, number)
            elif line.strip():
                yield self.record(number, line.removesuffix("\n"), build)

    def record(self, line: int, raw: str, build: Callable[[str, str], EventGraph]) -> Record:
        def checked_build(default_id: str) -> EventGraph:
            check_decoded(raw, self.name, line)
            return build(raw, default_id)

        return Record(self.name, line, raw, checked_build)

    def _part(self) -> str:
        return self._ahead.popleft() if self._ahead else self._stream.readline(_CHUNK)


@contextmanager
def open_source(path: Path | None, encoding: str, newline: str | None = None) -> Iterator[Source]:
    """A file, or standard input for None, gzipped or not. Errors raised while it is open are given its name."""
    name = "standard input" if path is None else str(path)
    try:
        with ExitStack() as stack:
            binary: Any = sys.stdin.buffer if path is None else stack.enter_context(path.open("rb"))
            if not hasattr(binary, "peek"):
                binary = io.BufferedReader(binary)
                stack.callback(binary.detach)
            if binary.peek(2)[:2] == b"\x1f\x8b":
                binary = stack.enter_context(gzip.open(binary))
            stream = io.TextIOWrapper(binary, encoding, "surrogateescape", newline)
            stack.callback(stream.detach)  # Standard input stays open.
            yield Source(stream, name)
    except DataError as error:
        raise placed(error, name, None) from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DataError(f"the gzip data is damaged or cut short ({error})", name) from None
    except UnicodeError:
        raise DataError(f"the file is not {encoding}; {_ENCODING_ADVICE}", name) from None
    except OSError as error:
        raise DataError(error.strerror or str(error), name) from None


def beside(path: Path, stem: str, suffix: str) -> Path:
    """Another file of the document that `path` belongs to, whose suffix may be in capitals. It may not exist."""
    if path.name.lower().endswith(suffix):
        return path
    usual, capitals = path.with_name(stem + suffix), path.with_name(stem + suffix.upper())
    return capitals if capitals.exists() and not usual.exists() else usual


def check_decoded(text: str, path: str, first_line: int) -> None:
    if not text.isascii() and (found := _UNDECODED.search(text)):
        cause = f"byte 0x{ord(found[0]) - 0xDC00:02X} cannot be decoded; {_ENCODING_ADVICE}"
        raise DataError(cause, path, first_line + text.count("\n", 0, found.start()))


def placed(error: DataError, path: str, line: int | None) -> DataError:
    """The error with this place, unless it already knows its own."""
    return error if error.path is not None else DataError(error.cause, path, error.line or line)


@contextmanager
def errors_at(path: str, line: int) -> Iterator[None]:
    try:
        yield
    except DataError as error:
        raise placed(error, path, line) from None
