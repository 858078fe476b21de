"""The training pass: the network's dense tensors against gold, as named losses summed over a batch."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from egraph.graph import ARGUMENT, TRIGGER
from egraph.model.batch import Batch
from egraph.model.layers import MASKED, take
from egraph.model.network import Network
from egraph.model.nodes import NO_NODE, Nodes, Votes, likeliest_spans
from egraph.training.matching import match, matching_costs
from egraph.training.settings import Settings
from egraph.training.targets import Targets


class Proposal(NamedTuple):
    """What the network says before the matching; `kind`, `first` and `last` are log probabilities."""

    words: Tensor
    queries: Tensor
    mask: Tensor
    kind: Tensor
    first: Tensor
    last: Tensor
    inside: Tensor
    costs: Tensor


class Losses(nn.Module):
    def __init__(self, network: Network, settings: Settings) -> None:
        super().__init__()
        self.network, self.settings = network, settings

    def forward(self, batch: Batch, targets: Targets) -> Tensor:
        proposal = self.propose(batch, targets)
        return self.total(proposal, match(proposal.costs).to(self.network.device), batch, targets)

    def propose(self, batch: Batch, targets: Targets) -> Proposal:
        network = self.network
        words, queries, mask = network.read(batch)
        homes = torch.arange(queries.shape[1], device=words.device) // self.settings.queries
        kind = network.node_classifier(queries).log_softmax(-1)
        with network.small_autocast():
            first, last, inside = network.anchor_classifier(queries, homes.expand_as(mask), words, batch.word_mask)
        first, last = first.log_softmax(-1), last.log_softmax(-1)
        costs = matching_costs(kind, first, last, homes, targets, self.settings.lead_bias)
        return Proposal(words, queries, mask, kind, first, last, inside, costs)

    def total(self, proposal: Proposal, matched: Tensor, batch: Batch, targets: Targets) -> Tensor:
        network, settings = self.network, self.settings
        words, queries, mask, kind, first, last, inside, _ = proposal
        loss = node_loss(kind, mask, matched, targets, settings.focal_gamma)
        loss = loss + anchor_loss(first, last, inside, batch.word_mask, matched, targets)

        with torch.no_grad():
            votes = Votes(queries, kind.exp() * mask[..., None], first.exp(), last.exp(), inside.sigmoid())
        slots = targets.types.shape[1]
        triggers = self._candidates(words, votes, targets, TRIGGER, slice(slots), settings.false_triggers)
        presence, labels = network.classify_triggers(triggers)
        gold = F.pad(targets.types, (0, 0, 0, labels.shape[1] - slots))
        loss = loss + edge_loss(presence, labels, gold, triggers.real[..., None].expand_as(gold))
        if not targets.events.numel() or not network.ontology.roles:
            return loss

        spans = self._candidates(words, votes, targets, ARGUMENT, slice(slots, None), settings.false_arguments)
        nodes, span_slots = network.possible_arguments(triggers, spans), spans.real.shape[1]
        is_event, window, slot, type = targets.events
        with network.small_autocast():
            sources, seen = network.event_reader(words, batch.word_mask, triggers, nodes, window, slot, type)
            presence, labels = network.role_edges(sources, seen)
        is_edge, event, to_event, node, role, start = targets.edges
        place = event * seen.shape[1] + node + to_event * span_slots
        gold = labels.new_zeros(labels.numel()).index_add_(0, place * labels.shape[2] + role, is_edge.float())
        allowed = network.allowed_roles(nodes, span_slots, window, type) & (is_event > 0)[:, None, None]
        loss = loss + edge_loss(presence, labels, gold.view_as(labels), allowed)
        if network.siblings is not None and targets.pairs.numel():
            together = network.siblings(seen.flatten(0, 1).index_select(0, place), role, start, targets.pairs[:2])
            loss = loss + sibling_loss(together, targets)
        return loss

    def _candidates(self, words: Tensor, votes: Votes, targets: Targets, kind: int, slots: slice, false: int) -> Nodes:
        """The gold nodes, then the model's own likeliest mistakes, which the edge classifiers learn to turn down."""
        first, last, real = targets.first[:, slots], targets.last[:, slots], targets.kind[:, slots] == kind
        with torch.no_grad():
            mass = votes.span_mass(kind).triu_()
            mass.flatten(1).scatter_add_(1, first * words.shape[1] + last, real * MASKED)
            false_first, false_last, false_mass = likeliest_spans(mass, false)
        first, last = torch.cat([first, false_first], 1), torch.cat([last, false_last], 1)
        with self.network.small_autocast():
            return self.network.node_builder(words, votes, kind, first, last, torch.cat([real, false_mass > 0], 1))


def node_loss(kind: Tensor, mask: Tensor, matched: Tensor, targets: Targets, gamma: float) -> Tensor:
    """Focal cross-entropy over all queries; the unmatched ones are no node."""
    gold = torch.full_like(mask, NO_NODE, dtype=torch.long)
    gold.scatter_add_(1, matched.clamp(min=0), targets.kind * (matched >= 0))
    likelihood = kind.gather(-1, gold[..., None])[..., 0]
    return -(likelihood * (1 - likelihood.detach().exp()) ** gamma * mask).sum()


def anchor_loss(first: Tensor, last: Tensor, inside: Tensor, mask: Tensor, matched: Tensor, targets: Targets) -> Tensor:
    first, last, inside = (take(scores, matched.clamp(min=0)) for scores in (first, last, inside))
    ends = first.gather(-1, targets.first[..., None]) + last.gather(-1, targets.last[..., None])
    membership = F.binary_cross_entropy_with_logits(inside, targets.inside, reduction="none") * mask[:, None]
    # A span has many words and only two ends; the root keeps long sentences from drowning the other losses.
    membership = membership.sum(-1) * mask.sum(-1, keepdim=True).rsqrt()
    return ((membership - ends[..., 0]) * (matched >= 0)).sum()


def edge_loss(presence: Tensor, labels: Tensor, gold: Tensor, allowed: Tensor) -> Tensor:
    """Presence over all possible edges, and labels over the gold ones; `gold` is [sources, targets, labels]."""
    gold = gold * allowed
    count = gold.sum(-1)
    present = (count > 0).float()
    loss = F.binary_cross_entropy_with_logits(presence, present, reduction="none") * allowed.any(-1)
    each_label = (F.binary_cross_entropy_with_logits(labels, gold, reduction="none") * allowed).sum(-1)
    # The softmax makes labels compete, which learns rare ones far sooner than independent decisions do.
    competing = -(labels.masked_fill(~allowed, MASKED).log_softmax(-1) * gold).sum(-1) / count.clamp(min=1)
    return (loss + present * (each_label + competing)).sum()


def sibling_loss(together: Tensor, targets: Targets) -> Tensor:
    """Pairs grow with the square of an event's arguments, so each is weighted down by that number."""
    gold, arguments = targets.pairs[2:]
    weight = torch.where(arguments > 0, 2 / arguments, 0)
    return F.binary_cross_entropy_with_logits(together, gold.float(), weight, reduction="sum")
