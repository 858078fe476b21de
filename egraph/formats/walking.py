"""Finding the documents at a path: one stream, a folder of files, or the several files of one annotated document."""

import logging
import os
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from egraph.errors import DataError
from egraph.formats import ace, brat
from egraph.formats.options import Options
from egraph.formats.recognising import may_hold, records_of
from egraph.formats.source import Record, bad_record, beside, open_source

log = logging.getLogger(__name__)

Named = Iterator[tuple[str, Record]]  # Each record with the id it takes if it has none.

_STANDOFF = ("brat", "bionlp")


def records_at(path: Path | None, format: str | None, options: Options) -> Named:
    if path is None:
        if format in (*_STANDOFF, "ace"):
            raise DataError(f"a document in {format} is several files, so it cannot come from standard input")
    elif path.is_dir():
        yield from _folder(path, format, options)
        return
    elif format == "ace" or (format is None and path.name.lower().endswith(ace.SUFFIXES)):
        yield _ace(path, options)
        return
    elif format in _STANDOFF or (format is None and _is_standoff(path, options)):
        yield from _standoff(_companions(path), path.parent, options)
        return
    with open_source(path, options.encoding) as source:
        for number, record in enumerate(records_of(source, format, options), 1):
            yield str(number), record


def _folder(folder: Path, format: str | None, options: Options) -> Named:
    files = list(_visible_files(folder))
    records: Named
    if format == "ace" or (format is None and ace.annotation_files(files)):
        readable = files = ace.annotation_files(files)  # The release is full of other files, as is to be expected.
        records = (_ace(path, options) for path in readable)
    elif format in _STANDOFF or (format is None and any(path.suffix.lower() in brat.SUFFIXES for path in files)):
        readable = [path for path in files if path.suffix.lower() in (".txt", *brat.SUFFIXES)]
        records = _standoff(readable, folder, options)
    else:
        readable = [path for path in files if may_hold(path.name, format)]
        records = (named for path in readable for named in _file_in(folder, path, format, options))
    if not readable:
        raise DataError(f"the folder has no {format or 'text, JSON, CSV, standoff or ACE'} files to read", folder)
    if others := sorted(set(files) - set(readable)):
        log.info("%s: passed over files of other kinds (%d), such as %s", folder, len(others), others[0].name)
    yield from records


def _visible_files(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise DataError(error.strerror or str(error), error.filename)

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def _file_in(folder: Path, path: Path, format: str | None, options: Options) -> Named:
    try:
        with open_source(path, options.encoding) as source:
            for number, record in enumerate(records_of(source, format, options), 1):
                whole_file = record.line is None
                yield _id(path, folder) if whole_file else f"{path.relative_to(folder).as_posix()}:{number}", record
    except DataError as error:  # One unreadable file need not stop a folder.
        yield "", bad_record(error, str(path))


def _ace(path: Path, options: Options) -> tuple[str, Record]:
    return ace.document_name(path), Record(str(path), None, "", partial(ace.read_document, path, options=options))


def _is_standoff(path: Path, options: Options) -> bool:
    if path.suffix.lower() == ".txt":
        return not options.lines and len(_companions(path)) > 1
    return path.suffix.lower() in brat.SUFFIXES


def _companions(path: Path) -> list[Path]:
    """The files of the standoff document that `path` belongs to."""
    possible = [beside(path, path.stem, suffix) for suffix in (".txt", *brat.SUFFIXES)]
    return [each for each in possible if each.exists()] or [path]


def _standoff(files: list[Path], folder: Path, options: Options) -> Named:
    documents: dict[Path, dict[str, Path]] = defaultdict(dict)
    for path in files:
        documents[path.with_suffix("")][path.suffix.lower()] = path
    for stem, paths in documents.items():
        # A folder converted for brat keeps its .a1 and .a2 beside the .ann that repeats them.
        annotations = [paths[".ann"]] if ".ann" in paths else [paths[each] for each in brat.SUFFIXES if each in paths]
        text = paths.get(".txt", Path(f"{stem}.txt"))
        build = partial(brat.read_document, text, annotations, options=options)
        yield _id(text, folder), Record(str([text, *annotations][-1]), None, "", build)


def _id(path: Path, folder: Path) -> str:
    relative = path.relative_to(folder)
    relative = relative.with_suffix("") if relative.suffix.lower() == ".gz" else relative
    return unquote(relative.with_suffix("").as_posix())
