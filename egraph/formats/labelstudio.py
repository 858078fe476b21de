"""Label Studio's full JSON export of a text project with relations."""

from collections.abc import Iterator

from egraph.errors import DataError
from egraph.events import Span
from egraph.formats.fields import Json, items, key, optional, required
from egraph.formats.links import Link
from egraph.formats.options import Options
from egraph.formats.plain import find_column, from_columns
from egraph.formats.relations import events_from_relations
from egraph.formats.spans import Text
from egraph.graph import EventGraph


def recognises(record: Json) -> bool:
    return isinstance(record.get("data"), dict) and "annotations" in record


def from_record(record: Json, default_id: str, options: Options) -> EventGraph:
    data = required(record, "data", dict)
    if len(data) == 1 and not options.text_column and not find_column(data, "text"):
        data = {"text": next(iter(data.values()))}
    document = from_columns(data, key(record, "id", default=default_id), options)
    text = Text(document.text)
    results = items(_chosen_annotation(record, options), "result")
    regions = {key(each, "id"): required(each, "value", dict) for each in results if each.get("type") == "labels"}
    relations = [each for each in results if each.get("type") == "relation"]
    options.left_out["results of other kinds"] += len(results) - len(regions) - len(relations)
    labels = {id: items(region, "labels", str) for id, region in regions.items()}

    def span_of(id: str) -> Span:
        start, end = required(regions[id], "start", int), required(regions[id], "end", int)
        stated = optional(regions[id], "text", str)
        if stated is not None and "\\n" not in text.text[start:end]:
            stated = stated.replace("\\n", "\n")  # The editor writes a region's line breaks escaped.
        return text.span(start, end, stated, label=next(iter(labels[id]), None))

    links = [link for relation in relations for link in _links(relation, options)]
    return document.replace(events=events_from_relations(labels, links, span_of, options))


def _chosen_annotation(record: Json, options: Options) -> Json:
    """The one marked as ground truth, or else the last."""
    finished = [each for each in items(record, "annotations") if not each.get("was_cancelled")]
    options.left_out["further annotations of one task"] += max(len(finished) - 1, 0)
    return ([each for each in finished if each.get("ground_truth")] or finished or [{}])[-1]


def _links(relation: Json, options: Options) -> Iterator[Link]:
    source, target = key(relation, "from_id"), key(relation, "to_id")
    roles = items(relation, "labels", str)
    direction = relation.get("direction")
    if not roles:
        raise DataError(f"the relation from {source!r} to {target!r} has no label to serve as its role")
    if direction == "bi" and not options.trigger_labels:
        raise DataError(f"the relation of {source!r} and {target!r} points both ways; name the --trigger-labels")
    for role in roles:
        if direction != "left":
            yield Link(source, role, target)
        if direction in ("left", "bi"):
            yield Link(target, role, source)
