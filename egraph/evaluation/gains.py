"""What fixing each kind of error would be worth."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from egraph.evaluation.alignment import Alignment, ArgumentLink
from egraph.evaluation.counts import Counts
from egraph.evaluation.differences import differences
from egraph.evaluation.kinds import Kind
from egraph.evaluation.pairing import Source, pair_documents
from egraph.evaluation.tuples import ArgumentTuple, TriggerTuple

GAINED = ("trg_c", "arg_c", "arg_c_attached")


@dataclass(frozen=True, slots=True)
class KindGain:
    """How often a kind occurs, and the points of F1 that each of `GAINED` would gain if it alone were fixed."""

    kind: Kind
    count: int
    gain: dict[str, float]

    def to_dict(self) -> dict[str, Any]:
        return {"kind": self.kind.value, "count": self.count, "gain": self.gain}


def error_kinds(gold: Source, predicted: Source) -> list[KindGain]:
    """Every kind of error, the one whose repair would add most to `arg_c_attached` first."""
    return rank_kinds([Alignment(one.events, other.events) for one, other in pair_documents(gold, predicted)])


def rank_kinds(alignments: Sequence[Alignment]) -> list[KindGain]:
    before = dict.fromkeys(GAINED, Counts())
    changes: dict[Kind, Counter[tuple[str, str]]] = {kind: Counter() for kind in Kind}
    occurrences: Counter[Kind] = Counter()
    for alignment in alignments:
        kinds = [difference.kind for difference in differences(alignment)]
        occurrences.update(kinds)
        unfixed = counts_after_fixing(alignment, ())
        before = {metric: before[metric] + unfixed[metric] for metric in GAINED}
        for kind in set(kinds):
            for metric, counts in counts_after_fixing(alignment, {kind}).items():
                changes[kind][metric, "matched"] += counts.matched - unfixed[metric].matched
                changes[kind][metric, "predicted"] += counts.predicted - unfixed[metric].predicted
    ranked = []
    for kind, change in changes.items():
        after = {name: before[name] + Counts(change[name, "matched"], change[name, "predicted"]) for name in GAINED}
        ranked.append(KindGain(kind, occurrences[kind], {name: after[name].f1 - before[name].f1 for name in GAINED}))
    return sorted(ranked, key=lambda each: (-each.gain["arg_c_attached"], -each.gain["trg_c"], -each.count))


def counts_after_fixing(alignment: Alignment, kinds: Collection[Kind]) -> dict[str, Counts]:
    """The counts of `GAINED`, had the prediction made no error of these kinds."""
    triggers = {link: link.gold if link.kind in kinds else link.predicted for link in alignment.events}
    # The arguments of an event move with it when its type or trigger is put right.
    moved = {link.predicted: fixed for link, fixed in triggers.items() if link.predicted and fixed}
    gold = {link.gold for link in alignment.arguments if link.gold}
    predicted = {key for link in alignment.arguments if (key := _fixed(alignment, link, kinds, moved))}
    return {
        "trg_c": Counts.of(alignment.of_gold.keys(), set(triggers.values()) - {None}),
        "arg_c": Counts.of({key[1:] for key in gold}, {key[1:] for key in predicted}),
        "arg_c_attached": Counts.of(gold, predicted),
    }


def _fixed(
    alignment: Alignment, link: ArgumentLink, kinds: Collection[Kind], moved: dict[TriggerTuple, TriggerTuple]
) -> ArgumentTuple | None:
    if link.kind not in kinds:
        return link.predicted and moved.get(link.predicted[:2], link.predicted[:2]) + link.predicted[2:]
    event = alignment.event_of(link).predicted
    if link.gold is None or event is None:
        return link.gold
    return moved[event] + link.gold[2:]
