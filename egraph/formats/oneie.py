"""OneIE's layout, and TextEE's, which differs in the names of two fields. Offsets count tokens, ends exclusive."""

from itertools import pairwise

from egraph.events import Argument, Event, Span
from egraph.formats.fields import Json, each, items, key, look_up, optional, other_fields, required, row, score
from egraph.formats.mentions import events_from_mentions
from egraph.formats.options import Options
from egraph.formats.spans import UNTYPED, TokenizedText, entity_type
from egraph.formats.tokens import Tokens
from egraph.graph import EventGraph

_IDS = ("wnd_id", "sent_id", "doc_id", "id")
_FIELDS = frozenset(
    {"wnd_id", "sent_id", "text", "sentence", "tokens", "sentence_starts", "pieces", "token_lens"}
    | {"entity_mentions", "relation_mentions", "event_mentions", "graph", "token_ids"}
)


def recognises(record: Json) -> bool:
    return "event_mentions" in record or ("tokens" in record and isinstance(record.get("graph"), dict))


def from_record(record: Json, default_id: str, options: Options) -> EventGraph:
    words = each(required(record, "tokens", list), str, "'tokens'")
    text = TokenizedText(words, optional(record, "text" if "text" in record else "sentence", str))
    starts = sorted({0, *items(record, "sentence_starts", int), len(words)})
    id = key(record, *_IDS, default=default_id)
    meta = other_fields(record, _FIELDS)
    if meta.get("doc_id") == id:
        del meta["doc_id"]
    options.left_out["relations"] += len(items(record, "relation_mentions"))
    if "event_mentions" in record:
        events = events_from_mentions(items(record, "event_mentions"), items(record, "entity_mentions"), text, options)
    else:
        events = _predicted_events(required(record, "graph", dict), text)
    return text.graph(events, id, meta, lengths=[stop - first for first, stop in pairwise(starts)])


def to_record(graph: EventGraph, id_field: str = "sent_id", text_field: str = "sentence") -> Json:
    tokens = Tokens(graph)
    entities: dict[tuple[int, int, str | None], Json] = {}

    def mention(span: Span) -> Json:
        first, stop = tokens.indices(span)
        return {"text": " ".join(tokens.words[first:stop]), "start": first, "end": stop}

    def argument(argument: Argument) -> Json:
        place, label = mention(argument.span), argument.span.label
        new = {"id": f"{graph.id}-E{len(entities)}", "entity_type": label or UNTYPED, "mention_type": "UNK", **place}
        entity = entities.setdefault((place["start"], place["end"], label), new)
        return {"entity_id": entity["id"], "role": argument.role, **place}

    events = [
        {
            "id": f"{graph.id}-EV{number}",
            "event_type": event.type,
            "trigger": mention(event.trigger),
            "arguments": [argument(each) for each in event.arguments],
        }
        for number, event in enumerate(graph.events)
    ]
    return {
        "doc_id": graph.id,
        id_field: graph.id,
        text_field: graph.text,
        "tokens": tokens.words,
        "sentence_starts": tokens.sentence_starts,
        "entity_mentions": list(entities.values()),
        "relation_mentions": [],
        "event_mentions": events,
        **other_fields(graph.meta, _FIELDS),
    }


def to_textee_record(graph: EventGraph) -> Json:
    return to_record(graph, "wnd_id", "text")


def _predicted_events(graph: Json, text: TokenizedText) -> list[Event]:
    """OneIE's output, in which a role gives the positions of its trigger and entity in their lists."""

    def labelled(values: list[object]) -> Span:
        first, stop, label = row(values, "[start, end, type]", int, int, str)
        return text.token_span(first, stop, label=entity_type(label))

    def confidence(values: list[object]) -> float | None:
        return score(values[3]) if len(values) > 3 else None

    entities, triggers = dict(enumerate(items(graph, "entities", list))), items(graph, "triggers", list)
    arguments: dict[int, list[Argument]] = {index: [] for index in range(len(triggers))}
    for values in items(graph, "roles", list):
        trigger, entity, role = row(values, "[trigger, entity, role]", int, int, str)
        span = labelled(look_up(entities, entity, "entity"))
        look_up(arguments, trigger, "trigger").append(Argument(role, span, confidence(values)))
    events = []
    for index, values in enumerate(triggers):
        first, stop, type = row(values, "[start, end, type]", int, int, str)
        events.append(Event(type, text.token_span(first, stop), tuple(arguments[index]), confidence(values)))
    return events
