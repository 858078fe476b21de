"""M2E2's text annotation, which is also the layout of the widely used ace2005-preprocessing scripts."""

from egraph.formats.fields import Json, each, items, key, optional, required
from egraph.formats.mentions import events_from_mentions
from egraph.formats.options import Options
from egraph.formats.spans import TokenizedText
from egraph.graph import EventGraph


def recognises(record: Json) -> bool:
    return "golden-event-mentions" in record


def from_record(record: Json, default_id: str, options: Options) -> EventGraph:
    text = TokenizedText(each(required(record, "words", list), str, "'words'"), optional(record, "sentence", str))
    entities = [each | {"entity_type": each.get("entity-type")} for each in items(record, "golden-entity-mentions")]
    return text.graph(
        events_from_mentions(items(record, "golden-event-mentions"), entities, text, options),
        key(record, "sentence_id", "id", default=default_id),
    )
