"""WikiEvents: OneIE's mentions over a whole document, whose sentences are `[tokens, text]`."""

from egraph.formats.fields import Json, each, items, key, other_fields, required, row
from egraph.formats.mentions import events_from_mentions
from egraph.formats.options import Options
from egraph.formats.spans import TokenizedText
from egraph.graph import EventGraph

_FIELDS = frozenset({"doc_id", "tokens", "text", "sentences", "entity_mentions", "relation_mentions", "event_mentions"})


def recognises(record: Json) -> bool:
    sentences = record.get("sentences")
    return "event_mentions" in record and isinstance(sentences, list) and any(type(s) is list for s in sentences[:1])


def from_record(record: Json, default_id: str, options: Options) -> EventGraph:
    sentences = [row(values, "[tokens, text]", list, str) for values in required(record, "sentences", list)]
    # The record's own text runs its sentences together with nothing between them.
    original = " ".join(sentence for _, sentence in sentences)
    text = TokenizedText(each(required(record, "tokens", list), str, "'tokens'"), original)
    options.left_out["relations"] += len(items(record, "relation_mentions"))
    return text.graph(
        events_from_mentions(items(record, "event_mentions"), items(record, "entity_mentions"), text, options),
        key(record, "doc_id", default=default_id),
        other_fields(record, _FIELDS),
        lengths=[len(tokens) for tokens, _ in sentences],
    )
