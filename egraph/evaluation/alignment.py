"""The one alignment of predicted to gold events, from which error counts and pictures both come.

The scorer counts sets of tuples, so tuples are what is aligned: each distinct one is in exactly one link.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product, zip_longest

from egraph.evaluation.assignment import best_pairs, overlapping
from egraph.evaluation.kinds import Kind
from egraph.evaluation.tuples import ArgumentTuple, Extent, TriggerTuple, trigger_tuple, whole_events
from egraph.events import Argument, Event

Filler = tuple[Extent, str]  # span, role
IndexPair = tuple[int | None, int | None]


@dataclass(frozen=True, slots=True, eq=False)
class EventLink:
    """A gold and a predicted `trg_c` tuple, either of which may be absent. `kind` is None when they agree.

    Several events may share a tuple: `pairs` matches their indices, and `regrouped` says they were merged or split.
    """

    kind: Kind | None
    gold: TriggerTuple | None
    predicted: TriggerTuple | None
    pairs: tuple[IndexPair, ...]
    regrouped: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class ArgumentLink:
    """A gold and a predicted `arg_c_attached` tuple. `kind` is None exactly when the scorer matches them.

    An `inherited` kind is that of the event: the argument went wrong only because its event did.
    """

    kind: Kind | None
    gold: ArgumentTuple | None
    predicted: ArgumentTuple | None
    inherited: bool = False


class Side:
    """The events of one document, grouped by tuple. Of events that are equal in full, the `first` stands for all."""

    def __init__(self, events: Sequence[Event], numbers: dict[Hashable, int]) -> None:
        self.events = events
        self.whole = whole_events(events, numbers)
        firsts: dict[int, int] = {}
        self.first = [firsts.setdefault(number, index) for index, number in enumerate(self.whole)]
        self.on_trigger: dict[TriggerTuple, list[int]] = {}
        self.fillers: dict[TriggerTuple, dict[Filler, list[tuple[int, Argument]]]] = {}
        for index in firsts.values():
            event = events[index]
            key = trigger_tuple(event)
            self.on_trigger.setdefault(key, []).append(index)
            fillers = self.fillers.setdefault(key, {})
            for argument in event.arguments:
                fillers.setdefault((argument.span.extent, argument.role), []).append((index, argument))

    def mentions(self, key: ArgumentTuple | None) -> list[tuple[int, Argument]]:
        """Every argument with this tuple, and the index of its event."""
        return [] if key is None else self.fillers[key[:2]][key[2:]]

    def fillers_of(self, index: int) -> frozenset[Filler]:
        return frozenset((argument.span.extent, argument.role) for argument in self.events[index].arguments)


class Alignment:
    """Links between the events, and between the arguments, of a gold and a predicted document, in text order."""

    def __init__(self, gold: Sequence[Event], predicted: Sequence[Event]) -> None:
        numbers: dict[Hashable, int] = {}
        self.gold, self.predicted = Side(gold, numbers), Side(predicted, numbers)
        self.events = sorted(self._link_events(), key=anchor_of)
        self.of_gold = {link.gold: link for link in self.events if link.gold}
        self.of_predicted = {link.predicted: link for link in self.events if link.predicted}
        within_events = [argument for link in self.events for argument in self._link_arguments(link)]
        self.arguments = sorted(_join_misattached(within_events), key=anchor_of)

    def event_of(self, link: ArgumentLink) -> EventLink:
        """The link of the argument's gold event, or failing that of its predicted event."""
        return (self.of_gold if link.gold else self.of_predicted)[anchor_of(link)[:2]]

    def _link_events(self) -> Iterator[EventLink]:
        gold, predicted = self.gold.fillers, self.predicted.fillers
        near = {
            (one, other): overlap + (one[1] == other[1]) + _share(gold[one], predicted[other])
            for one, other, overlap in overlapping(gold.keys() - predicted.keys(), predicted.keys() - gold.keys())
        }
        partners = {key: key for key in gold if key in predicted} | dict(best_pairs(near))
        for key, indices in self.gold.on_trigger.items():
            if key in partners:
                yield self._link_pair(key, partners[key])
            else:
                yield EventLink(Kind.MISSED_EVENT, key, None, tuple((index, None) for index in indices))
        for key in predicted.keys() - partners.values():
            pairs = tuple((None, index) for index in self.predicted.on_trigger[key])
            yield EventLink(Kind.SPURIOUS_EVENT, None, key, pairs)

    def _link_pair(self, gold: TriggerTuple, predicted: TriggerTuple) -> EventLink:
        kind = None if gold == predicted else Kind.TRIGGER_BOUNDARY if gold[1] == predicted[1] else Kind.WRONG_TYPE
        expected, found = self.gold.on_trigger[gold], self.predicted.on_trigger[predicted]
        if len(expected) == len(found) == 1:
            return EventLink(kind, gold, predicted, ((expected[0], found[0]),))
        wanted = {index: self.gold.fillers_of(index) for index in expected}
        given = {index: self.predicted.fillers_of(index) for index in found}
        # Only the arguments that both have can tell of grouping; the others are errors of their own.
        shared = self.gold.fillers[gold].keys() & self.predicted.fillers[predicted].keys()
        weights = Counter(
            (one, other)
            for filler in sorted(shared)
            for (one, _), (other, _) in product(
                self.gold.mentions(gold + filler), self.predicted.mentions(predicted + filler)
            )
        )
        weights.update([(one, other) for one, other in weights if self.gold.whole[one] == self.predicted.whole[other]])
        partners = dict(best_pairs(weights))
        left_over = zip_longest(sorted(wanted.keys() - partners.keys()), sorted(given.keys() - partners.values()))
        pairs = [*sorted(partners.items()), *left_over]
        groupings = [Counter(fillers & shared for fillers in side.values()) for side in (wanted, given)]
        return EventLink(kind, gold, predicted, tuple(pairs), regrouped=groupings[0] != groupings[1])

    def _link_arguments(self, event: EventLink) -> Iterator[ArgumentLink]:
        gold = self.gold.fillers[event.gold] if event.gold else {}
        predicted = self.predicted.fillers[event.predicted] if event.predicted else {}
        near = {
            (one, other): overlap
            for one, other, overlap in overlapping(gold.keys() - predicted.keys(), predicted.keys() - gold.keys())
            if one[0] == other[0] or one[1] == other[1]
        }
        partners = {filler: filler for filler in gold if filler in predicted} | dict(best_pairs(near))
        pairs: list[tuple[Filler | None, Filler | None]] = [(filler, partners.get(filler)) for filler in gold]
        pairs += [(None, filler) for filler in sorted(predicted.keys() - partners.values())]
        for one, other in pairs:
            own = _argument_kind(one, other) if event.gold and event.predicted else None
            yield ArgumentLink(
                own or event.kind,
                event.gold + one if event.gold and one else None,
                event.predicted + other if event.predicted and other else None,
                inherited=own is None and event.kind is not None,
            )


