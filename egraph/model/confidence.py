"""From the classifiers' several opinions to one probability."""

import torch
from torch import Tensor, nn

FEATURES = 7


class Confidence(nn.Module):
    """A logistic regression and a threshold, both fitted on dev data. Unfitted, it returns its first feature."""

    weight: Tensor
    threshold: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("weight", torch.empty(FEATURES))
        self.register_buffer("threshold", torch.empty(()))
        self.reset()

    def reset(self) -> None:
        self.weight.copy_(torch.eye(FEATURES)[0])
        self.threshold.fill_(0.35)

    def forward(self, features: Tensor) -> Tensor:
        return (features * self.weight).sum(-1).sigmoid()


def joint_probability(mass: Tensor, presence: Tensor, label: Tensor) -> Tensor:
    """The node's mass and the edge's presence partly repeat each other, hence the root."""
    return mass.clamp(max=1).sqrt() * presence.sigmoid() * label.sigmoid()


def features(joint: Tensor, mass: Tensor, presence: Tensor, label: Tensor, share: Tensor, context: Tensor) -> Tensor:
    """[edges, FEATURES]. `share` is the label's against other labels, and `context` one more probability."""
    probabilities = torch.stack([joint, mass, presence.sigmoid(), label.sigmoid(), share, context], -1)
    return torch.cat([probabilities.logit(1e-4), torch.ones_like(joint)[:, None]], -1)
