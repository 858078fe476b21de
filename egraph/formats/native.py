"""The native format: a JSON object a document, with character offsets. It holds all that a graph does."""

from egraph.errors import DataError
from egraph.events import Argument, Event, Offsets, Span
from egraph.formats.fields import Json, expect, items, key, optional, other_fields, pair, required, score
from egraph.formats.json_records import json_line
from egraph.formats.options import Options
from egraph.formats.spans import Text
from egraph.graph import EventGraph

_FIELDS = frozenset({"id", "text", "events", "tokens", "sentences", "meta"})


def recognises(record: Json) -> bool:
    return "text" in record


def from_record(record: Json, default_id: str = "", options: Options | None = None) -> EventGraph:
    """Fields that the format does not define go into `meta`."""
    text = Text(required(expect(record, dict, "a record"), "text", str))
    meta = optional(record, "meta", dict) or {}
    unknown = other_fields(record, _FIELDS)
    for name in unknown.keys() & meta.keys():
        if unknown[name] != meta[name]:
            raise DataError(f"{name!r} is both a field of the record and of its 'meta', with different values")
    return EventGraph(
        text.text,
        [_event(event, text) for event in items(record, "events")],
        id=key(record, "id", default=default_id),
        tokens=_stretches(record, "tokens"),
        sentences=_stretches(record, "sentences"),
        meta=meta | unknown,
    )


def to_record(graph: EventGraph) -> Json:
    return _present(
        id=graph.id,
        text=graph.text,
        events=[_event_record(event) for event in graph.events],
        tokens=_lists(graph.tokens),
        sentences=_lists(graph.sentences),
        meta=dict(graph.meta) or None,
    )


def dumps(graph: EventGraph) -> str:
    """One line of JSON, without a line end."""
    return json_line(to_record(graph))


def _event(event: Json, text: Text) -> Event:
    arguments = [
        Argument(required(each, "role", str), _span(each, text), score(each.get("score")), optional(each, "event", int))
        for each in items(event, "arguments")
    ]
    return Event(
        required(event, "type", str),
        _span(required(event, "trigger", dict), text),
        tuple(arguments),
        score(event.get("score")),
        optional(event, "attributes", dict) or {},
    )


def _span(span: Json, text: Text) -> Span:
    start, end, pieces = required(span, "start", int), required(span, "end", int), _stretches(span, "pieces") or []
    if pieces and (pieces[0][0], pieces[-1][1]) != (start, end):
        raise DataError(f"the pieces of span [{start}, {end}] must start and end where it does")
    return text.span(
        start,
        end,
        optional(span, "text", str),
        pieces=tuple(pieces),
        label=optional(span, "label", str),
        head=None if span.get("head") is None else pair(span["head"], "'head'"),
    )


def _stretches(record: Json, name: str) -> list[Offsets] | None:
    values = optional(record, name, list)
    if values is None:
        return None
    what = f"each item of {name!r}"
    return [pair(value, what) for value in values]


def _event_record(event: Event) -> Json:
    return _present(
        type=event.type,
        score=event.score,
        trigger=_span_record(event.trigger),
        arguments=[
            _present(role=argument.role, **_span_record(argument.span), event=argument.event, score=argument.score)
            for argument in event.arguments
        ],
        attributes=dict(event.attributes) or None,
    )


def _span_record(span: Span) -> Json:
    return _present(
        start=span.start,
        end=span.end,
        text=None if span.pieces else span.text,
        pieces=_lists(span.pieces or None),
        label=span.label,
        head=span.head and list(span.head),
    )


def _lists(stretches: tuple[Offsets, ...] | None) -> list[list[int]] | None:
    return None if stretches is None else [[start, end] for start, end in stretches]


def _present(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value is not None}
