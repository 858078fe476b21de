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

_SEPARATORS = "\t,;|"
_NO_SEPARATOR = "\x1f"  # With one column, a comma can only be part of the text.
_TITLE_LINES = 10


def table_records(source: Source, options: Options) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_CHARACTERS))
    lines = source.lines()
    top = list(islice(lines, _TITLE_LINES))
    if not any(line is None or line.strip() for _, line in top):
        return
    position, separator = _find_header(top, source.name, options)
    names = None
    for number, raw, cells in _rows(chain(top[position:], lines), separator, options):
        if isinstance(cells, DataError):
            if names is None:
                raise placed(cells, source.name, number)
            yield bad_record(cells, source.name, number, raw)
        elif names is None:
            names = _names(cells, source.name, number)
        elif any(cell.strip() for cell in cells):
            yield source.record(number, raw, partial(_document, names, cells, options))


def _find_header(top: list[tuple[int, str | None]], path: str, options: Options) -> tuple[int, str]:
    """The header is the first line that some separator divides into cells of which one names the text column."""
    wanted = options.text_column or "text"
    first: list[str] = []
    for position, (number, line) in enumerate(top):
        if line is None:
            raise placed(limits.record_too_long(), path, number)
        check_decoded(line, path, number)
        for separator in (_NO_SEPARATOR, *_SEPARATORS):
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            if find_column(cells, wanted) is not None:
                if first:
                    log.info("%s: the header is on line %d; the lines above it are not read", path, number)
                return position, separator
        if not first and line.strip():
            first = max((next(csv.reader([line], delimiter=each)) for each in _SEPARATORS), key=len)
    raise placed(
        missing_column(first, wanted, "--text-column"), path, next(n for n, line in top if line and line.strip())
    )


def _rows(
    lines: Iterator[tuple[int, str | None]], separator: str, options: Options
) -> Iterator[tuple[int, str, list[str] | DataError]]:
    """Each row's first line number and raw text, with its cells or the reason that it has none."""
    taken: list[str] = []
    first = length = 0

    def next_line() -> str:
        nonlocal first, length
        number, line = next(lines)
        first = first if taken else number
        if line is None or (length := length + len(line)) > limits.RECORD_CHARACTERS:
            raise limits.record_too_long()
        taken.append(line)
        return line

    quoting = csv.QUOTE_MINIMAL if options.quoting else csv.QUOTE_NONE
    reader = csv.reader(iter(next_line, None), delimiter=separator, quoting=quoting, strict=True, skipinitialspace=True)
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
