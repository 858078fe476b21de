"""Pairs each predicted document with its gold document."""

import logging
from collections.abc import Iterable, Iterator
from itertools import count, zip_longest
from os import PathLike
from typing import TYPE_CHECKING, TypeAlias

from egraph.errors import DataError

if TYPE_CHECKING:
    from egraph.graph import EventGraph

log = logging.getLogger(__name__)

Source: TypeAlias = "str | PathLike[str] | EventGraph | Iterable[EventGraph]"
Pair: TypeAlias = "tuple[EventGraph, EventGraph]"
Path: TypeAlias = str | PathLike[str] | None


def pair_documents(
    gold: Source, predicted: Source, gold_path: Path = None, path: Path = None, lenient: bool = False
) -> list[Pair]:
    """Gold and predicted documents, in gold's order. They pair by id, and those with no id pair in order.

    The paths name the sources in errors, for a caller that has already read them. With `lenient`, a document
    that has no partner is a warning: it has no predicted events, or is left out if it has no gold.
    """
    gold_path, path = gold_path or _path_of(gold), path or _path_of(predicted)
    expected = _by_id(gold, "gold", gold_path)
    found = _by_id(predicted, "predicted", path)
    missing, extra = [key for key in expected if key not in found], [key for key in found if key not in expected]
    for keys, problem, remedy in (
        (missing, "gold {} has no prediction", "taken as no events predicted"),
        (extra, "predicted {} is not in the gold data", "left out"),
    ):
        if keys:
            cause = problem.format(_name(keys[0])) + (f" (and {len(keys) - 1} more)" if len(keys) > 1 else "")
            if not lenient:
                raise DataError(f"{cause}; documents pair by id", path)
            log.warning("%s; %s", DataError(cause, path), remedy)
    found |= {key: expected[key].replace(events=()) for key in missing}
    for key, document in expected.items():
        check_same_text(document.text, found[key].text, _name(key), path)
    return [(document, found[key]) for key, document in expected.items()]


def check_document(graph: object) -> "EventGraph":
    from egraph.graph import EventGraph  # Here, because it loads torch.

    if not isinstance(graph, EventGraph):
        raise DataError(f"expected an event graph, such as egraph.read yields, but got {type(graph).__name__}")
    if not isinstance(graph.text, str):
        raise DataError("expected one document, but got a batch; use batch.to_data_list()")
    return graph


def check_same_text(gold: str, predicted: str, name: str, path: Path = None) -> None:
    if gold != predicted:
        at = next(index for index, (one, other) in enumerate(zip_longest(gold, predicted)) if one != other)
        raise DataError(
            f"{name} is worded differently from character {at}: "
            f"gold has {gold[at : at + 30]!r} and the prediction has {predicted[at : at + 30]!r}",
            path,
        )


def _path_of(source: Source) -> Path:
    return source if isinstance(source, str | PathLike) else None


def _graphs(source: Source, side: str) -> Iterator["EventGraph"]:
    from egraph.graph import EventGraph

    if isinstance(source, str | PathLike):
        from egraph.formats import read

        # DyGIE++ writes gold and predicted events into one file.
        source = read(source, predicted=False if side == "gold" else None)
    return map(check_document, [source] if isinstance(source, EventGraph) else source)


def _by_id(source: Source, side: str, path: Path) -> dict[str | int, "EventGraph"]:
    documents: dict[str | int, EventGraph] = {}
    unnamed = count(1)
    for graph in _graphs(source, side):
        key = next(unnamed) if graph.id == "" else str(graph.id)
        if key in documents:
            raise DataError(f"{side} {_name(key)} appears more than once; documents pair by id", path)
        documents[key] = graph
    return documents


def _name(key: str | int) -> str:
    return f"document {key!r}" if isinstance(key, str) else f"document number {key} of those with no id"
