"""Fits scores and thresholds on dev data, so that a score of 0.8 is right four times in five."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np
import torch
from scipy.optimize import minimize
from scipy.special import expit

from egraph.graph import EventGraph
from egraph.model.batch import Batch, batches_by_size
from egraph.model.confidence import FEATURES, Confidence
from egraph.model.decoding import span_of
from egraph.model.model import Model
from egraph.model.prediction import predict, read

_LEAST_EVENTS = 30  # With fewer, the fit would be noise, and the unfitted scores are better.
_THRESHOLDS = np.arange(0.15, 0.61, 0.05)


@dataclass
class _Found:
    """Predicted edges with the tuples that they are scored as."""

    keys: list[Hashable] = field(default_factory=list)
    features: list[np.ndarray] = field(default_factory=lambda: [np.empty((0, FEATURES))])
    event: list[int] = field(default_factory=list)

    def fit(self, scorer: Confidence, gold: set[Hashable]) -> None:
        features = np.concatenate(self.features)
        right = np.array([key in gold for key in self.keys], float)
        prior = np.eye(FEATURES)[0]

        def loss_and_gradient(weight: np.ndarray) -> tuple[float, np.ndarray]:
            logits, drift = features @ weight, weight - prior
            loss = np.logaddexp(0, logits).sum() - right @ logits + 2 * drift @ drift
            return loss, features.T @ (expit(logits) - right) + 4 * drift

        scorer.weight.copy_(torch.from_numpy(minimize(loss_and_gradient, prior, jac=True, method="L-BFGS-B").x))

    def scores(self, scorer: Confidence) -> np.ndarray:
        return expit(np.concatenate(self.features) @ scorer.weight.cpu().numpy())

    def f1(self, kept: np.ndarray, gold: set[Hashable]) -> float:
        predicted = {self.keys[row] for row in kept.nonzero()[0]}
        return 2 * len(predicted & gold) / max(1, len(predicted) + len(gold))


def calibrate(model: Model, dev: Sequence[EventGraph]) -> None:
    network = model.network.eval()
    events = [(number, event) for number, graph in enumerate(dev) for event in graph.events]
    if len(events) < _LEAST_EVENTS or network.architecture.decoding == "paper":
        return
    gold_events: set[Hashable] = {(n, event.type, event.trigger.extent) for n, event in events}
    gold_arguments: set[Hashable] = {(n, e.type, a.role, a.span.extent) for n, e in events for a in e.arguments}

    # An event's score is a feature of its arguments' scores, so events are fitted first.
    _find(model, dev, (0.03, 1))[0].fit(network.event_confidence, gold_events)
    triggers, arguments = _find(model, dev, (_THRESHOLDS[0], 0.03))
    arguments.fit(network.argument_confidence, gold_arguments)
    event_scores, argument_scores = triggers.scores(network.event_confidence), arguments.scores(network.argument_confidence)

    def quality(thresholds: tuple[float, float]) -> float:
        kept = event_scores >= thresholds[0]
        kept_arguments = kept[arguments.event] & (argument_scores >= thresholds[1])
        # The slight pull to the middle settles what the dev data cannot tell apart.
        pull = 0.1 * sum((threshold - 0.35) ** 2 for threshold in thresholds)
        return triggers.f1(kept, gold_events) + arguments.f1(kept_arguments, gold_arguments) - pull

    best = max(product(_THRESHOLDS, _THRESHOLDS), key=quality)
    network.event_confidence.threshold.fill_(best[0])
    network.argument_confidence.threshold.fill_(best[1])


def _find(model: Model, dev: Sequence[EventGraph], thresholds: tuple[float, float]) -> tuple[_Found, _Found]:
    network, ontology = model.network, model.network.ontology
    work = [(n, window) for n, g in enumerate(dev) for window in model.windows(g.text, g.tokens, g.sentences)]
    triggers, arguments = _Found(), _Found()
    for positions in batches_by_size([window for _, window in work], 2048):
        numbers, windows = zip(*(work[position] for position in positions), strict=True)
        batch = Batch.of(windows, model.subwords).to(network.device)
        prediction = predict(network, batch, read(network, batch), thresholds)
        events, edges = prediction.events, prediction.arguments
        for edge, event in enumerate(edges.source):
            row = events.source[event]
            span = span_of(edges, edge, windows[row], dev[numbers[row]].text)
            type, role = ontology.types[events.label[event]], ontology.roles[edges.label[edge]]
            arguments.keys.append((numbers[row], type, role, span.extent))
            arguments.event.append(len(triggers.keys) + event)
        for event, row in enumerate(events.source):
            span = span_of(events, event, windows[row], dev[numbers[row]].text)
            triggers.keys.append((numbers[row], ontology.types[events.label[event]], span.extent))
        for found, features in ((triggers, events.features), (arguments, edges.features)):
            if features is not None:
                found.features.append(features.cpu().numpy())
    return triggers, arguments
