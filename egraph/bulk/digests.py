"""Digests, by which a resumed run knows that its input and model are those it began with."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class Done(NamedTuple):
    """The first documents of a corpus, which are already parsed."""

    documents: int = 0
    digest: str = hashlib.sha256().hexdigest()

    @classmethod
    def of(cls, ids_and_texts: Iterable[tuple[str, str]]) -> "Done":
        count, digest = 0, hashlib.sha256()
        for id, text in ids_and_texts:
            count += 1
            digest.update(f"{len(id)} {len(text)} {id}{text}".encode(errors="surrogatepass"))
        return cls(count, digest.hexdigest())


def files_digest(files: Iterable[Path], folder: Path) -> str:
    """Of the files' names within `folder` and of their content. Times do not count, so a copy is the same."""
    digest = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            digest.update(bytes(path.relative_to(folder)) + b"\0" + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
