"""Parquet: a row a document, with the native format's fields as typed columns."""

import json
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from egraph.bulk.corpus import OnBad
from egraph.errors import DataError, EgraphError
from egraph.files import StrPath, atomic_path
from egraph.formats import limits, native, plain
from egraph.formats.fields import Json
from egraph.formats.options import Options
from egraph.formats.spelling import encodable
from egraph.graph import EventGraph

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ImportError:
    raise EgraphError("Parquet needs pyarrow; run: pip install pyarrow") from None

log = logging.getLogger(__name__)

_OFFSETS = pa.list_(pa.int64())
_SPAN = [
    ("start", pa.int64()),
    ("end", pa.int64()),
    ("text", pa.string()),
    ("pieces", pa.list_(_OFFSETS)),
    ("label", pa.string()),
    ("head", _OFFSETS),
]
_ARGUMENT = pa.struct([("role", pa.string()), *_SPAN, ("event", pa.int64()), ("score", pa.float64())])
EVENTS = pa.list_(
    pa.struct(
        [
            ("type", pa.string()),
            ("score", pa.float64()),
            ("trigger", pa.struct(_SPAN)),
            ("arguments", pa.list_(_ARGUMENT)),
        ]
    )
)
_SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "text": pa.string(),
        "events": EVENTS,
        "tokens": pa.list_(_OFFSETS),
        "sentences": pa.list_(_OFFSETS),
        "meta": pa.string(),  # As JSON, because its fields differ from one document to the next.
    }
)
_GROUP_CHARACTERS = 4_000_000
_ROWS_A_READ = 256


def read_parquet(
    files: Iterable[Path], folder: Path | None, options: Options, on_bad: OnBad | None
) -> Iterator[EventGraph]:
    """A bad row is passed to `on_bad`, or raised if there is none. Its number stands for its line."""
    for path in files:
        prefix = "" if folder is None else f"{path.relative_to(folder).as_posix()}:"
        number = skipped = 0
        for number, row in enumerate(_rows(path), 1):
            raw = json.dumps(row, default=str)  # Dates, decimals and the like become text, which JSON can hold.
            try:
                yield _graph(json.loads(raw), f"{prefix}{number}", options)
            except DataError as unplaced:
                error = DataError(unplaced.cause, str(path), number)
                if on_bad is None:
                    raise error from None
                skipped += 1
                on_bad(error, raw)
        if skipped:
            log.warning("%s: skipped %d bad of %d rows", path, skipped, number)


def write_parquet(lines: Iterable[str], output: StrPath) -> None:
    path = Path(output)
    if output == "-" or (path.exists() and not path.is_file()):
        raise EgraphError("Parquet is written to a file; name one with -o")
    with atomic_path(path) as partial, pq.ParquetWriter(partial, _SCHEMA) as writer:
        for group in in_groups(lines, _GROUP_CHARACTERS):
            writer.write_table(pa.Table.from_pylist([_row(line) for line in group], _SCHEMA))


def in_groups(lines: Iterable[str], characters: int) -> Iterator[list[str]]:
    group, size = [], 0
    for line in lines:
        group.append(line)
        size += len(line)
        if size >= characters:
            yield group
            group, size = [], 0
    if group:
        yield group


def _rows(path: Path) -> Iterator[Json]:
    try:
        with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            for batch in file.iter_batches(_ROWS_A_READ):
                yield from batch.to_pylist()
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise DataError(f"not readable as Parquet ({str(error).strip()})", str(path)) from None


def _graph(row: Json, default_id: str, options: Options) -> EventGraph:
    if options.text_column or options.id_column or "text" not in row:
        graph = plain.from_columns(row, default_id, options)
    else:
        graph = native.from_record(row | {"meta": _meta(row.get("meta"))}, default_id)
    if len(graph.text) > limits.DOCUMENT_CHARACTERS:
        raise limits.document_too_long()
    return graph


def _meta(cell: Any) -> Json | None:
    try:
        meta = json.loads(cell) if isinstance(cell, str) else cell
    except (ValueError, RecursionError):
        meta = cell
    return meta if cell is None or isinstance(meta, dict) else {"meta": cell}


def _row(line: str) -> Json:
    row = json.loads(line)
    if "meta" in row:
        row["meta"] = json.dumps(row["meta"])
    # A lone surrogate, which the line has as an escape, is not valid in Parquet's UTF-8.
    return json.loads(encodable(json.dumps(row, ensure_ascii=False))) if "\\ud" in line else row
