"""DyGIE++: sentences of tokens, with their events as rows. Offsets count the document's tokens, ends inclusive."""

from bisect import bisect_right
from itertools import pairwise
from typing import Any

from egraph.errors import DataError
from egraph.events import Argument, Event
from egraph.formats.fields import Json, each, items, key, other_fields, required, row, score
from egraph.formats.options import Options
from egraph.formats.spans import UNTYPED, TokenizedText, entity_type, spans_of
from egraph.formats.tokens import Tokens
from egraph.graph import EventGraph

_LAYERS = ("events", "ner", "relations", "clusters", "event_clusters")
_FIELDS = frozenset(
    {"doc_key", "sentences", "sentence_start", "_sentence_start", *_LAYERS, *(f"predicted_{name}" for name in _LAYERS)}
)


def recognises(record: Json) -> bool:
    return "doc_key" in record and "sentences" in record


def from_record(record: Json, default_id: str, options: Options) -> EventGraph:
    sentences = token_lists(record)
    text = TokenizedText([word for sentence in sentences for word in sentence])
    predicted = "predicted_events" in record if options.predicted is None else options.predicted
    if predicted:
        required(record, "predicted_events", list)

    def layer(name: str) -> list[list[Any]]:
        name = f"predicted_{name}" if predicted else name
        return [values for sentence in items(record, name, list) for values in each(sentence, list, repr(name))]

    entities = [row(values, "[first token, last token, type]", int, int, str) for values in layer("ner")]
    labels = {(first, last): entity_type(label) for first, last, label in entities}
    events = [event_from_rows(rows, text, labels=labels) for rows in layer("events")]
    used = {(argument.start, argument.end) for event in events for argument in event.arguments}
    options.left_out["entities that no event uses"] += sum(text.offsets(a, b + 1) not in used for a, b in labels)
    options.left_out["relations"] += len(layer("relations"))
    return text.graph(
        events, key(record, "doc_key", default=default_id), other_fields(record, _FIELDS), lengths=map(len, sentences)
    )


def token_lists(record: Json) -> list[list[str]]:
    return [each(sentence, str, "a sentence") for sentence in required(record, "sentences", list)]


def event_from_rows(
    rows: list[Any], text: TokenizedText, first_token: int = 0, labels: dict[tuple[int, int], str | None] | None = None
) -> Event:
    """The trigger's row, then the arguments'. A predicted row ends with a logit and a probability."""

    def part(values: Any, labels: dict[tuple[int, int], str | None]) -> Argument:
        first, last, role = row(values, "[first token, last token, label]", int, int, str)
        span = text.token_span(first - first_token, last + 1 - first_token, label=labels.get((first, last)))
        return Argument(role, span, score(values[4]) if len(values) > 4 else None)

    if not rows:
        raise DataError("an event has no trigger")
    one_token = isinstance(rows[0], list) and len(rows[0]) > 1 and isinstance(rows[0][1], str)
    trigger = part([rows[0][0], *rows[0]] if one_token else rows[0], {})
    return Event(trigger.role, trigger.span, tuple([part(values, labels or {}) for values in rows[1:]]), trigger.score)


def to_record(graph: EventGraph) -> Json:
    """DyGIE++ needs one-token triggers, so a longer one keeps its first token."""
    tokens = Tokens(graph)
    starts = _starts_between_events(graph, tokens)
    events: list[list[Any]] = [[] for _ in starts]
    entities: list[dict[tuple[int, int], str]] = [{} for _ in starts]
    for event in graph.events:
        trigger = tokens.indices(event.trigger)[0]
        sentence = bisect_right(starts, trigger) - 1
        rows: list[list[Any]] = [[trigger, event.type]]
        for argument in event.arguments:
            first, stop = tokens.indices(argument.span)
            rows.append([first, stop - 1, argument.role])
            if entities[sentence].get((first, stop - 1), UNTYPED) == UNTYPED:
                entities[sentence][first, stop - 1] = argument.span.label or UNTYPED
        events[sentence].append(rows)
    return {
        "doc_key": graph.id,
        **{name: value for name, value in other_fields(graph.meta, _FIELDS).items() if _allowed(name)},
        "sentences": [tokens.words[first:stop] for first, stop in pairwise([*starts, len(tokens.words)])],
        "ner": [[[*place, label] for place, label in sentence.items()] for sentence in entities],
        "events": events,
    }


def _allowed(field: str) -> bool:
    return field in ("dataset", "weight") or field.startswith("_")


def _starts_between_events(graph: EventGraph, tokens: Tokens) -> list[int]:
    """The first token of each sentence, once those that an event runs across are joined, as DyGIE++ needs."""
    reaches = []
    for event in graph.events:
        places = [tokens.indices(span) for span in spans_of([event])]
        reaches.append((min(first for first, _ in places), max(stop for _, stop in places)))
    reaches.sort(reverse=True)
    starts, furthest = [], 0
    for start in tokens.sentence_starts:
        while reaches and reaches[-1][0] < start:
            furthest = max(furthest, reaches.pop()[1])
        if furthest <= start:
            starts.append(start)
    return starts
