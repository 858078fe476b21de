"""Writing files so that a failure leaves what was there untouched, and naming them safely."""

import gzip
import hashlib
import io
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from egraph.errors import EgraphError

StrPath = str | os.PathLike[str]

_UNSAFE_IN_NAME = re.compile(
    r'[\x00-\x1f\x7f/\\:*?"<>|%\ud800-\udfff]|^[-. ]|[. ]\Z|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|\Z)).', re.I
)
_LONGEST_NAME = 200  # Bytes. File systems allow 255, and a suffix follows.


@contextmanager
def atomic_path(path: StrPath) -> Iterator[Path]:
    """A path at which to make a file or folder, which takes the place of `path` only if the block succeeds."""
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.partial")
    try:
        yield partial
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        if partial.is_dir():
            shutil.rmtree(partial)
        else:
            partial.unlink(missing_ok=True)


@contextmanager
def atomic_text(path: StrPath) -> Iterator[TextIO]:
    """A UTF-8 stream to `path`, with line ends as written. `-` is standard output, and `.gz` is compressed."""
    if path in ("-", "/dev/stdout"):
        yield sys.stdout
        return
    path = Path(path)
    if path.is_dir():
        raise EgraphError(f"{path} is a folder; name a file to write")
    if path.exists() and not path.is_file():  # A pipe or /dev/null must be written to, not replaced.
        with path.open("w", encoding="utf-8", newline="") as stream:
            yield stream
        return
    with atomic_path(path) as partial, partial.open("xb") as file:
        binary = gzip.GzipFile("", "wb", 6, file, mtime=0) if path.suffix.lower() == ".gz" else file
        with io.TextIOWrapper(binary, encoding="utf-8", newline="") as stream:
            yield stream


def file_name(id: str) -> str:
    """A document's id as one harmless file name. `urllib.parse.unquote` undoes it, unless the id was very long."""
    name = _UNSAFE_IN_NAME.sub(lambda unsafe: _percent_encoded(unsafe[0]), id) or "_"
    encoded = name.encode()
    if len(encoded) <= _LONGEST_NAME:
        return name
    return f"{encoded[: _LONGEST_NAME - 17].decode(errors='ignore')}-{hashlib.sha256(encoded).hexdigest()[:16]}"


def _percent_encoded(character: str) -> str:
    return "".join(f"%{byte:02X}" for byte in character.encode(errors="surrogatepass"))
