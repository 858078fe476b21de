"""doccano's JSONL export of a project with relations."""

from egraph.events import Span
from egraph.formats.fields import Json, items, key, other_fields, required
from egraph.formats.links import Link
from egraph.formats.options import Options
from egraph.formats.relations import events_from_relations
from egraph.formats.spans import Text
from egraph.graph import EventGraph

_FIELDS = frozenset({"id", "text", "entities", "relations"})


def recognises(record: Json) -> bool:
    entities = record.get("entities")
    return (
        isinstance(entities, list)
        and "relations" in record
        and "events" not in record
        and all(isinstance(entity, dict) and "start_offset" in entity for entity in entities[:1])
    )


def from_record(record: Json, default_id: str, options: Options) -> EventGraph:
    text = Text(required(record, "text", str))
    entities = {key(entity, "id"): entity for entity in items(record, "entities")}
    labels = {id: [required(entity, "label", str)] for id, entity in entities.items()}
    links = [
        Link(key(relation, "from_id"), required(relation, "type", str), key(relation, "to_id"))
        for relation in items(record, "relations")
    ]

    def span_of(id: str) -> Span:
        entity = entities[id]
        return text.span(
            required(entity, "start_offset", int), required(entity, "end_offset", int), label=labels[id][0]
        )

    return EventGraph(
        text.text,
        events_from_relations(labels, links, span_of, options),
        id=key(record, "id", default=default_id),
        meta=other_fields(record, _FIELDS),
    )
