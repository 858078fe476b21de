"""OneIE's layout, and TextEE's, which differs in the names of two fields. Offsets count tokens, ends exclusive."""

from itertools import pairwise

from egraph.formats.fields import Json, each, items, key, optional, other_fields, required
from egraph.formats.mentions import events_from_mentions
from egraph.formats.options import Options
from egraph.formats.spans import TokenizedText
from egraph.graph import EventGraph

_IDS = ("wnd_id", "sent_id", "doc_id", "id")
_FIELDS = frozenset(
    {"wnd_id", "sent_id", "text", "sentence", "tokens", "sentence_starts", "pieces", "token_lens"}
    | {"entity_mentions", "relation_mentions", "event_mentions"}
)


def recognises(record: Json) -> bool:
    return "event_mentions" in record


def from_record(record: Json, default_id: str, options: Options) -> EventGraph:
    words = each(required(record, "tokens", list), str, "'tokens'")
    text = TokenizedText(words, optional(record, "text" if "text" in record else "sentence", str))
    starts = sorted({0, *items(record, "sentence_starts", int), len(words)})
    id = key(record, *_IDS, default=default_id)
    meta = other_fields(record, _FIELDS)
    if meta.get("doc_id") == id:
        del meta["doc_id"]
    options.left_out["relations"] += len(items(record, "relation_mentions"))
    return EventGraph(
        text.text,
        events_from_mentions(items(record, "event_mentions"), items(record, "entity_mentions"), text, options),
        id=id,
        tokens=text.tokens,
        sentences=text.sentences(stop - first for first, stop in pairwise(starts)),
        meta=meta,
    )
