"""Precision, recall and F1 of predicted against gold events."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from egraph.evaluation.counts import METRICS, PRESENCE, Accuracy, Counts, Scores
from egraph.evaluation.overlap import count_overlapping
from egraph.evaluation.pairing import Source, pair_documents
from egraph.evaluation.positions import Positions
from egraph.evaluation.tuples import attached, trigger_tuple, whole_events
from egraph.events import Event

if TYPE_CHECKING:
    from egraph.graph import EventGraph

ROW_LENGTH = 3 * len(METRICS) + 2


def evaluate(gold: Source, predicted: Source) -> Scores:
    """Score predictions against gold. Each is a path or event graphs, and documents pair by id."""
    return total(count_document(*pair) for pair in pair_documents(gold, predicted))


def total(rows: Iterable[Sequence[int]]) -> Scores:
    """The scores of the documents whose rows `count_document` gave."""
    sums = [sum(column) for column in zip([0] * ROW_LENGTH, *rows, strict=True)]
    counts = {metric: Counts(*sums[3 * index : 3 * index + 3]) for index, metric in enumerate(METRICS)}
    return Scores({**counts, PRESENCE: Accuracy(*sums[-2:])})


def count_document(gold: "EventGraph", predicted: "EventGraph") -> list[int]:
    """Matched, predicted and gold for each of `METRICS`, then correct and total sentences.

    A flat row is quick to add up and to resample.
    """
    positions = Positions(gold)
    numbers: dict[Hashable, int] = {}
    expected, found = _tuples(gold.events, numbers), _tuples(predicted.events, numbers)
    right_triggers = expected["trg_c"] & found["trg_c"]
    for side in (expected, found):
        side["arg_c_given_trigger"] = {key for key in side["arg_c_attached"] if key[:2] in right_triggers}
    row: list[int] = []
    for metric in METRICS:
        wanted, given = expected[metric], found[metric]
        matched = count_overlapping(wanted, given, positions) if metric == "arg_c_overlap" else len(wanted & given)
        row += matched, len(given), len(wanted)
    with_gold, with_predicted = (set(map(positions.sentence_of, side["trg_i"])) for side in (expected, found))
    return [*row, len(positions.sentences) - len(with_gold ^ with_predicted), len(positions.sentences)]


def _tuples(events: Sequence[Event], numbers: dict[Hashable, int]) -> dict[str, set[Any]]:
    triggers, arguments = set(map(trigger_tuple, events)), attached(events)
    classified = {key[1:] for key in arguments}
    return {
        "trg_i": {trigger for trigger, _ in triggers},
        "trg_c": triggers,
        "arg_i": {key[:2] for key in classified},
        "arg_c": classified,
        "arg_i_attached": {key[:3] for key in arguments},
        "arg_c_attached": arguments,
        "arg_c_overlap": classified,
        "event_exact": set(whole_events(events, numbers)),
    }
