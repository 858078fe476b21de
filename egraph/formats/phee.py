"""PHEE's JSON, in the layout of EEQA: a sentence of tokens, and events as rows with inclusive ends, trigger first."""

from egraph.errors import DataError
from egraph.events import Argument, Event
from egraph.formats.fields import Json, each, items, key, optional, other_fields, required, row
from egraph.formats.options import Options
from egraph.formats.spans import TokenizedText
from egraph.graph import EventGraph

_FIELDS = frozenset({"id", "sentence", "s_start", "event", "ner", "relation"})


def recognises(record: Json) -> bool:
    return "event" in record and isinstance(record.get("sentence"), list)


def from_record(record: Json, default_id: str, options: Options) -> EventGraph:
    text = TokenizedText(each(required(record, "sentence", list), str, "'sentence'"))
    first_token = optional(record, "s_start", int) or 0
    options.left_out["entities"] += len(items(record, "ner", list))
    options.left_out["relations"] += len(items(record, "relation", list))
    return EventGraph(
        text.text,
        [event_from_rows(rows, text, first_token) for rows in items(record, "event", list)],
        id=key(record, "id", default=default_id),
        tokens=text.tokens,
        sentences=text.sentences(),
        meta=other_fields(record, _FIELDS),
    )


def event_from_rows(rows: list[object], text: TokenizedText, first_token: int = 0) -> Event:
    """The layout that PHEE takes from DyGIE++, where a one-token trigger is `[index, type]`."""
    if not rows:
        raise DataError("an event has no trigger")
    trigger = rows[0]
    if isinstance(trigger, list) and len(trigger) > 1 and isinstance(trigger[1], str):
        rows = [[trigger[0], *trigger], *rows[1:]]
    labelled = [row(each, "[first token, last token, label]", int, int, str) for each in rows]
    parts = [
        Argument(label, text.token_span(first - first_token, last + 1 - first_token)) for first, last, label in labelled
    ]
    return Event(parts[0].role, parts[0].span, tuple(parts[1:]))
