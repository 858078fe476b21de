"""The event graph: a PyTorch Geometric `Data` with a top node, trigger nodes and argument nodes."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import torch
from torch_geometric.data import Data

from egraph.errors import DataError
from egraph.events import Event, Offsets, Span

TOP, TRIGGER, ARGUMENT = range(3)
NODE_KINDS = ("top", "trigger", "argument")
_ONE_HOT = np.eye(len(NODE_KINDS), dtype=np.float32)


@dataclass(frozen=True, slots=True)
class Annotation:
    """What a graph holds besides tensors. PyG would slice or merge bare lists and dictionaries."""

    events: tuple[Event, ...]
    tokens: tuple[Offsets, ...] | None
    sentences: tuple[Offsets, ...] | None
    meta: Mapping[str, Any] = field(hash=False)


class EventGraph(Data):
    """One document and its events.

    Node 0 is the top node, node `i + 1` is the trigger of event `i`, and each distinct argument span follows. An
    edge from the top node is labelled with an event type, and an edge from a trigger with a role.

    Attributes:
        x: [nodes, 3] one-hot kind (top, trigger, argument), so that a stock PyG layer runs as it is.
        anchor: [nodes, 2] start and end in `text`; (0, 0) for the top node.
        edge_index: [2, edges].
        edge_label: a string an edge, so that graphs of different ontologies batch together.
        edge_score: [edges] confidence; NaN where there is none, as in gold data.
    """

    def __init__(
        self,
        text: str | None = None,
        events: Iterable[Event] = (),
        *,
        id: str = "",
        tokens: Iterable[Offsets] | None = None,
        sentences: Iterable[Offsets] | None = None,
        meta: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__()
        if text is None:  # PyG makes an empty graph and fills it when it batches or copies.
            return
        annotation = Annotation(
            tuple(events), _ordered("tokens", tokens, text), _ordered("sentences", sentences, text), dict(meta or {})
        )
        _check_events(annotation.events, text)
        spans, edges = _nodes_and_edges(annotation.events)
        kinds = [TOP] + [TRIGGER] * len(annotation.events) + [ARGUMENT] * (len(spans) - len(annotation.events))
        sources, targets, labels, scores = zip(*edges, strict=True) if edges else ((), (), (), ())
        anchors = [0, 0]
        for span in spans:
            anchors += span.start, span.end
        self._store._mapping.update(  # One update: PyG's attribute hooks cost more than building the tensors.
            id=id,
            text=text,
            annotation=annotation,
            num_nodes=len(kinds),
            x=torch.from_numpy(_ONE_HOT.take(kinds, 0)),
            anchor=torch.from_numpy(np.array(anchors, np.int64).reshape(-1, 2)),
            edge_index=torch.from_numpy(np.array(sources + targets, np.int64).reshape(2, -1)),
            edge_label=list(labels),
            edge_score=torch.from_numpy(np.array([math.nan if s is None else s for s in scores], np.float32)),
        )

    @property
    def events(self) -> tuple[Event, ...]:
        return self._annotated("events")

    @property
    def tokens(self) -> tuple[Offsets, ...] | None:
        return self._annotated("tokens")

    @property
    def sentences(self) -> tuple[Offsets, ...] | None:
        return self._annotated("sentences")

    @property
    def meta(self) -> Mapping[str, Any]:
        return self._annotated("meta")

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("events", "tokens", "sentences", "meta"):  # PyG would store it where nothing looks.
            raise AttributeError(f"a graph's {name} cannot be assigned; use graph.replace({name}=...)")
        super().__setattr__(name, value)

    def _annotated(self, name: str) -> Any:
        annotation = self._store["annotation"]
        if isinstance(annotation, list):  # A PyG batch has a value a graph, as it has for `text`.
            return [getattr(each, name) for each in annotation]
        return getattr(annotation, name)

    def replace(self, **changes: Any) -> "EventGraph":
        """A new graph with other `events`, `id`, `tokens`, `sentences` or `meta`."""
        fields = {name: getattr(self, name) for name in ("text", "events", "id", "tokens", "sentences", "meta")}
        return EventGraph(**fields | changes)

    def to_networkx(self) -> nx.MultiDiGraph:
        """Nodes have `kind`, `start`, `end` and `text`; edges have `label`, and `score` where there is one."""
        graph: nx.MultiDiGraph = nx.MultiDiGraph(id=self.id, text=self.text)
        graph.add_node(0, kind=NODE_KINDS[TOP], start=0, end=0, text="")
        spans, edges = _nodes_and_edges(self.events)
        for node, span in enumerate(spans, 1):
            kind = TRIGGER if node <= len(self.events) else ARGUMENT
            graph.add_node(node, kind=NODE_KINDS[kind], start=span.start, end=span.end, text=str(span))
        for source, target, label, score in edges:
            graph.add_edge(source, target, label=label, **({} if score is None else {"score": score}))
        return graph

    def to_svg(self, path: str | Path | None = None) -> str:
        """The sentence and its graph as SVG, also written to `path` if one is given."""
        from egraph.viz import draw

        return draw(self).to_svg(path)

    def _repr_svg_(self) -> str | None:
        return None if isinstance(self.text, list) else self.to_svg()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, EventGraph):
            return NotImplemented
        return all(self._store.get(name) == other._store.get(name) for name in ("id", "text", "annotation"))

    def __hash__(self) -> int:
        return hash((str(self._store.get("id")), str(self._store.get("text"))))

    def __repr__(self) -> str:
        if not isinstance(self._store.get("text"), str):
            return super().__repr__()
        text = self.text if len(self.text) <= 60 else self.text[:59] + "…"
        return f"EventGraph({text!r}, [{', '.join(map(str, self.events))}])"


def _nodes_and_edges(events: Sequence[Event]) -> tuple[list[Span], list[tuple[int, int, str, float | None]]]:
    """The span of each node after the top node, and each edge's source, target, label and score."""
    spans = [event.trigger for event in events]
    argument_nodes: dict[tuple[Offsets, ...], int] = {}
    edges = []
    for node, event in enumerate(events, 1):
        edges.append((0, node, event.type, event.score))
        for argument in event.arguments:
            if argument.event is not None:
                target = argument.event + 1
            else:
                target = argument_nodes.setdefault(argument.span.extent, len(spans) + 1)
                if target > len(spans):
                    spans.append(argument.span)
            edges.append((node, target, argument.role, argument.score))
    return spans, edges


