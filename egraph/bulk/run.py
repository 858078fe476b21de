"""One run over a corpus, from its checks to its finished output."""

from __future__ import annotations

import json
import logging
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from egraph import __version__
from egraph.bulk.corpus import Corpus
from egraph.bulk.digests import Done
from egraph.bulk.output import check_writable, graph_of, is_native, write_lines
from egraph.bulk.parsing import Parsing
from egraph.errors import DataError, EgraphError
from egraph.files import StrPath

if TYPE_CHECKING:
    from egraph.bulk.unfinished import Unfinished
    from egraph.graph import EventGraph

log = logging.getLogger(__name__)


@dataclass
class Totals:
    """The `documents` written, how many of them were `resumed` from an earlier run, and the records `rejected`."""

    documents: int = 0
    resumed: int = 0
    rejected: int = 0


def parse_corpus(
    corpus: Corpus | StrPath,
    output: StrPath,
    parsing: Parsing | None = None,
    *,
    format: str | None = None,
    resume: bool = False,
    overwrite: bool = False,
    on_graph: Callable[[EventGraph], object] | None = None,
    progress: bool = True,
) -> Totals:
    """Parses every document, in order, to `output`, which appears only when it is complete.

    Until then the work is in `OUTPUT.unfinished`. Records that the corpus skips go to `OUTPUT.rejects`. Standard
    output (`-`) and pipes are written as the run goes, and have neither.

    Args:
        parsing: the model and its settings; by default, the bundled model.
        format: as for `egraph.write`, or "parquet".
        resume: continue the unfinished run, if there is one.
        overwrite: discard the unfinished run, if there is one.
        on_graph: called with every graph of the output in order, those of the resumed run too.
        progress: show the count and the rate on standard error.
    """
    corpus = corpus if isinstance(corpus, Corpus) else Corpus(corpus)
    run = _Run(corpus, parsing or Parsing(), format and format.lower(), on_graph, progress, Totals())
    path = Path(output)
    if resume and overwrite:
        raise EgraphError("choose either --resume or --overwrite")
    if output == "-" or (path.exists() and not path.is_file() and not path.is_dir()):
        if resume:
            raise EgraphError("--resume needs a file to write; name one with -o")
        run.to_stream(output)
    else:
        run.to_file(path, resume, overwrite)
    return run.totals


@dataclass
class _Run:
    corpus: Corpus
    parsing: Parsing
    format: str | None
    on_graph: Callable[[EventGraph], object] | None
    progress: bool
    totals: Totals

    def to_stream(self, output: StrPath) -> None:
        def count(error: DataError, raw: str) -> None:
            self.totals.rejected += 1

        with closing(self.parsing.lines(self.corpus, Done(), count)) as lines:
            write_lines(self._watched(lines), output, self.format)

    def to_file(self, output: Path, resume: bool, overwrite: bool) -> None:
        from egraph.bulk.unfinished import Unfinished

        work = Unfinished(output.resolve())
        rejects = work.output.with_name(f"{work.output.name}.rejects")
        for path in (output, rejects, work.documents):
            if self.corpus.includes(path):
                raise EgraphError(f"{path} is an input, or in an input folder; write elsewhere, so nothing is lost")
        check_writable(output, self.format)
        with work.locked():
            if work.has_work() and not (resume or overwrite):
                raise EgraphError(
                    f"{work.folder} holds an unfinished run; add --resume to finish it, or --overwrite to start again"
                )
            identity = {"version of egraph": __version__} | self.parsing.identity() | self.corpus.identity()
            done = work.resume(identity) if resume and work.has_work() else work.begin(identity)
            if resume:
                log.info("Resuming after %s", _counted(done.documents, "document"))
            try:
                self._parse(work, done)
                self._publish(work, output, rejects)
            except BaseException:
                if work.has_work():
                    log.warning("The work so far is kept in %s; add --resume to continue it", work.folder)
                raise
        log.info("Wrote %s to %s", _counted(self.totals.documents, "document"), output)
        if self.totals.rejected:
            log.warning("Wrote %s to %s", _counted(self.totals.rejected, "bad record"), rejects)

    def _parse(self, work: Unfinished, done: Done) -> None:
        self.totals.documents = self.totals.resumed = done.documents
        if self.on_graph is not None and done.documents:
            for line in work.lines():
                self.on_graph(graph_of(line))
        # A resumed run reads the input from its start and meets every bad record again, so the list starts afresh.
        with work.rejects.open("w", encoding="utf-8", newline="") as rejects:

            def reject(error: DataError, raw: str) -> None:
                self.totals.rejected += 1
                record = {"file": str(error.path), "line": error.line, "cause": error.cause, "record": raw}
                rejects.write(json.dumps(record) + "\n")

            with closing(self.parsing.lines(self.corpus, done, reject)) as lines:
                work.append(self._watched(lines))

    def _publish(self, work: Unfinished, output: Path, rejects: Path) -> None:
        if self.totals.rejected:
            work.rejects.replace(rejects)
        else:
            rejects.unlink(missing_ok=True)  # An earlier run's would pass for this one's.
        if is_native(output, self.format):
            if output.exists():
                shutil.copymode(output, work.documents)
            work.documents.replace(work.output)
        else:
            write_lines(work.lines(), output, self.format)
            work.documents.unlink()

    def _watched(self, lines: Iterable[str]) -> Iterator[str]:
        from tqdm import tqdm

        pause = 0.5 if sys.stderr.isatty() else 60  # A log file needs only a sign of life.
        with tqdm(
            initial=self.totals.resumed,
            unit=" documents",
            smoothing=0,  # Documents come in bursts, so only the overall rate is steady.
            mininterval=pause,
            maxinterval=10 * pause,
            delay=2 * pause,
            disable=not self.progress,
        ) as bar:
            for line in lines:
                if self.on_graph is not None:
                    self.on_graph(graph_of(line))
                yield line
                self.totals.documents += 1
                bar.update()


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
