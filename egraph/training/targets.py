"""A batch of examples as dense gold tensors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from egraph.graph import ARGUMENT, TRIGGER
from egraph.model.batch import to_device
from egraph.model.edges import sibling_pairs
from egraph.ontology import Ontology
from egraph.training.examples import Example


@dataclass
class Targets:
    """Gold nodes are [windows, nodes]: the first `trigger_slots` are triggers and the rest argument spans."""

    trigger_slots: int
    kind: Tensor  # NO_NODE at padding
    first: Tensor
    last: Tensor
    inside: Tensor  # [windows, nodes, words]
    events: Tensor  # [3, events]: window, trigger slot, type
    edges: Tensor  # [5, edges]: event, whether to a trigger, slot among triggers or spans, role, first word
    pairs: Tensor  # [2, pairs] of edges
    together: Tensor  # [pairs]

    @classmethod
    def of(cls, examples: Sequence[Example], ontology: Ontology, device: torch.device) -> "Targets":
        triggers, spans = [example.triggers for example in examples], [example.spans for example in examples]
        trigger_slots = max(1, *map(len, triggers))
        nodes = np.zeros((3, len(examples), trigger_slots + max(1, *map(len, spans))), np.int64)
        inside = np.zeros((*nodes.shape[1:], max(len(example.window.words) for example in examples)), np.float32)
        events: list[tuple[int, ...]] = []
        edges: list[tuple[int, ...]] = []
        apart = set()
        for row, example in enumerate(examples):
            for kind, anchors, offset in ((TRIGGER, triggers[row], 0), (ARGUMENT, spans[row], trigger_slots)):
                for slot, (first, last, gaps) in enumerate(anchors, offset):
                    nodes[:, row, slot] = kind, first, last
                    inside[row, slot, first : last + 1] = 1
                    inside[row, slot, list(gaps)] = 0
            apart |= {(one + len(edges), other + len(edges)) for one, other in example.apart}
            for event, to_event, anchor, role in example.edges:
                slot = (triggers if to_event else spans)[row].index(anchor)
                edges.append((len(events) + event, to_event, slot, role, anchor.first))
            events += [(row, triggers[row].index(anchor), type) for anchor, type in example.events]

        event_table = np.array(events, np.int64).reshape(-1, 3).T.copy()
        edge_table = np.array(edges, np.int64).reshape(-1, 5).T.copy()
        repeats = np.array([name in ontology.repeating_types for name in ontology.types])[event_table[2, edge_table[0]]]
        pairs = sibling_pairs(*map(torch.from_numpy, (edge_table[0], edge_table[4], repeats))).numpy()
        together = np.array([(min(pair), max(pair)) not in apart for pair in pairs.T.tolist()], np.float32)
        arrays = (*nodes, inside, event_table, edge_table, pairs, together)
        return cls(trigger_slots, *(to_device(array, device) for array in arrays))
