"""Figure 3, box 4c: edges from the top node to triggers, and from triggers to arguments."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from egraph.model.architecture import Architecture
from egraph.model.layers import DISTANCES, BidirectionalLSTM, Dropout, distance_bucket, take
from egraph.model.nodes import Nodes


class DeepBiaffine(nn.Module):
    """Scores each source against its targets. Unless `full`, each output's matrix is diagonal, so of low rank."""

    def __init__(self, architecture: Architecture, outputs: int) -> None:
        super().__init__()
        width = architecture.edge_width
        self.dropout = Dropout(architecture.edge_dropout)
        self.source = nn.Linear(architecture.width, width)
        self.target = nn.Linear(architecture.width, width)
        shape = (outputs, width, width) if architecture.full_biaffine else (outputs, width)
        self.bilinear = nn.Parameter(torch.zeros(shape))
        self.of_source = nn.Parameter(torch.zeros(outputs, width))
        self.of_target = nn.Parameter(torch.randn(outputs, width) * width**-0.5)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, sources: Tensor, targets: Tensor) -> Tensor:
        """[n, width] and [n, targets, width] -> [n, targets, outputs]."""
        source = F.gelu(self.source(self.dropout(sources)))
        target = self.dropout(F.gelu(self.target(self.dropout(targets))))
        if self.bilinear.dim() == 3:
            paired = target @ torch.einsum("nh,ohk->nko", source, self.bilinear)
        else:
            paired = F.linear(source[:, None] * target, self.bilinear)
        return paired.float() + F.linear(target, self.of_target) + F.linear(source, self.of_source, self.bias)[:, None]


class EdgeClassifier(nn.Module):
    """Edge presence and edge labels. An edge may have several labels, so each has its own logit."""

    def __init__(self, architecture: Architecture, labels: int) -> None:
        super().__init__()
        self.presence = DeepBiaffine(architecture, 1)
        self.label = DeepBiaffine(architecture, labels)

    def forward(self, sources: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        return self.presence(sources, targets)[..., 0], self.label(sources, targets)


class EventReader(nn.Module):
    """Gives a trigger one more query for each of its types, and describes every node as that event sees it."""

    def __init__(self, architecture: Architecture, types: int) -> None:
        super().__init__()
        width, lstm = architecture.width, architecture.event_lstm
        self.type_embedding = nn.Embedding(types, width)
        self.to_first = nn.Embedding(DISTANCES, width)
        self.to_last = nn.Embedding(DISTANCES, width)
        for embedding in (self.type_embedding, self.to_first, self.to_last):
            nn.init.normal_(embedding.weight, std=0.2)
        self.lstm = None
        if lstm:
            self.dropout = Dropout(architecture.edge_dropout)
            self.word = nn.Linear(width, lstm)
            self.event = nn.Linear(width, lstm)
            self.to_word = nn.Embedding(DISTANCES, lstm)
            self.lstm = BidirectionalLSTM(lstm, lstm)
            self.at_trigger = nn.Linear(2 * lstm, width)
            self.at_ends = nn.Linear(4 * lstm, width)

    def forward(
        self, words: Tensor, mask: Tensor, triggers: Nodes, nodes: Nodes, window: Tensor, slot: Tensor, type: Tensor
    ) -> tuple[Tensor, Tensor]:
        """For events given as [events] indices: their vectors [events, width] and nodes [events, nodes, width]."""
        trigger = window * triggers.first.shape[1] + slot
        events = triggers.states.flatten(0, 1).index_select(0, trigger) + self.type_embedding(type)
        start, stop = triggers.first[window, slot, None], triggers.last[window, slot, None]

        def from_trigger(positions: Tensor) -> Tensor:
            return distance_bucket(positions - positions.clamp(start, stop))

        first, last = nodes.first[window], nodes.last[window]
        seen = nodes.states.index_select(0, window) + self.to_first(from_trigger(first))
        seen = seen + self.to_last(from_trigger(last))
        if self.lstm is None:
            return events, seen
        positions = torch.arange(words.shape[1], device=words.device).expand(len(window), -1)
        marked = self.word(self.dropout(words)).index_select(0, window) + self.to_word(from_trigger(positions))
        read = self.dropout(self.lstm(marked + self.event(self.dropout(events))[:, None], mask[window]))
        ends = torch.cat([take(read, first), take(read, last)], -1)
        return events + self.at_trigger(take(read, start)[:, 0]), seen + self.at_ends(ends)


class SiblingClassifier(nn.Module):
    """Whether two arguments of a trigger belong to one event: "Ines went to Porto and Omar to Fez" has two."""

    def __init__(self, architecture: Architecture, roles: int) -> None:
        super().__init__()
        width = architecture.edge_width
        self.dropout = Dropout(architecture.edge_dropout)
        self.role = nn.Embedding(roles, width)
        self.argument = nn.Linear(architecture.width, width)
        self.pair = nn.Linear(3 * width, width)
        self.distance = nn.Embedding(DISTANCES, width)
        self.between = nn.Linear(3, width)
        self.output = nn.Linear(width, 1)

    def forward(self, states: Tensor, role: Tensor, first: Tensor, pairs: Tensor) -> Tensor:
        """Logits [pairs] for [2, pairs] indices into [arguments] tensors; the earlier argument of a pair is first."""
        arguments = self.argument(self.dropout(states)).float() + self.role(role)
        left, right = arguments.index_select(0, pairs[0]), arguments.index_select(0, pairs[1])
        hidden = self.pair(torch.cat([left, right, left * right], -1)).float()
        hidden = hidden + self.distance(distance_bucket(first[pairs[1]] - first[pairs[0]]))
        hidden = hidden + self.between(_rivals(role, pairs))
        return self.output(self.dropout(F.gelu(hidden)))[:, 0]


def _rivals(role: Tensor, pairs: Tensor) -> Tensor:
    """[pairs, 3]: do the two have equal ranks among their roles' arguments, and has each a rival for its role?"""
    same_role = (role[pairs[0]] == role[pairs[1]]) & (pairs[0] != pairs[1])
    rank = torch.zeros_like(role).index_add_(0, pairs[1], same_role.long())
    rivals = rank.index_add(0, pairs[0], same_role.long())
    return torch.stack([rank[pairs[0]] == rank[pairs[1]], rivals[pairs[0]] > 0, rivals[pairs[1]] > 0], -1).float()


def pairs_within(group: Tensor) -> Tensor:
    """[2, pairs]: every `i < j` with `group[i] == group[j]`, for sorted `group`."""
    positions = torch.arange(len(group), device=group.device)
    later = torch.searchsorted(group, group, right=True) - positions - 1
    left = positions.repeat_interleave(later)
    steps = torch.arange(len(left), device=group.device) - (later.cumsum(0) - later)[left]
    return torch.stack([left, left + 1 + steps])


def sibling_pairs(event: Tensor, first: Tensor, eligible: Tensor) -> Tensor:
    """[2, pairs] of the eligible arguments of one event, the earlier in the text first."""
    pairs = pairs_within(event)
    pairs = pairs[:, eligible[pairs[0]]]
    return torch.where(first[pairs[0]] <= first[pairs[1]], pairs, pairs.flip(0))