def anchor_of(link: EventLink | ArgumentLink) -> tuple:
    """The gold tuple, or failing that the predicted one. It starts with the trigger's extent and the type."""
    return link.gold or link.predicted or ()


def _argument_kind(gold: Filler | None, predicted: Filler | None) -> Kind | None:
    if gold is None:
        return Kind.SPURIOUS_ARGUMENT
    if predicted is None:
        return Kind.MISSED_ARGUMENT
    if gold == predicted:
        return None
    return Kind.WRONG_ROLE if gold[0] == predicted[0] else Kind.ARGUMENT_BOUNDARY


def _share(gold: dict[Filler, list], predicted: dict[Filler, list]) -> float:
    return len(gold.keys() & predicted.keys()) / max(len(gold), len(predicted), 1)


def _join_misattached(links: list[ArgumentLink]) -> list[ArgumentLink]:
    """Makes one link of a span and role that one event lacks and another should not have."""
    surplus: dict[Filler, list[ArgumentTuple]] = {}
    for link in links:
        if link.predicted and not link.gold:
            surplus.setdefault(link.predicted[2:], []).append(link.predicted)
    weights = {
        (link.gold, other): 1 + (link.gold[1] == other[1]) + 1 / (2 + abs(link.gold[0][0][0] - other[0][0][0]))
        for link in links
        if link.gold and not link.predicted
        for other in surplus.get(link.gold[2:], ())
    }
    joined = best_pairs(weights)
    taken = {key for pair in joined for key in pair}
    kept = [link for link in links if anchor_of(link) not in taken]
    return kept + [ArgumentLink(Kind.WRONG_TRIGGER, *pair) for pair in joined]
