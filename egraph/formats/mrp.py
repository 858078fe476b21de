"""MRP graphs with labelled edges, as in the paper: types on the edges from the top node, and roles on the rest."""

from egraph.errors import DataError
from egraph.events import Span
from egraph.formats.fields import Json, items, key, look_up, other_fields, required
from egraph.formats.links import Link, events_from_links
from egraph.formats.options import Options
from egraph.formats.paper import sentence_graph, span_of_anchors
from egraph.formats.spans import Text, spans_of
from egraph.graph import EventGraph

_FIELDS = frozenset({"id", "flavor", "framework", "version", "time", "input", "tops", "nodes", "edges"})


def recognises(record: Json) -> bool:
    return "input" in record and ("nodes" in record or "framework" in record) and "text" not in record


def from_record(record: Json, default_id: str, options: Options) -> EventGraph:
    text = Text(required(record, "input", str))
    anchors = {
        required(node, "id", int): [(required(a, "from", int), required(a, "to", int)) for a in items(node, "anchors")]
        for node in items(record, "nodes")
    }
    tops = set(items(record, "tops", int) or [0])
    if any(anchors.get(top) for top in tops):
        raise DataError("this is not an event graph: its top node must have no anchors")
    edges = [
        Link(required(edge, "source", int), required(edge, "label", str), required(edge, "target", int))
        for edge in items(record, "edges")
    ]
    anchored = [edge for edge in edges if look_up(anchors, edge.target, "node")]
    options.left_out["events and arguments with no anchor"] += len(edges) - len(anchored)

    def span_of(node: int) -> Span:
        return span_of_anchors(text, anchors[node], None)

    triggers = [(edge.target, edge.role) for edge in anchored if edge.source in tops]
    events = events_from_links(triggers, [edge for edge in anchored if edge.source not in tops], span_of, options)
    return sentence_graph(text.text, events, key(record, "id", default=default_id), other_fields(record, _FIELDS))


def to_record(graph: EventGraph) -> Json:
    sources, targets = graph.edge_index.tolist()
    spans = dict(zip(targets, spans_of(graph.events), strict=True))  # Edges come in the order of the spans.
    return {
        "id": graph.id,
        "flavor": 1,
        "framework": "ace",
        "version": 1.1,
        "input": graph.text,
        "tops": [0],
        "nodes": [{"id": 0}]
        + [
            {"id": node, "anchors": [{"from": start, "to": end} for start, end in spans[node].extent]}
            for node in sorted(spans)
        ],
        "edges": [
            {"id": id, "source": source, "target": target, "label": label}
            for id, (source, target, label) in enumerate(zip(sources, targets, graph.edge_label, strict=True))
        ],
    }
