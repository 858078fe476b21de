"""A corpus run whose parsing is done on Ray.

One task reads the corpus on this node, the workers parse it, and the lines come back in order. Each row of the
dataset is one string: a document or, marked by its first character, a skipped record or the error that ends the run.
Errors travel as rows so that the documents before them arrive first.
"""

import json
import logging
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import ray
import ray.data

from egraph.bulk import Corpus, Parsing
from egraph.bulk.corpus import OnBad
from egraph.bulk.digests import Done
from egraph.bulk.output import graph_of
from egraph.bulk.parquet import in_groups
from egraph.distributed.instance import connected
from egraph.distributed.workers import Pool, Worker, check_request
from egraph.errors import DataError, EgraphError
from egraph.formats.native import dumps

log = logging.getLogger(__name__)

_DOCUMENT, _SKIPPED, _ERROR = "{", "?", "!"
# A block is what a worker takes at a time: enough for full batches, and little to repeat if the worker dies.
_BLOCK_BYTES = {"cpu": 1 << 18, "gpu": 1 << 21}
_BLOCKS_A_WORKER = 64


@dataclass(frozen=True, kw_only=True)
class RayParsing(Parsing):
    """`Parsing` for `parse_corpus`, done by Ray workers.

    Args:
        address: of a running cluster, or "auto". By default, this process's Ray, `RAY_ADDRESS`, or a `local_ray`.
        workers: by default one a GPU or, with no GPU, one a core as far as memory allows.
        cores: for each worker.
    """

    address: str | None = None
    workers: int | None = None
    cores: int | None = None

    def __post_init__(self) -> None:
        check_request(self.device, self.workers, self.cores)

    def lines(self, corpus: Corpus, done: Done, on_bad: OnBad | None = None) -> Generator[str, None, None]:
        corpus, skipped = corpus.for_another_process(), 0
        with connected(self.address):
            for row in self._rows(corpus, done):
                if row[0] == _DOCUMENT:
                    yield row
                    continue
                cause, path, line, raw = json.loads(row[1:])
                error = DataError(cause, path, line)
                if row[0] == _ERROR:
                    raise error
                skipped += 1
                if on_bad is not None:
                    on_bad(error, raw)
        if skipped:
            log.warning("Bad records skipped: %d", skipped)

    def _chosen_precision(self) -> str:
        return self.precision  # Each worker makes its own choice.

    def _rows(self, corpus: Corpus, done: Done) -> Iterator[str]:
        pool = Pool.fitting(self.device, self.workers, self.cores, spare_cores=0)
        block_bytes = _BLOCK_BYTES["gpu" if pool.gpus else "cpu"]
        start = ray.data.from_items([0])
        context = start.context
        context.target_max_block_size = block_bytes
        context.execution_options.preserve_order = True
        # Left alone, the reader would fill Ray's whole object store with documents that wait.
        context.execution_options.resource_limits = ray.data.ExecutionResources.for_limits(
            object_store_memory=block_bytes * _BLOCKS_A_WORKER * (pool.workers + 1)
        )
        context.enable_progress_bars = context.print_on_execution_start = False
        documents = start.map_batches(
            _read,
            fn_args=(corpus, done, block_bytes),
            batch_size=None,
            num_cpus=0,
            label_selector={"ray.io/node-id": ray.get_runtime_context().get_node_id()},
        )
        parsed = pool.map(documents, ParseRows, self, batch_size=None)
        ray_log = logging.getLogger("ray.data")
        level = ray_log.level
        ray_log.setLevel(logging.ERROR)
        try:
            for batch in parsed.iter_batches(batch_size=None, batch_format="pyarrow"):
                yield from batch["row"].to_pylist()
        finally:
            ray_log.setLevel(level)


class ParseRows(Worker):
    def __call__(self, batch: pa.Table) -> pa.Table:
        rows, parsed = batch["row"].to_pylist(), []
        try:
            graphs = self.parsing.pipe(graph_of(row) for row in rows if row[0] == _DOCUMENT)
            for row in rows:
                parsed.append(dumps(next(graphs)) if row[0] == _DOCUMENT else row)
        except EgraphError as error:
            parsed.append(_problem(_ERROR, error))
        return _table(parsed)


def _read(start: Any, corpus: Corpus, done: Done, block_bytes: int) -> Iterator[pa.Table]:
    def rows() -> Iterator[str]:
        problems: list[str] = []
        try:
            for document in corpus.documents(done, lambda error, raw: problems.append(_problem(_SKIPPED, error, raw))):
                yield from problems
                problems.clear()
                yield dumps(document)
        except (EgraphError, OSError) as error:
            problems.append(_problem(_ERROR, error))
        yield from problems

    for group in in_groups(rows(), block_bytes):
        yield _table(group)


def _problem(mark: str, error: Exception, raw: str = "") -> str:
    if isinstance(error, DataError):
        return mark + json.dumps([error.cause, error.path and str(error.path), error.line, raw])
    return mark + json.dumps([str(error), None, None, raw])


def _table(rows: list[str]) -> pa.Table:
    return pa.table({"row": pa.array(rows, pa.string())})
