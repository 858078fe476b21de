"""What confidences are worth: calibration error, and precision against recall."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence, Set

from egraph.evaluation.counts import Counts
from egraph.evaluation.pairing import Pair, Source, pair_documents
from egraph.evaluation.tuples import argument_tuples, attached, trigger_tuple

Outcome = tuple[float, bool]  # confidence, and whether the prediction is right


def calibration_error(gold: Source, predicted: Source, bins: int = 10) -> dict[str, float | None]:
    """The expected calibration error, from 0 to 1, of `"events"` and of `"arguments"`; None without confidences.

    An event is right by `trg_c`, and an argument by `arg_c`.
    """
    outcomes = confidence_outcomes(pair_documents(gold, predicted))
    return {name: expected_calibration_error(judged, bins) for name, judged in outcomes.items()}


def confidence_outcomes(pairs: Iterable[Pair]) -> dict[str, list[Outcome]]:
    """An outcome for each distinct predicted tuple that has a confidence, under `"events"` and `"arguments"`."""
    events: list[Outcome] = []
    arguments: list[Outcome] = []
    for gold, predicted in pairs:
        scored_events = [(trigger_tuple(event), event.score) for event in predicted.events]
        scored_arguments = [(key[1:], argument.score) for key, _, argument in argument_tuples(predicted.events)]
        events += _judge(scored_events, set(map(trigger_tuple, gold.events)))
        arguments += _judge(scored_arguments, {key[1:] for key in attached(gold.events)})
    return {"events": events, "arguments": arguments}


def expected_calibration_error(outcomes: Sequence[Outcome], bins: int = 10) -> float | None:
    """The gap between confidence and precision in bins of equal width, weighted by the size of the bin."""
    gaps: dict[int, float] = defaultdict(float)
    for confidence, right in outcomes:
        gaps[min(int(confidence * bins), bins - 1)] += confidence - right
    return sum(map(abs, gaps.values())) / len(outcomes) if outcomes else None


def precision_recall_curve(outcomes: Sequence[Outcome], gold: int) -> list[tuple[float, Counts]]:
    """The counts that keeping only predictions at or above each confidence would give, the highest first."""
    curve, matched = {}, 0
    for kept, (confidence, right) in enumerate(sorted(outcomes, reverse=True), 1):
        matched += right
        curve[confidence] = Counts(matched, kept, gold)
    return list(curve.items())


def _judge(scored: Iterable[tuple[Hashable, float | None]], gold: Set[Hashable]) -> list[Outcome]:
    highest: dict[Hashable, float] = {}
    for key, score in scored:
        if score is not None:
            highest[key] = max(score, highest.get(key, score))
    return [(score, key in gold) for key, score in highest.items()]
