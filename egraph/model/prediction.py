"""From a batch to scored edges, as tensors. Anchors and edges are scored only where a node is likely."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
import torch.nn.functional as F
from torch import Tensor

from egraph.graph import ARGUMENT, TRIGGER
from egraph.model import confidence
from egraph.model.batch import Batch
from egraph.model.edges import pairs_within, sibling_pairs
from egraph.model.layers import MASKED, take
from egraph.model.network import Network
from egraph.model.nodes import NO_NODE, Nodes, Votes, likeliest_spans

# Below this probability a query, span or edge is not worth the next stage's work.
_FLOOR = 0.01
# Argument scores were fitted on predicted events, never certain ones, so a given event counts as a very likely one.
_AS_SURE_AS = 0.9

GivenTrigger = tuple[int, int, int]  # first word, last word, type


@dataclass
class Edges:
    """Labelled edges, as lists of equal length. A source is a window for an event and an event for an argument."""

    source: list[int] = field(default_factory=list)
    label: list[int] = field(default_factory=list)
    first: list[int] = field(default_factory=list)
    last: list[int] = field(default_factory=list)
    score: list[float] = field(default_factory=list)
    to_event: list[bool] = field(default_factory=list)
    gaps: dict[int, list[int]] = field(default_factory=dict)  # the words that an edge's span leaves out
    features: Tensor | None = None


@dataclass
class Prediction:
    events: Edges
    arguments: Edges
    apart: set[tuple[int, int]]  # arguments of one trigger that belong to different events, lower index first


@torch.inference_mode()
def read(network: Network, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
    """The encoder's and decoder's part, which a GPU does without making Python wait."""
    return network.read(batch)


@torch.inference_mode()
def predict(
    network: Network,
    batch: Batch,
    reading: tuple[Tensor, Tensor, Tensor],
    thresholds: confidence.Thresholds,
    given: Sequence[Sequence[GivenTrigger]] | None = None,
) -> Prediction:
    """Edges that reach the event and argument thresholds. With `given` triggers for each window, only arguments."""
    words, queries, mask = reading
    votes = _vote(network, batch, words, queries, mask)
    if given is None:
        triggers = _candidates(network, words, votes, TRIGGER)
        (window, slot, type), score, features = _find_events(network, batch, triggers, thresholds)
    else:
        triggers, (window, slot, type) = _given_events(network, words, votes, given)
        score, features = torch.ones(len(window), device=words.device), None
    events = _edges(network, triggers, window, window, slot, type, score, features)
    if not len(window) or not network.ontology.roles:
        return Prediction(events, Edges(), set())

    spans = _candidates(network, words, votes, ARGUMENT)
    nodes = network.possible_arguments(triggers, spans)
    with network.small_autocast():
        sources, seen = network.event_reader(words, batch.word_mask, triggers, nodes, window, slot, type)
    presence, labels = network.role_edges(sources, seen)
    labels = labels.masked_fill(~network.allowed_roles(nodes, spans.real.shape[1], window, type), MASKED)
    (event, node, role), argument_score, features = _choose(
        network,
        network.argument_confidence,
        (nodes.first[window], nodes.last[window], nodes.mass[window]),
        presence,
        labels,
        (score if given is None else score * _AS_SURE_AS)[:, None, None],
        thresholds.argument,
        spans=spans.real.shape[1],
    )
    arguments = _edges(network, nodes, event, window[event], node, role, argument_score, features)
    arguments.to_event = (node >= spans.real.shape[1]).tolist()
    apart: set[tuple[int, int]] = set()
    if network.siblings is not None:
        first = nodes.first[window[event], node]
        pairs = sibling_pairs(event, first, network.repeats[type[event]])
        if pairs.numel():
            together = network.siblings(seen[event, node], role, first, pairs) > 0
            apart = set(zip(*pairs[:, ~together].sort(0).values.tolist(), strict=True))
    return Prediction(events, arguments, apart)


def _vote(network: Network, batch: Batch, words: Tensor, queries: Tensor, mask: Tensor) -> Votes:
    kind = network.node_classifier(queries).softmax(-1)
    as_released = network.architecture.decoding == "paper"
    likelihood = (1 - kind[..., NO_NODE]) * mask
    floor = 0.5 if as_released else _FLOOR
    likelihood, chosen = likelihood.topk(max(1, int((likelihood > floor).sum(1).max())))
    queries, kind = take(queries, chosen), take(kind, chosen) * (likelihood > floor)[..., None]
    homes = chosen // network.architecture.queries
    first, last, inside = network.anchor_classifier(queries, homes, words, batch.word_mask)
    if as_released:  # Every decision is hard: a node's words are those above one half.
        kind = F.one_hot(kind.argmax(-1), 3) * (inside > 0).any(-1, keepdim=True).float()
        order = torch.arange(1, words.shape[1] + 1, device=words.device)
        first, last = (-MASKED * (inside > 0) * rank for rank in (order.flip(0), order))
    first = first.masked_fill(batch.joined[:, None], 2 * MASKED)
    last = last.masked_fill(batch.joined.roll(-1, 1)[:, None], 2 * MASKED)
    return Votes(queries, kind, first.softmax(-1), last.softmax(-1), inside.sigmoid())


def _candidates(network: Network, words: Tensor, votes: Votes, kind: int) -> Nodes:
    mass = votes.span_mass(kind).triu_()
    first, last, best = likeliest_spans(mass, max(1, int((mass > _FLOOR).sum((1, 2)).max())))
    # In the order of the text, which is the order that the sibling classifier learned from.
    order = (first * words.shape[1] + last).argsort(1)
    first, last, best = first.gather(1, order), last.gather(1, order), best.gather(1, order)
    return network.node_builder(words, votes, kind, first, last, best > _FLOOR)


def _find_events(
    network: Network, batch: Batch, triggers: Nodes, thresholds: confidence.Thresholds
) -> tuple[Tensor, Tensor, Tensor | None]:
    presence, labels = network.classify_triggers(triggers)
    labels = labels.masked_fill(~triggers.real[..., None], MASKED)
    # Where a sentence surely has an event but its trigger is in doubt, the best of the rivals deserves more.
    joint = confidence.joint_probability(triggers.mass[..., None], presence[..., None], labels)
    lead = joint / (joint.sum(1, keepdim=True) + 0.1)
    spans = triggers.first, triggers.last, triggers.mass
    places, score, features = _choose(
        network, network.event_confidence, spans, presence, labels, lead, thresholds.first_event
    )
    window, slot, _ = places
    best = score.new_zeros(len(labels)).scatter_reduce_(0, window, score, "amax")
    kept = ((score >= thresholds.event) | (score == best[window])) & batch.core[window, triggers.first[window, slot]]
    return places[:, kept], score[kept], features[kept]


def _given_events(
    network: Network, words: Tensor, votes: Votes, given: Sequence[Sequence[GivenTrigger]]
) -> tuple[Nodes, Tensor]:
    most = max(1, *map(len, given))
    table = torch.tensor([[*each, *[(0, 0, -1)] * (most - len(each))] for each in given], device=words.device)
    first, last, type = table.unbind(-1)
    triggers = network.node_builder(words, votes, TRIGGER, first, last, type >= 0)
    triggers.mass = triggers.real.float()
    window, slot = triggers.real.nonzero().T
    return triggers, torch.stack([window, slot, type[window, slot]])


def _choose(
    network: Network,
    scorer: confidence.Confidence,
    targets: tuple[Tensor, Tensor, Tensor],
    presence: Tensor,
    labels: Tensor,
    context: Tensor,
    threshold: float,
    spans: int = 0,
) -> tuple[Tensor, Tensor, Tensor]:
    """The edges to keep among [sources, targets, labels]: their [3, edges] indices, scores and features.

    `targets` is first words, last words and masses; those from `spans` on are triggers.
    """
    first, last, mass = targets
    as_released = network.architecture.decoding == "paper"
    if as_released:
        joint = presence.sigmoid()[..., None] * F.one_hot(labels.argmax(-1), labels.shape[-1]) * (labels > MASKED)
    else:
        joint = confidence.joint_probability(mass[..., None], presence[..., None], labels)
    places = (joint > _FLOOR).nonzero().T
    source, target, label = places
    features = confidence.features(
        joint[source, target, label],
        mass[source, target],
        presence[source, target],
        labels[source, target, label],
        labels[source, target].softmax(-1).gather(1, label[:, None])[:, 0],
        context.expand_as(labels)[source, target, label],
    )
    score = joint[source, target, label] if as_released else scorer(features)
    kept = score >= threshold
    if not as_released:  # Of overlapping spans with one source and label, only the best stays.
        left, right = pairs_within(source.contiguous())
        first, last, is_trigger = first[source, target], last[source, target], target >= spans
        rivals = (label[left] == label[right]) & (is_trigger[left] == is_trigger[right])
        rivals &= (first[left] <= last[right]) & (first[right] <= last[left])
        kept[torch.where(score[left] < score[right], left, right)[rivals]] = False
    return places[:, kept], score[kept], features[kept]


def _edges(
    network: Network,
    nodes: Nodes,
    source: Tensor,
    window: Tensor,
    slot: Tensor,
    label: Tensor,
    score: Tensor,
    features: Tensor | None,
) -> Edges:
    first, last = nodes.first[window, slot], nodes.last[window, slot]
    sources, labels, firsts, lasts = torch.stack([source, label, first, last]).tolist()
    edges = Edges(sources, labels, firsts, lasts, score.cpu().double().round(decimals=4).tolist(), features=features)
    if network.ontology.discontinuous or network.architecture.decoding == "paper":
        inside = nodes.inside[window, slot]  # [edges, words]
        positions = torch.arange(inside.shape[1], device=inside.device)
        left_out = (inside < 0.5) & (positions > first[:, None]) & (positions < last[:, None])
        for edge, word in left_out.nonzero().tolist():
            edges.gaps.setdefault(edge, []).append(word)
    return edges
