"""Recall on the structures that are hard to extract."""

from collections import Counter
from typing import TYPE_CHECKING

from egraph.evaluation.counts import Recall
from egraph.evaluation.pairing import Source, pair_documents
from egraph.evaluation.positions import LONG_SPAN, Positions
from egraph.evaluation.tuples import ArgumentTuple, argument_tuples, attached, trigger_tuple

if TYPE_CHECKING:
    from egraph.graph import EventGraph

STRUCTURES = {
    "event_as_argument": "Events as arguments",
    "events_on_one_trigger": "Several events on one trigger",
    "roles_on_one_span": "Several roles on one span",
    "long_argument": f"Arguments of {LONG_SPAN} words or more",
    "argument_in_another_sentence": "Arguments in another sentence",
}


def structure_recall(gold: Source, predicted: Source) -> dict[str, Recall]:
    """Recall for each of `STRUCTURES`.

    An argument is found by `arg_c_attached`, and one that is an event must also be predicted as an event. Events
    that share a trigger each need a predicted event of their own, with that trigger and type.
    """
    totals = dict.fromkeys(STRUCTURES, Recall())
    for pair in pair_documents(gold, predicted):
        for name, recall in _document_recall(*pair).items():
            totals[name] += recall
    return totals


def _document_recall(gold: "EventGraph", predicted: "EventGraph") -> dict[str, Recall]:
    positions = Positions(gold)
    expected, found = attached(gold.events), attached(predicted.events)
    on_trigger = Counter(event.trigger.extent for event in gold.events)
    sharing = Counter(trigger_tuple(event) for event in gold.events if on_trigger[event.trigger.extent] > 1)
    several_roles: set[ArgumentTuple] = set()
    for event in gold.events:
        own = attached([event])
        on_span = Counter(key[2] for key in own)
        several_roles.update(key for key in own if on_span[key[2]] > 1)
    elsewhere = {key for key in expected if positions.sentence_of(key[0]) != positions.sentence_of(key[2])}
    return {
        "event_as_argument": _recall(_nested(gold), _nested(predicted)),
        "events_on_one_trigger": Recall(
            (sharing & Counter(map(trigger_tuple, predicted.events))).total(), sharing.total()
        ),
        "roles_on_one_span": _recall(several_roles, found),
        "long_argument": _recall({key for key in expected if len(positions.words_in(key[2])) >= LONG_SPAN}, found),
        "argument_in_another_sentence": _recall(elsewhere, found),
    }


def _nested(graph: "EventGraph") -> set[ArgumentTuple]:
    return {key for key, _, argument in argument_tuples(graph.events) if argument.event is not None}


def _recall(expected: set[ArgumentTuple], found: set[ArgumentTuple]) -> Recall:
    return Recall(len(expected & found), len(expected))
