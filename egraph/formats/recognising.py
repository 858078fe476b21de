"""Telling from its content which format a stream, or one JSON record, is in."""

from collections.abc import Iterator
from functools import partial
from pathlib import PurePath
from types import ModuleType
from typing import Any

from egraph.formats import fewfc, inline, m2e2, native, oneie, phee, plain
from egraph.formats.fields import expect
from egraph.formats.json_records import json_records, looks_like_json
from egraph.formats.options import Options
from egraph.formats.source import Record, Source
from egraph.graph import EventGraph

# Each has `recognises` and `from_record`. The first to recognise a record reads it, so the least demanding is last.
JSON_FORMATS: dict[str, ModuleType] = {
    "oneie": oneie,
    "textee": oneie,
    "phee": phee,
    "m2e2": m2e2,
    "fewfc": fewfc,
    "jsonl": native,
}
JSON_SUFFIXES = (".jsonl", ".json", ".ndjson", ".jsonlines", ".mrp")
SUFFIXES = (".txt", ".text", ".csv", ".tsv", ".events", *JSON_SUFFIXES)


def suffix_of(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def records_of(source: Source, format: str | None, options: Options) -> Iterator[Record]:
    suffix = suffix_of(source.name)
    if format in JSON_FORMATS or (format is None and (suffix in JSON_SUFFIXES or looks_like_json(source))):
        return json_records(source, partial(_from_json, format, options))
    if format == "inline" or (format is None and suffix == ".events"):
        return source.line_records(lambda line, id: EventGraph(*inline.parse_line(line), id=id))
    return plain.text_records(source, options)


def _from_json(format: str | None, options: Options, record: Any, default_id: str) -> EventGraph:
    expect(record, dict, "a record")
    if format in (None, "jsonl") and (options.text_column or options.id_column):
        return plain.from_columns(record, default_id, options)
    if format is not None:
        return JSON_FORMATS[format].from_record(record, default_id, options)
    for module in JSON_FORMATS.values():
        if module.recognises(record):
            return module.from_record(record, default_id, options)
    return plain.from_columns(record, default_id, options)
