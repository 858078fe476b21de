"""Figure 3, boxes 4a and 4b: which queries are nodes, and the words that each is anchored to."""

from dataclasses import dataclass, fields

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from egraph.model.architecture import Architecture
from egraph.model.layers import DISTANCES, MASKED, Dropout, distance_bucket, take

NO_NODE = 0  # The other two classes are graph.TRIGGER and graph.ARGUMENT.


class NodeClassifier(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.dropout = Dropout(architecture.node_dropout)
        self.output = nn.Linear(architecture.width, 3)

    def forward(self, queries: Tensor) -> Tensor:
        """[windows, queries, 3]: no node, trigger, argument."""
        return self.output(self.dropout(queries))


class AnchorClassifier(nn.Module):
    """Deep biaffine attention from queries to words, with a bias for their distance."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        width = architecture.anchor_width
        self.dropout = Dropout(architecture.anchor_dropout)
        self.query = nn.Linear(architecture.width, width)
        self.word = nn.Linear(architecture.width, width)
        self.bilinear = nn.Linear(width, 3 * width)
        self.distance = nn.Linear(width, 3 * DISTANCES)
        self.distance.bias.data = -0.5 * (torch.arange(DISTANCES) - DISTANCES // 2).abs().repeat(3)

    def forward(self, queries: Tensor, homes: Tensor, words: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Logits [windows, queries, words] of being a node's first word, its last word, and any of its words.

        `homes` [windows, queries] is each query's own word, which its span always contains.
        """
        query = F.gelu(self.query(self.dropout(queries)))
        word = F.gelu(self.word(self.dropout(words)))
        offset = torch.arange(words.shape[1], device=words.device) - homes[..., None]  # [windows, queries, words]
        scores = torch.einsum("bqkh,bwh->bqkw", self.bilinear(query).unflatten(-1, (3, -1)), word)
        buckets = distance_bucket(offset)[:, :, None].expand_as(scores)
        scores = scores.float() + self.distance(query).unflatten(-1, (3, -1)).gather(-1, buckets)
        first, last, inside = scores.masked_fill(~mask[:, None, None], MASKED).unbind(2)
        return first.masked_fill(offset > 0, MASKED), last.masked_fill(offset < 0, MASKED), inside


@dataclass
class Votes:
    """What the queries say, as probabilities. Several queries may vote for one span."""

    queries: Tensor  # [windows, queries, width]
    kind: Tensor  # [windows, queries, 3]
    first: Tensor  # [windows, queries, words]
    last: Tensor
    inside: Tensor

    def span_mass(self, kind: int) -> Tensor:
        """[windows, first word, last word]: the expected number of nodes of a kind on each span."""
        return (self.kind[..., kind, None] * self.first).mT @ self.last

    def for_spans(self, kind: int, first: Tensor, last: Tensor) -> Tensor:
        """[windows, spans, queries]: each query's vote for each of the given spans."""
        return self.kind[:, None, :, kind] * take(self.first.mT, first) * take(self.last.mT, last)


@dataclass
class Nodes:
    """Candidate nodes; every tensor starts with [windows, nodes]."""

    first: Tensor
    last: Tensor
    real: Tensor  # false at padding
    mass: Tensor
    states: Tensor  # [..., width]
    inside: Tensor  # [..., words], probabilities

    def __add__(self, other: "Nodes") -> "Nodes":
        return Nodes(*(torch.cat([getattr(self, f.name), getattr(other, f.name)], 1) for f in fields(self)))


class NodeBuilder(nn.Module):
    """A node's vector: the queries that voted for its span, and the span's ends, mean and length."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.dropout = Dropout(architecture.edge_dropout)
        self.projection = nn.Linear(3 * architecture.width, architecture.width)
        self.length = nn.Embedding(DISTANCES, architecture.width)
        nn.init.normal_(self.length.weight, std=0.1)

    def forward(self, words: Tensor, votes: Votes, kind: int, first: Tensor, last: Tensor, real: Tensor) -> Nodes:
        shares = votes.for_spans(kind, first, last)
        mass = shares.sum(-1)
        shares = shares / mass[..., None].clamp(min=1e-20)
        positions = torch.arange(words.shape[1], device=words.device)
        covered = (positions >= first[..., None]) & (positions <= last[..., None])  # [windows, nodes, words]
        mean = (covered / (last - first + 1).clamp(min=1)[..., None]) @ words
        span = self.projection(self.dropout(torch.cat([take(words, first), take(words, last), mean], -1)))
        states = shares @ votes.queries + span + self.length(distance_bucket(last - first))
        return Nodes(first, last, real, mass, states, shares @ votes.inside)


def likeliest_spans(mass: Tensor, count: int) -> tuple[Tensor, Tensor, Tensor]:
    """First words, last words and masses [windows, count] of the best spans in [windows, words, words]."""
    words = mass.shape[-1]
    best, places = mass.flatten(1).topk(min(count, words * words))
    return places // words, places % words, best
