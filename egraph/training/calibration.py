"""Fits scores and thresholds on dev data, so that a score of 0.8 is right four times in five."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np
import torch
from scipy.optimize import minimize
from scipy.special import expit

from egraph.graph import EventGraph
from egraph.model.batch import Batch, batches_by_size
from egraph.model.confidence import FEATURES, UNFITTED_THRESHOLD, Confidence, Thresholds
from egraph.model.decoding import span_of
from egraph.model.model import Model
from egraph.model.prediction import predict, read

_LEAST_EVENTS = 30  # With fewer, the fit would be noise, and the unfitted scores are better.
_GRID = [round(0.05 * step, 2) for step in range(2, 13)]


@dataclass
class _Found:
    """Predicted edges, with the tuples that they are scored as. The last item of an argument's is its trigger."""

    keys: list[tuple] = field(default_factory=list)
    features: list[np.ndarray] = field(default_factory=lambda: [np.empty((0, FEATURES))])
    source: list[int] = field(default_factory=list)  # an event's window, or an argument's event

    def fit(self, scorer: Confidence, right: Sequence[bool]) -> np.ndarray:
        """Fits the scorer, drawn towards its unfitted weights, and returns the edges' new scores."""
        features, prior, gold = np.concatenate(self.features), np.eye(FEATURES)[0], np.array(right, float)

        def loss_and_gradient(weight: np.ndarray) -> tuple[float, np.ndarray]:
            logits, drift = features @ weight, weight - prior
            loss = np.logaddexp(0, logits).sum() - gold @ logits + 2 * drift @ drift
            return loss, features.T @ (expit(logits) - gold) + 4 * drift

        weight = minimize(loss_and_gradient, prior, jac=True, method="L-BFGS-B").x
        scorer.weight.copy_(torch.from_numpy(weight))
        return expit(features @ weight)


def calibrate(model: Model, dev: Sequence[EventGraph]) -> None:
    """Scores come to estimate `trg_c` and `arg_c` precision; thresholds maximise those F1s and the attached one."""
    network = model.network.eval()
    events = [(number, event) for number, graph in enumerate(dev) for event in graph.events]
    if len(events) < _LEAST_EVENTS or network.architecture.decoding == "paper":
        return
    gold_events = {(number, event.type, event.trigger.extent) for number, event in events}
    gold_attached = {(n, e.type, a.role, a.span.extent, e.trigger.extent) for n, e in events for a in e.arguments}
    gold_arguments = {key[:-1] for key in gold_attached}

    # An event's score is a feature of its arguments' scores, so events are fitted first.
    triggers, _ = _find(model, dev, Thresholds(0, 0, 1))
    triggers.fit(network.event_confidence, [key in gold_events for key in triggers.keys])
    triggers, arguments = _find(model, dev, Thresholds(_GRID[0], _GRID[0], 0))
    event_scores = expit(np.concatenate(triggers.features) @ network.event_confidence.weight.cpu().numpy())
    unattached = [key[:-1] for key in arguments.keys]
    argument_scores = arguments.fit(network.argument_confidence, [key in gold_arguments for key in unattached])

    best_of_window = np.zeros(max(triggers.source, default=0) + 1)
    np.maximum.at(best_of_window, triggers.source, event_scores)
    leads, source = event_scores == best_of_window[triggers.source], np.array(arguments.source, int)
    trg_c, arg_c = _f1(triggers.keys, gold_events), _f1(unattached, gold_arguments)
    attached = _f1(arguments.keys, gold_attached)

    def quality(thresholds: Thresholds) -> float:
        kept = event_scores >= np.where(leads, thresholds.first_event, thresholds.event)
        kept_arguments = kept[source] & (argument_scores >= thresholds.argument)
        # The slight pull to the middle settles what the dev data cannot tell apart.
        pull = 0.05 * sum((threshold - UNFITTED_THRESHOLD) ** 2 for threshold in thresholds)
        return trg_c(kept) + arg_c(kept_arguments) + attached(kept_arguments) - pull

    best = max((Thresholds(*each) for each in product(_GRID, repeat=3) if each[0] <= each[1]), key=quality)
    network.thresholds.copy_(torch.tensor(best))


def _f1(keys: Sequence[Hashable], gold: set) -> Callable[[np.ndarray], float]:
    """F1 as a function of which of the predicted `keys` are kept."""
    numbers: dict[Hashable, int] = {}
    numbered = np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)
    right = np.array([key in gold for key in numbers], bool)

    def f1(kept: np.ndarray) -> float:
        predicted = np.bincount(numbered[kept], minlength=len(right)) > 0
        return 2 * (predicted & right).sum() / max(1, predicted.sum() + len(gold))

    return f1


def _find(model: Model, dev: Sequence[EventGraph], thresholds: Thresholds) -> tuple[_Found, _Found]:
    network, ontology = model.network, model.network.ontology
    work = [(n, window) for n, g in enumerate(dev) for window in model.windows(g.text, g.tokens, g.sentences)]
    triggers, arguments = _Found(), _Found()
    for positions in batches_by_size([window for _, window in work], 2048):
        numbers, windows = zip(*(work[position] for position in positions), strict=True)
        batch = Batch.of(windows, model.subwords).to(network.device)
        prediction = predict(network, batch, read(network, batch), thresholds)
        events, edges, earlier = prediction.events, prediction.arguments, len(triggers.keys)
        for event, row in enumerate(events.source):
            span = span_of(events, event, windows[row], dev[numbers[row]].text)
            triggers.keys.append((numbers[row], ontology.types[events.label[event]], span.extent))
            triggers.source.append(positions[row])
        for edge, event in enumerate(edges.source):
            number, type, trigger = triggers.keys[earlier + event]
            span = span_of(edges, edge, windows[events.source[event]], dev[number].text)
            arguments.keys.append((number, type, ontology.roles[edges.label[edge]], span.extent, trigger))
            arguments.source.append(earlier + event)
        for found, features in ((triggers, events.features), (arguments, edges.features)):
            if features is not None:
                found.features.append(features.cpu().numpy())
    return triggers, arguments
