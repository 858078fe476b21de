"""Event mentions that point to entity mentions, by token: the scheme shared by OneIE, WikiEvents and M2E2."""

from egraph.events import Argument, Event, Span
from egraph.formats.fields import Json, items, key, look_up, optional, required, score
from egraph.formats.options import Options
from egraph.formats.spans import TokenizedText, entity_type


def events_from_mentions(
    events: list[Json], entities: list[Json], text: TokenizedText, options: Options
) -> list[Event]:
    """An argument has offsets of its own or an entity's id. An entity that no event uses is counted, not checked."""
    by_id = {key(entity, "id", default=""): entity for entity in entities}
    by_place = {_place(entity): entity for entity in entities}
    used = set()

    def argument(mention: Json) -> Argument:
        entity_id = key(mention, "entity_id", default="")
        if "start" in mention:
            entity = (by_id.get(entity_id) if entity_id else by_place.get(_place(mention))) or {}
        else:
            entity = look_up(by_id, key(mention, "entity_id"), "entity mention")
        used.add(id(entity))
        span = _span(entity | mention, text, entity_type(optional(entity, "entity_type", str)))
        return Argument(required(mention, "role", str), span, score(mention.get("score")))

    found = [
        Event(
            required(event, "event_type", str),
            _span(required(event, "trigger", dict), text),
            tuple([argument(mention) for mention in items(event, "arguments")]),
            score(event.get("score")),
        )
        for event in events
    ]
    options.left_out["entities that no event uses"] += sum(id(entity) not in used for entity in entities)
    return found


def _place(mention: Json) -> tuple[int, int]:
    return required(mention, "start", int), required(mention, "end", int)


def _span(mention: Json, text: TokenizedText, label: str | None = None) -> Span:
    return text.token_span(*_place(mention), optional(mention, "text", str), label)
