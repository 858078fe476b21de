"""A batch of examples as dense gold tensors."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from egraph.graph import ARGUMENT, TRIGGER
from egraph.model.batch import Tensors
from egraph.model.edges import sibling_pairs
from egraph.ontology import Ontology
from egraph.training.examples import Example


@dataclass
class Targets(Tensors):
    """Gold nodes are [windows, nodes], triggers first and then argument spans. Padding is zeros everywhere."""

    kind: Tensor
    first: Tensor
    last: Tensor
    inside: Tensor  # [windows, nodes, words]
    types: Tensor  # [windows, triggers, types]
    events: Tensor  # [4, events]: one, window, trigger slot, type
    edges: Tensor  # [6, edges]: one, event, whether to a trigger, slot among triggers or spans, role, first word
    pairs: Tensor  # [4, pairs]: two edges, whether they share an event, and how many edges their trigger has

    @classmethod
    def of(cls, examples: Sequence[Example], ontology: Ontology, words: int, few_shapes: bool = False) -> "Targets":
        def room(count: int, least: int) -> int:
            return max(least, 1 << (count - 1).bit_length()) if few_shapes else count

        def table(rows: Sequence[Sequence[int]], columns: int, least: int) -> np.ndarray:
            padded = np.zeros((columns, room(len(rows), least)), np.int64)
            padded[:, : len(rows)] = np.array(rows, np.int64).reshape(-1, columns).T
            return padded

        triggers, spans = [example.triggers for example in examples], [example.spans for example in examples]
        trigger_slots, span_slots = room(max(1, *map(len, triggers)), 16), room(max(1, *map(len, spans)), 16)
        nodes = np.zeros((3, len(examples), trigger_slots + span_slots), np.int64)
        inside = np.zeros((*nodes.shape[1:], words), np.float32)
        types = np.zeros((len(examples), trigger_slots, len(ontology.types)), np.float32)
        events: list[tuple[int, ...]] = []
        edges: list[tuple[int, ...]] = []
        apart = set()
        for row, example in enumerate(examples):
            for kind, anchors, offset in ((TRIGGER, triggers[row], 0), (ARGUMENT, spans[row], trigger_slots)):
                for slot, (first, last, gaps) in enumerate(anchors, offset):
                    nodes[:, row, slot] = kind, first, last
                    inside[row, slot, first : last + 1] = 1
                    for gap in gaps:
                        inside[row, slot, gap] = 0
            apart |= {(one + len(edges), other + len(edges)) for one, other in example.apart}
            for event, to_event, anchor, role in example.edges:
                slot = (triggers if to_event else spans)[row].index(anchor)
                edges.append((1, len(events) + event, to_event, slot, role, anchor.first))
            events += [(1, row, triggers[row].index(anchor), type) for anchor, type in example.events]
        for _, row, slot, type in events:
            types[row, slot, type] = 1

        pairs = []
        if ontology.repeating_types and edges:
            sources, sizes = [edge[1] for edge in edges], Counter(edge[1] for edge in edges)
            repeats = [ontology.types[events[source][3]] in ontology.repeating_types for source in sources]
            found = sibling_pairs(*map(torch.tensor, (sources, [edge[5] for edge in edges], repeats))).T.tolist()
            pairs = [(i, j, (min(i, j), max(i, j)) not in apart, sizes[sources[i]]) for i, j in found]
        arrays = (*nodes, inside, types, table(events, 4, 64), table(edges, 6, 256), table(pairs, 4, 1024))
        return cls(*map(torch.from_numpy, arrays))
