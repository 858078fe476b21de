"""Telling from its content which format a stream, or one JSON record, is in."""

from collections.abc import Iterator
from functools import partial
from pathlib import PurePath
from types import ModuleType
from typing import Any

from egraph.formats import (
    doccano,
    dygie,
    fewfc,
    inline,
    labelstudio,
    m2e2,
    maven,
    mrp,
    native,
    oneie,
    paper,
    phee,
    plain,
    rams,
    wikievents,
)
from egraph.formats.fields import expect
from egraph.formats.json_records import json_records, looks_like_json
from egraph.formats.options import Options
from egraph.formats.source import Record, Source
from egraph.formats.tables import table_records
from egraph.graph import EventGraph

# Each has `recognises` and `from_record`. The first to recognise a record reads it, so the least demanding is last.
JSON_FORMATS: dict[str, ModuleType] = {
    "wikievents": wikievents,
    "oneie": oneie,
    "textee": oneie,
    "phee": phee,
    "m2e2": m2e2,
    "fewfc": fewfc,
    "maven": maven,
    "rams": rams,
    "dygie": dygie,
    "eventgraph": paper,
    "mrp": mrp,
    "doccano": doccano,
    "labelstudio": labelstudio,
    "jsonl": native,
}
JSON_SUFFIXES = (".jsonl", ".json", ".ndjson", ".jsonlines", ".mrp")
_TEXT_SUFFIXES = (".txt", ".text")
_TABLE_SUFFIXES = (".csv", ".tsv")
_SUFFIXES = {
    None: (*_TEXT_SUFFIXES, *_TABLE_SUFFIXES, ".events", *JSON_SUFFIXES),
    "text": _TEXT_SUFFIXES,
    "inline": (".events", *_TEXT_SUFFIXES),
    "csv": _TABLE_SUFFIXES,
    "tsv": _TABLE_SUFFIXES,
}


def suffix_of(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def may_hold(name: str, format: str | None) -> bool:
    """Whether a file of this name is one to read, when it is met in a folder."""
    return suffix_of(name) in _SUFFIXES.get(format, JSON_SUFFIXES)


def records_of(source: Source, format: str | None, options: Options) -> Iterator[Record]:
    layout = format or _layout(source, options)
    if layout == "text":
        return plain.text_records(source, options)
    if layout == "inline":
        return source.line_records(lambda line, id: EventGraph(*inline.parse_line(line), id=id))
    if layout in ("csv", "tsv"):
        return table_records(source, options)
    return json_records(source, partial(_from_json, format, options))


def _layout(source: Source, options: Options) -> str:
    suffix = suffix_of(source.name)
    if suffix == ".events":
        return "inline"
    if suffix in JSON_SUFFIXES or looks_like_json(source):
        return "jsonl"
    if suffix in _TABLE_SUFFIXES or (options.text_column and suffix not in _TEXT_SUFFIXES):
        return "csv"
    return "inline" if not options.lines and inline.looks_like_markup(source.head()) else "text"


def _from_json(format: str | None, options: Options, record: Any, default_id: str) -> EventGraph:
    expect(record, dict, "a record")
    if format is None:
        format = next((name for name, module in JSON_FORMATS.items() if module.recognises(record)), None)
    if format is None or (format == "jsonl" and (options.text_column or options.id_column)):
        return plain.from_columns(record, default_id, options)
    return JSON_FORMATS[format].from_record(record, default_id, options)
