"""Text to parse from CSV or TSV, a document a row."""

import csv
import logging
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice, zip_longest

from egraph.errors import DataError
from egraph.formats import limits
from egraph.formats.options import Options
from egraph.formats.plain import find_column, from_columns, missing_column
from egraph.formats.source import Record, Source, bad_record, check_decoded, placed
from egraph.graph import EventGraph

log = logging.getLogger(__name__)

Lines = Iterator[tuple[int, str | None]]

# The first stands for none at all: with one column, a comma can only be part of the text.
_SEPARATORS = "\x1f\t,;|"
_TITLE_LINES = 10


def table_records(source: Source, options: Options) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_CHARACTERS))
    lines = source.lines()
    header = _find_header(lines, source.name, options.text_column or "text")
    if header is None:
        return
    header_line, separator = header
    names = None
    for number, raw, cells in _rows(chain([header_line], lines), separator, options):
        if isinstance(cells, DataError):
            if names is None:
                raise placed(cells, source.name, number)
            yield bad_record(cells, source.name, number, raw)
        elif names is None:
            names = _names(cells, source.name, number)
        elif any(cell.strip() for cell in cells):
            yield source.record(number, raw, partial(_document, names, cells, options))


def _find_header(lines: Lines, path: str, text_column: str) -> tuple[tuple[int, str], str] | None:
    """The first line that some separator divides into cells of which one names the text column, and that separator."""
    error = None
    for number, line in islice(((n, line) for n, line in lines if line is None or line.strip()), _TITLE_LINES):
        if line is None:
            raise placed(limits.record_too_long(), path, number)
        check_decoded(line, path, number)
        divided = {each: next(csv.reader([line], delimiter=each, skipinitialspace=True)) for each in _SEPARATORS}
        for separator, cells in divided.items():
            if find_column(cells, text_column) is not None:
                if error:
                    log.info("%s: the header is on line %d; the lines above it are not read", path, number)
                return (number, line), separator
        error = error or placed(
            missing_column(max(divided.values(), key=len), text_column, "--text-column"), path, number
        )
    if error:
        raise error
    return None


def _rows(lines: Lines, separator: str, options: Options) -> Iterator[tuple[int, str, list[str] | DataError]]:
    """Each row's first line number and raw text, with its cells or the reason that it has none."""
    taken: list[str] = []
    first = length = 0

    def next_line() -> str:
        nonlocal first, length
        number, line = next(lines)
        first = first if taken else number
        if line is None or (length := length + len(line)) > limits.RECORD_CHARACTERS:
            raise limits.record_too_long()
        if len(taken) == limits.ROW_LINES:
            raise DataError(f"the row has more than the limit of {limits.ROW_LINES:,} lines; is a quotation unclosed?")
        taken.append(line)
        return line

    quote = '"' if options.quoting else None
    reader = csv.reader(iter(next_line, None), delimiter=separator, quotechar=quote, strict=True, skipinitialspace=True)
    while True:
        cells: list[str] | DataError
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = DataError(
                "a quotation mark that opens a cell is not closed at its end; if the file does not quote its cells, "
                "use --no-quoting"
            )
        except DataError as error:
            if error.path is not None:
                raise
            cells = error
        yield first, "".join(taken).removesuffix("\n"), cells
        taken.clear()
        length = 0


def _names(header: list[str], path: str, line: int) -> list[str]:
    names = [name.strip() for name in header]
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise DataError(f"{count} columns are named {name!r}; give each its own name", path, line)
    return names


def _document(names: list[str], cells: list[str], options: Options, raw: str, default_id: str) -> EventGraph:
    text_column = names.index(find_column(names, options.text_column or "text") or "")
    if len(cells) <= text_column or any(cell.strip() for cell in cells[len(names) :]):
        raise DataError(
            f"the row has {len(cells)} cells, but the header has {len(names)}; a cell that holds a separator or a "
            "line break must be in double quotes"
        )
    row = enumerate(zip_longest(names, cells[: len(names)], fillvalue=""), 1)
    return from_columns({name or f"column {n}": cell for n, (name, cell) in row if name or cell}, default_id, options)
