"""The inputs of a run, read as one stream of documents."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import fields
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from egraph.bulk.digests import Done, files_digest
from egraph.errors import DataError, EgraphError
from egraph.files import StrPath
from egraph.formats import read
from egraph.formats.options import Options

if TYPE_CHECKING:
    from egraph.graph import EventGraph

OnBad = Callable[[DataError, str], None]


class Corpus:
    """Files, folders, `-` (standard input) and then `texts`, in order. The other arguments are `egraph.read`'s.

    Parquet is read too, known by its extension. Among several inputs, a document with no id but its number,
    or with the id of one in an earlier input, is given its input's name as well: `march.txt:17`.
    """

    def __init__(
        self,
        *paths: StrPath,
        texts: Iterable[str] = (),
        format: str | None = None,
        skip_bad: bool = False,
        **options: Any,
    ) -> None:
        for path in paths:
            if path != "-" and not os.path.exists(path):  # noqa: PTH110  Path.exists raises on an overlong name.
                advice = "; to parse these words themselves, use --text" if " " in str(path) else ""
                raise DataError(f"no such file or folder{advice}", path)
        self.paths, self.texts = list(paths), list(texts)
        self.format, self.skip_bad, self.options = format, skip_bad, options

    def documents(self, done: Done, on_bad: OnBad | None = None) -> Iterator[EventGraph]:
        """The documents that follow `done`. `on_bad` hears of every skipped record, the earlier ones too."""
        documents = self._all(on_bad)
        if Done.of((each.id, each.text) for each in islice(documents, done.documents)) != done:
            raise EgraphError("cannot resume: the input does not begin with the documents already parsed")
        yield from documents

    def identity(self) -> dict[str, Any]:
        """All that decides which documents there are. Skipping bad records only lets more follow, so is no part."""
        options = Options(**self.options)
        chosen = {field.name: getattr(options, field.name) for field in fields(options) if field.init}
        return {
            "input": [*map(_content_digest, self.paths), Done.of(("", text) for text in self.texts).digest],
            "input format": self.format,
            **chosen | {"trigger_labels": sorted(options.trigger_labels)},
        }

    def includes(self, path: Path) -> bool:
        return any(path.resolve().is_relative_to(Path(each).resolve()) for each in self.paths if each != "-")

    def for_another_process(self) -> Corpus:
        """The same documents, whatever the working directory."""
        if pipe := next(filter(_is_pipe, self.paths), None):
            raise EgraphError(f"a worker cannot read {'standard input' if pipe == '-' else pipe}; save it to a file")
        paths = [Path(path).absolute() for path in self.paths]
        return Corpus(*paths, texts=self.texts, format=self.format, skip_bad=self.skip_bad, **self.options)

    def _all(self, on_bad: OnBad | None) -> Iterator[EventGraph]:
        from egraph.graph import EventGraph

        skipped = 0

        def reject(error: DataError, raw: str) -> None:
            nonlocal skipped
            skipped += 1
            if on_bad is not None:
                on_bad(error, raw)

        inputs = [(name, self._read(path, reject)) for name, path in zip(_names(self.paths), self.paths, strict=True)]
        if self.texts:
            inputs.append(("text", (EventGraph(text, id=str(number)) for number, text in enumerate(self.texts, 1))))
        if len(inputs) == 1:
            yield from inputs[0][1]
            return
        with closing(_Ids()) as ids:
            for owner, (name, documents) in enumerate(inputs):
                skipped = 0
                for number, document in enumerate(documents, 1):
                    id = f"{name}:{document.id}" if document.id == str(number + skipped) else document.id
                    while not ids.claim(id, owner):
                        id = f"{name}:{id}"
                    document.id = id
                    yield document

    def _read(self, path: StrPath, on_bad: OnBad) -> Iterator[EventGraph]:
        if self.format is None and (files := _parquet_files(Path(path))):
            from egraph.bulk.parquet import read_parquet

            folder = Path(path) if Path(path).is_dir() else None
            return read_parquet(files, folder, Options(**self.options), on_bad if self.skip_bad else None)
        return read(path, self.format, skip_bad=self.skip_bad, on_bad=on_bad, **self.options)


class _Ids:
    """Which input each id belongs to, in a temporary database so that memory does not grow with the corpus."""

    def __init__(self) -> None:
        import sqlite3

        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE ids (id BLOB PRIMARY KEY, owner INTEGER) WITHOUT ROWID")

    def claim(self, id: str, owner: int) -> bool:
        statement = "INSERT INTO ids VALUES (:id, :by) ON CONFLICT (id) DO UPDATE SET owner = :by WHERE owner = :by"
        values = {"id": id.encode(errors="surrogatepass"), "by": owner}
        return self._database.execute(statement, values).rowcount == 1

    def close(self) -> None:
        self._database.close()


def _names(paths: list[StrPath]) -> list[str]:
    """Each path from the deepest folder that holds them all."""
    whole = {path: Path(os.path.abspath(path)) for path in paths if path != "-"}  # noqa: PTH100  A link keeps its name.
    shared = os.path.commonpath([path.parent for path in whole.values()]) if whole else ""
    return ["stdin" if path == "-" else whole[path].relative_to(shared).as_posix() for path in paths]


def _is_pipe(path: StrPath) -> bool:
    return path == "-" or not (Path(path).is_file() or Path(path).is_dir())


def _files(path: Path) -> list[Path]:
    """The file itself, or those under the folder that are not hidden."""
    if not path.is_dir():
        return [path]
    visible = (each for each in path.rglob("*") if not any(part[0] == "." for part in each.relative_to(path).parts))
    return sorted(filter(Path.is_file, visible))


def _parquet_files(path: Path) -> list[Path]:
    from egraph.formats.recognising import may_hold

    files = _files(path)
    parquet = [each for each in files if each.suffix.lower() == ".parquet"]
    if parquet and (other := next((each for each in files if may_hold(each.name, None)), None)):
        raise DataError(f"the folder has both Parquet and other documents, such as {other.name}; name the files", path)
    return parquet


def _content_digest(path: StrPath) -> str | None:
    if _is_pipe(path):
        return None  # It can be read only once, so `Done` checks it as it is read.
    # Pictures are no input, and may be this run's own.
    readable = [each for each in _files(Path(path)) if each.suffix != ".svg" and os.access(each, os.R_OK)]
    return files_digest(readable, Path(path))
