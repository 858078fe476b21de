"""PHEE's JSON, in the layout of EEQA: a sentence of tokens, and events as rows with inclusive ends, trigger first."""

from egraph.formats.dygie import event_from_rows
from egraph.formats.fields import Json, each, items, key, optional, other_fields, required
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
    return text.graph(
        [event_from_rows(rows, text, first_token) for rows in items(record, "event", list)],
        key(record, "id", default=default_id),
        other_fields(record, _FIELDS),
    )
