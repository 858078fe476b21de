"""From a path to graphs: numbering the records, and raising or skipping the bad ones."""

import logging
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path

from egraph.errors import DataError, EgraphError
from egraph.files import StrPath
from egraph.formats import READABLE, limits
from egraph.formats.options import ACE_VARIANTS, Options, listed
from egraph.formats.source import Record, placed
from egraph.formats.walking import records_at
from egraph.graph import EventGraph

log = logging.getLogger(__name__)

_LOGGED_SKIPS = 10


def read_path(
    path: StrPath, format: str | None, options: Options, skip_bad: bool, on_bad: Callable[[DataError, str], None] | None
) -> Iterator[EventGraph]:
    """Not itself a generator, so that a mistaken path or option is reported at the call."""
    format = format and format.lower()
    if format not in (None, *READABLE):
        raise EgraphError(f"there is no format {format!r} to read; choose from {', '.join(READABLE)}")
    try:
        "".encode(options.encoding)
    except (LookupError, ValueError):
        raise EgraphError(f"there is no encoding {options.encoding!r}; try utf-8, utf-16 or cp1252") from None
    if options.variant not in ACE_VARIANTS:
        raise EgraphError(f"there is no ACE variant {options.variant!r}; choose from {', '.join(ACE_VARIANTS)}")
    if isinstance(options.trigger_labels, str):
        raise EgraphError(f"trigger_labels must be a list of labels, such as [{options.trigger_labels!r}]")
    if path != "-" and not Path(path).exists():
        raise DataError("no such file or folder", path)
    records = records_at(None if path == "-" else Path(path), format, options)
    return _graphs(records, "standard input" if path == "-" else str(path), options, skip_bad, on_bad)


def _graphs(
    records: Iterator[tuple[str, Record]],
    name: str,
    options: Options,
    skip_bad: bool,
    on_bad: Callable[[DataError, str], None] | None,
) -> Iterator[EventGraph]:
    total = skipped = 0
    types: set[str] = set()
    roles: set[str] = set()
    for default_id, record in records:
        total += 1
        try:
            graph = record.build(default_id)
            if len(graph.text) > limits.DOCUMENT_CHARACTERS:
                raise limits.document_too_long()
        except DataError as unplaced:
            error = placed(unplaced, record.path, record.line)
            if not skip_bad:
                raise error from None
            skipped += 1
            if skipped <= _LOGGED_SKIPS:
                log.warning("skipped %s", error)
            if on_bad is not None:
                on_bad(error, record.raw)
        else:
            for event in graph.events:
                types.add(event.type)
                roles.update([argument.role for argument in event.arguments])
            yield graph
    for labels in (types, roles):
        _warn_of_lookalikes(labels, name)
    if skipped:
        log.warning("%s: skipped %d bad of %d records", name, skipped, total)
    if options.left_out.total():
        log.info("%s: left out: %s", name, listed(options.left_out))


def _warn_of_lookalikes(labels: set[str], name: str) -> None:
    """A slip such as `attack` for `Attack` would otherwise become a label of its own, unnoticed."""
    first_spelling: dict[str, str] = {}
    for label in sorted(labels):
        other = first_spelling.setdefault(unicodedata.normalize("NFKC", label).casefold().strip().rstrip("."), label)
        if other != label:
            log.warning("%s: %a and %a look alike, but are read as different labels", name, other, label)
