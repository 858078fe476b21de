"""Parsing as one stage of a Ray Data pipeline."""

import json
from typing import Any

import pyarrow as pa
import ray
from ray.data.datasource import BlockBasedFileDatasink

from egraph.bulk import Parsing
from egraph.bulk.parquet import EVENTS
from egraph.distributed.workers import Pool, Worker, check_request
from egraph.errors import DataError, EgraphError
from egraph.files import StrPath
from egraph.formats import native


def parse_dataset(
    dataset: Any,
    parsing: Parsing | None = None,
    *,
    text_column: str = "text",
    workers: int | None = None,
    cores: int | None = None,
    batch_size: int = 1024,
) -> Any:
    """The `ray.data.Dataset` with an `events` column, in place of any it had. The other columns pass through.

    Columns named `tokens` and `sentences` are respected as in the native format, and a null text has null events.

    Args:
        parsing: the model and its settings; by default, the bundled model.
        workers: how many actors; by default one a GPU or, with no GPU, as many as leave one core for other stages.
        cores: for each actor.
        batch_size: the rows that an actor takes at a time.
    """
    parsing = parsing or Parsing()
    check_request(parsing.device, workers, cores)
    if not ray.is_initialized():
        raise EgraphError("Ray is not running; call ray.init(), or work inside `with egraph.distributed.local_ray():`")
    pool = Pool.fitting(parsing.device, workers, cores, spare_cores=1)
    return pool.map(dataset, AddEvents, parsing, batch_size, text_column=text_column)


def write_jsonl(dataset: Any, folder: StrPath) -> None:
    """Writes JSON Lines files that `egraph.read` reads. Ray's `write_json` would turn `event` indexes into floats."""
    dataset.write_datasink(_JsonLines(str(folder), file_format="jsonl"))


class _JsonLines(BlockBasedFileDatasink):
    def write_block_to_file(self, block: Any, file: Any) -> None:
        file.write("".join(json.dumps(row, default=str) + "\n" for row in block.to_arrow().to_pylist()).encode())


class AddEvents(Worker):
    def __init__(self, parsing: Parsing, cores: int, text_column: str) -> None:
        super().__init__(parsing, cores)
        self.text_column = text_column

    def __call__(self, batch: pa.Table) -> pa.Table:
        names = batch.column_names
        if self.text_column not in names:
            raise DataError(f"there is no column {self.text_column!r} among {names}; name one with text_column")
        used = [name for name in ("id", "tokens", "sentences") if name in names]
        if self.parsing.given_triggers:
            if "events" not in names:
                raise DataError("given_triggers needs a column named 'events'")
            used.append("events")
        rows = batch.select([self.text_column, *used]).rename_columns(["text", *used]).to_pylist()
        documents = (
            native.from_record(row | {"id": str(row.get("id", ""))}) for row in rows if row["text"] is not None
        )
        graphs = self.parsing.pipe(documents)
        events = [None if row["text"] is None else native.to_record(next(graphs))["events"] for row in rows]
        others = batch.select([name for name in names if name != "events"])
        return others.append_column("events", pa.array(events, EVENTS))
