"""Which query answers for which gold node: scipy's Hungarian assignment."""

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor

from egraph.model.layers import take
from egraph.model.nodes import NO_NODE
from egraph.training.targets import Targets

_FORBIDDEN = 1e6


@torch.no_grad()
def matching_costs(kind: Tensor, first: Tensor, last: Tensor, homes: Tensor, targets: Targets, lead: float) -> Tensor:
    """[windows, gold nodes, queries]. A node may match only the queries of its own words.

    `kind` [windows, queries, 3], `first` and `last` [windows, queries, words] are log probabilities, and `homes`
    [queries] is each query's word. The bonus `lead` for a node's first word keeps its queries from sharing it out.
    """
    gain = take((kind - kind[..., NO_NODE, None]).mT, targets.kind)
    gain = gain + take(first.mT, targets.first) + take(last.mT, targets.last)
    gain = gain + lead * (homes == targets.first[..., None])
    return torch.where(targets.inside[..., homes] > 0, -gain.nan_to_num(0, 0, 0), _FORBIDDEN)


def match(costs: Tensor) -> Tensor:
    """Each gold node's query [windows, nodes], on the host; -1 for padding, and where its words have none left."""
    matched = np.full(costs.shape[:2], -1)
    for row, cost in enumerate(costs.cpu().numpy()):
        possible = (cost < _FORBIDDEN).any(1).nonzero()[0]
        nodes, queries = linear_sum_assignment(cost[possible])
        matched[row, possible[nodes]] = np.where(cost[possible[nodes], queries] < _FORBIDDEN, queries, -1)
    return torch.from_numpy(matched)
