"""Which query answers for which gold node: scipy's Hungarian assignment."""

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor

from egraph.model.batch import to_device
from egraph.model.layers import take
from egraph.model.nodes import NO_NODE
from egraph.training.targets import Targets

_FORBIDDEN = 1e6


@torch.no_grad()
def match(kind: Tensor, first: Tensor, last: Tensor, homes: Tensor, targets: Targets, lead_bias: float = 0) -> Tensor:
    """The query of each gold node, [windows, nodes]; -1 for padding and for a node whose words have none left.

    `kind` [windows, queries, 3], `first` and `last` [windows, queries, words] are log probabilities, and `homes`
    [queries] is each query's word. A node may match only the queries of its own words.
    """
    gain = take((kind - kind[..., NO_NODE, None]).mT, targets.kind)  # [windows, nodes, queries]
    gain = gain + take(first.mT, targets.first) + take(last.mT, targets.last)
    gain = gain + lead_bias * (homes == targets.first[..., None])
    costs = torch.where(targets.inside[..., homes] > 0, -gain.nan_to_num(0, 0, 0), _FORBIDDEN).cpu().numpy()
    matched = np.full(costs.shape[:2], -1)
    for row, cost in enumerate(costs):
        nodes, queries = linear_sum_assignment(cost)
        matched[row, nodes] = np.where(cost[nodes, queries] < _FORBIDDEN, queries, -1)
    return to_device(matched, kind.device)
