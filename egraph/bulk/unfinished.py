"""The folder that holds a run's work until all of it is done."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from egraph.bulk.digests import Done
from egraph.errors import EgraphError
from egraph.files import atomic_text

_START_AGAIN = "add --overwrite to start again"


class Unfinished:
    """`OUTPUT.unfinished`. Its whole lines are the only record of progress, so no stop can leave two that disagree."""

    def __init__(self, output: Path) -> None:
        self.output = output
        self.folder = output.with_name(f"{output.name}.unfinished")
        self.documents, self.rejects = self.folder / "documents.part", self.folder / "rejects.part"
        self._identity = self.folder / "run"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other runs out, and afterwards removes the folder unless it holds work."""
        lock = FileLock(self.folder / "lock", blocking=False)
        if self.folder.exists() and not self._is_ours():
            raise EgraphError(f"{self.folder} is in the way, and is not egraph's; move it or name another output")
        try:
            lock.acquire()
        except Timeout:
            raise EgraphError(f"another run is writing {self.output}; wait for it or name another output") from None
        try:
            yield
        finally:
            if not self.has_work():
                shutil.rmtree(self.folder, ignore_errors=True)
            lock.release()

    def has_work(self) -> bool:
        return self.documents.exists() and self.documents.stat().st_size > 0

    def begin(self, identity: dict[str, Any]) -> Done:
        self.documents.unlink(missing_ok=True)
        with atomic_text(self._identity) as stream:
            json.dump(identity, stream, indent=1)
            stream.flush()
            os.fsync(stream.fileno())
        return Done()

    def resume(self, identity: dict[str, Any]) -> Done:
        try:
            before = dict(json.loads(self._identity.read_bytes()))
        except (FileNotFoundError, TypeError, ValueError):
            raise EgraphError(f"cannot resume: {self._identity} is missing or damaged; {_START_AGAIN}") from None
        if changed := [name.replace("_", " ") for name, value in identity.items() if before.get(name) != value]:
            raise EgraphError(
                f"cannot resume {self.output}: the {' and the '.join(changed)} changed since the run began; "
                f"put that back, or {_START_AGAIN}"
            )
        return Done.of(self._cut_to_whole_lines())

    def append(self, lines: Iterable[str]) -> None:
        with self.documents.open("a", encoding="utf-8", newline="") as stream:
            stream.writelines(line + "\n" for line in lines)
            stream.flush()
            os.fsync(stream.fileno())

    def lines(self) -> Iterator[str]:
        with self.documents.open(encoding="utf-8", newline="\n") as stream:
            yield from (line[:-1] for line in stream)

    def _cut_to_whole_lines(self) -> Iterator[tuple[str, str]]:
        """Each kept document's id and text. A kill can tear the last line, and a power cut can garble several."""
        size = 0
        with self.documents.open("r+b") as file:
            for line in file:
                try:
                    record = json.loads(line[: line.index(b"\n")].decode())
                    yield record["id"], record["text"]
                except (ValueError, LookupError, TypeError):
                    break
                size += len(line)
            file.truncate(size)

    def _is_ours(self) -> bool:
        names = {"lock", self._identity.name, self.documents.name, self.rejects.name}
        return self.folder.is_dir() and all(path.name in names or path.name[0] == "." for path in self.folder.iterdir())
