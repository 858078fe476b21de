"""Text to parse: a file as one document, a document a line, or a chosen field of a JSON record."""

from collections.abc import Iterator

from egraph.errors import DataError
from egraph.formats.fields import Json, expect, key, other_fields, shown
from egraph.formats.options import Options
from egraph.formats.source import Record, Source
from egraph.graph import EventGraph


def text_records(source: Source, options: Options) -> Iterator[Record]:
    if options.lines:
        yield from source.line_records(lambda line, id: EventGraph(line, id=id))
        return
    text = source.whole().removeprefix("\ufeff")
    if "\0" in text:
        raise DataError("this is not a text file, or not UTF-8; if it is text, name its encoding with --encoding")
    yield Record(source.name, None, text, lambda id: EventGraph(text, id=id))


def from_columns(record: Json, default_id: str, options: Options) -> EventGraph:
    """A document from the fields of a table's row or a JSON object. Those not its text or id go into `meta`."""
    text_name = _column(record, options.text_column or "text", "--text-column")
    id_name = _column(record, options.id_column, "--id-column") if options.id_column else find_column(record, "id")
    return EventGraph(
        expect(record[text_name], str, repr(text_name)),
        id=key(record, id_name, default=default_id) if id_name else default_id,
        meta=other_fields(record, {text_name, id_name or text_name}),
    )


def find_column(names: Json | list[str], wanted: str) -> str | None:
    """The name as it is written, whatever its letter case."""
    if wanted in names:
        return wanted
    return next((name for name in names if name.strip().casefold() == wanted.strip().casefold()), None)


def missing_column(names: Json | list[str], wanted: str, option: str) -> DataError:
    return DataError(f"there is no {wanted!r} among the columns or fields {shown(list(names))}; name one with {option}")


def _column(record: Json, wanted: str, option: str) -> str:
    name = find_column(record, wanted)
    if name is None:
        raise missing_column(record, wanted, option)
    return name
