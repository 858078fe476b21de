"""Scores by event type, role and length of argument."""

from collections import Counter
from collections.abc import Iterable

from egraph.evaluation.counts import Counts
from egraph.evaluation.pairing import Pair, Source, pair_documents
from egraph.evaluation.positions import Positions
from egraph.evaluation.tuples import Extent, attached, trigger_tuple

Breakdown = dict[str, dict[str, dict[str, Counts]]]

FACETS = {
    "type": ("trg_c", "arg_c", "arg_c_attached"),
    "role": ("arg_c", "arg_c_attached"),
    "length": ("arg_c", "arg_c_attached"),
}
_LENGTHS = {1: "1 word", 2: "2 words", 4: "3–4 words", 9: "5–9 words", 19: "10–19 words", float("inf"): "20+ words"}


def breakdown(gold: Source, predicted: Source) -> Breakdown:
    """Counts by facet, label and metric, as in `result["role"]["Place"]["arg_c"]`.

    The commonest gold label comes first, and the labels of a facet add up to the overall score.
    """
    return breakdown_of(pair_documents(gold, predicted))


def breakdown_of(pairs: Iterable[Pair]) -> Breakdown:
    tally: Counter[tuple[str, str, str, str]] = Counter()
    for gold, predicted in pairs:
        positions = Positions(gold)
        triggers = [set(map(trigger_tuple, graph.events)) for graph in (gold, predicted)]
        for count, keys in _counted(*triggers):
            tally.update(("type", type, "trg_c", count) for _, type in keys)
        arguments = [attached(graph.events) for graph in (gold, predicted)]
        unattached = [{key[1:] for key in side} for side in arguments]
        lengths = {span: length_label(positions, span) for side in unattached for _, span, _ in side}
        for metric, sides in ("arg_c", unattached), ("arg_c_attached", arguments):
            for count, keys in _counted(*sides):
                for *_, type, span, role in keys:
                    for facet, label in ("type", type), ("role", role), ("length", lengths[span]):
                        tally[facet, label, metric, count] += 1
    return {facet: _labels(facet, tally) for facet in FACETS}


def length_label(positions: Positions, span: Extent) -> str:
    words = len(positions.words_in(span))
    return next(label for most, label in _LENGTHS.items() if words <= most)


def _counted(gold: set, predicted: set) -> list[tuple[str, set]]:
    return [("matched", gold & predicted), ("predicted", predicted), ("gold", gold)]


def _labels(facet: str, tally: Counter[tuple[str, str, str, str]]) -> dict[str, dict[str, Counts]]:
    seen = {label for name, label, _, _ in tally if name == facet}
    if facet == "length":
        labels = [label for label in _LENGTHS.values() if label in seen]
    else:
        labels = sorted(seen, key=lambda label: (-tally[facet, label, FACETS[facet][0], "gold"], label))
    return {
        label: {
            metric: Counts(*(tally[facet, label, metric, count] for count in ("matched", "predicted", "gold")))
            for metric in FACETS[facet]
        }
        for label in labels
    }
