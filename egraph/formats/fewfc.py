"""FewFC: character offsets, with the trigger among an event's mentions."""

from egraph.errors import DataError
from egraph.events import Argument, Event
from egraph.formats.fields import Json, items, key, optional, other_fields, pair, required
from egraph.formats.options import Options
from egraph.formats.spans import Text
from egraph.graph import EventGraph


def recognises(record: Json) -> bool:
    return isinstance(record.get("content"), str) and "events" in record and "text" not in record


def from_record(record: Json, default_id: str, options: Options) -> EventGraph:
    text = Text(required(record, "content", str))
    return EventGraph(
        text.text,
        [_event(event, text) for event in items(record, "events")],
        id=key(record, "id", default=default_id),
        sentences=[(0, len(text.text))] if text.text else [],
        meta=other_fields(record, ("id", "content", "events")),
    )


def _event(event: Json, text: Text) -> Event:
    mentions = [
        Argument(required(each, "role", str), text.span(*pair(each.get("span"), "'span'"), optional(each, "word", str)))
        for each in items(event, "mentions")
    ]
    triggers = [mention.span for mention in mentions if mention.role == "trigger"]
    if len(triggers) != 1:
        raise DataError(f"an event must have one mention whose role is 'trigger', not {len(triggers)}")
    return Event(required(event, "type", str), triggers[0], tuple(each for each in mentions if each.role != "trigger"))