def _ordered(name: str, stretches: Iterable[Offsets] | None, text: str) -> tuple[Offsets, ...] | None:
    if stretches is None:
        return None
    checked = tuple([(start, end) for start, end in stretches])
    previous, length = 0, len(text)
    for start, end in checked:
        if not previous <= start <= end <= length:
            raise DataError(
                f"{name} must be in order, apart and inside the text of {length} characters; one is [{start}, {end}]"
            )
        previous = end
    return checked


def _check_events(events: Sequence[Event], text: str) -> None:
    nested = []
    for index, event in enumerate(events):
        _check_span(event.trigger, text)
        for argument in event.arguments:
            _check_span(argument.span, text)
            if argument.event is None:
                continue
            if not 0 <= argument.event < len(events):
                raise DataError(f"an argument refers to event {argument.event}, but there are {len(events)} events")
            if argument.span.extent != events[argument.event].trigger.extent:
                raise DataError(f"argument {argument.text!r} is event {argument.event}, but is not on its trigger")
            nested.append((index, argument.event))
    if any(inner <= outer for outer, inner in nested) and not nx.is_directed_acyclic_graph(nx.DiGraph(nested)):
        raise DataError("an event is its own argument, directly or through other events")


def _check_span(span: Span, text: str) -> None:
    if not 0 <= span.start < span.end <= len(text):
        raise DataError(f"span [{span.start}, {span.end}] is empty or outside the text of {len(text)} characters")
    if text[span.start : span.end] != span.text:
        raise DataError(f"span [{span.start}, {span.end}] is {text[span.start : span.end]!r}, not {span.text!r}")
    if span.pieces:
        _ordered("pieces", span.pieces, text)
        if (span.pieces[0][0], span.pieces[-1][1]) != (span.start, span.end):
            raise DataError(f"the pieces of span [{span.start}, {span.end}] must start and end where it does")
    if span.head is not None:
        _ordered("heads", [span.head], text)
