"""From the classifiers' several opinions to one probability."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

FEATURES = 7
UNFITTED_THRESHOLD = 0.35


class Thresholds(NamedTuple):
    """The least scores. A sentence's best event has its own: its trigger may be in doubt when the event is not."""

    first_event: float
    event: float
    argument: float


class Confidence(nn.Module):
    """A logistic regression, fitted on dev data. Unfitted, it returns its first feature."""

    weight: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("weight", torch.eye(FEATURES)[0].clone())

    def forward(self, features: Tensor) -> Tensor:
        return (features * self.weight).sum(-1).sigmoid()


def joint_probability(mass: Tensor, presence: Tensor, label: Tensor) -> Tensor:
    """The node's mass and the edge's presence partly repeat each other, hence the root."""
    return mass.clamp(max=1).sqrt() * presence.sigmoid() * label.sigmoid()


def features(joint: Tensor, mass: Tensor, presence: Tensor, label: Tensor, share: Tensor, context: Tensor) -> Tensor:
    """[edges, FEATURES]. `share` is the label's against other labels, and `context` one more probability."""
    probabilities = torch.stack([joint, mass, presence.sigmoid(), label.sigmoid(), share, context], -1)
    return torch.cat([probabilities.logit(1e-4), torch.ones_like(joint)[:, None]], -1)
