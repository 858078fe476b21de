"""The JSON of the paper's released code, in which a span is `[[texts], ["start:end"]]`."""

import re
from collections.abc import Sequence

from egraph.errors import DataError
from egraph.events import Argument, Event, Offsets, Span
from egraph.formats.fields import Json, each, items, key, other_fields, required, row, shown
from egraph.formats.options import Options
from egraph.formats.spans import Text, spans_of
from egraph.graph import EventGraph

_FIELDS = frozenset({"sent_id", "text", "events"})
_ANCHOR = re.compile(r"(\d{1,12}):(\d{1,12})")


def recognises(record: Json) -> bool:
    events = record.get("events")
    if "sent_id" not in record or not isinstance(events, list):
        return False
    return isinstance(events[0], dict) and "event_type" in events[0] if events else "id" not in record


def from_record(record: Json, default_id: str, options: Options) -> EventGraph:
    text = Text(required(record, "text", str))

    def span(values: list[object]) -> Span | None:
        texts, anchors = row(values, '[[texts], ["start:end"]]', list, list)
        if not anchors:  # The released parser predicts such nodes.
            options.left_out["events and arguments with no anchor"] += 1
            return None
        return span_of_anchors(text, [_offsets(anchor) for anchor in anchors], " ".join(each(texts, str, "the texts")))

    events = []
    for event in items(record, "events"):
        arguments = [
            Argument(row(values, '[[texts], ["start:end"], role]', list, list, str)[2], found)
            for values in items(event, "arguments", list)
            if (found := span(values))
        ]
        if trigger := span(required(event, "trigger", list)):
            events.append(Event(required(event, "event_type", str), trigger, tuple(arguments)))
    return sentence_graph(text.text, events, key(record, "sent_id", default=default_id), other_fields(record, _FIELDS))


def to_record(graph: EventGraph) -> Json:
    def span(span: Span) -> list[list[str]]:
        return [[graph.text[start:end] for start, end in span.extent], [f"{start}:{end}" for start, end in span.extent]]

    events = [
        {
            "event_type": event.type,
            "trigger": span(event.trigger),
            "arguments": [[*span(argument.span), argument.role] for argument in event.arguments],
        }
        for event in graph.events
    ]
    return {"sent_id": graph.id, "text": graph.text, "events": events, **other_fields(graph.meta, _FIELDS)}


def span_of_anchors(text: Text, anchors: Sequence[Offsets], stated: str | None) -> Span:
    """The released parser anchors each word by itself, so pieces with only white space between them are one."""
    span = text.span_of_pieces(anchors, stated)
    pieces = [span.extent[0]]
    for start, end in span.extent[1:]:
        if text.text[pieces[-1][1] : start].strip():
            pieces.append((start, end))
        else:
            pieces[-1] = (pieces[-1][0], end)
    return Span(span.start, span.end, span.text, tuple(pieces) if len(pieces) > 1 else ())


def sentence_graph(text: str, events: list[Event], id: str, meta: Json) -> EventGraph:
    """The paper's records are single sentences, with spaces between tokens unless a span shows otherwise."""
    tokens = [token.span() for token in re.finditer(r"\S+", text)]
    bounds = {bound for token in tokens for bound in token}
    tokenized = all(bounds.issuperset(piece) for span in spans_of(events) for piece in span.extent)
    sentences = [(tokens[0][0], tokens[-1][1])] if tokens else []
    return EventGraph(text, events, id=id, tokens=tokens if tokenized else None, sentences=sentences, meta=meta)


def _offsets(anchor: object) -> Offsets:
    found = _ANCHOR.fullmatch(anchor) if isinstance(anchor, str) else None
    if not found:
        raise DataError(f'expected "start:end", not {shown(anchor)}')
    return int(found[1]), int(found[2])
