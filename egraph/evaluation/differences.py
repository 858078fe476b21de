"""An alignment's differences, as plain values."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from egraph.evaluation.alignment import Alignment, EventLink, Side
from egraph.evaluation.kinds import Kind
from egraph.evaluation.tuples import ArgumentTuple, TriggerTuple
from egraph.events import Argument, Event


@dataclass(frozen=True, slots=True)
class Difference:
    """One way in which a prediction differs from gold. The arguments are None for a difference between events.

    `lost` and `added` are the gold and the predicted `arg_c_attached` tuples that go unmatched because of it.
    """

    kind: Kind
    gold_event: Event | None
    predicted_event: Event | None
    gold_argument: Argument | None = None
    predicted_argument: Argument | None = None
    lost: int = 0
    added: int = 0

    def to_dict(self) -> dict[str, Any]:
        sides = {side: _mention(event, argument) for side, event, argument in self._sides()}
        return {
            "kind": self.kind.value,
            "gold": None,
            "predicted": None,
            **sides,
            "lost": self.lost,
            "added": self.added,
        }

    def __str__(self) -> str:
        sides = [
            f"{side} {Event(event.type, event.trigger, (argument,) if argument else ())}"
            for side, event, argument in self._sides()
        ]
        return f"{self.kind.description}: {', '.join(sides)}"

    def _sides(self) -> list[tuple[str, Event, Argument | None]]:
        both = (
            ("gold", self.gold_event, self.gold_argument),
            ("predicted", self.predicted_event, self.predicted_argument),
        )
        return [(side, event, argument) for side, event, argument in both if event]


def differences(alignment: Alignment) -> list[Difference]:
    """In the order of the triggers, with each event's own difference before those of its arguments."""
    lost: Counter[EventLink] = Counter()
    added: Counter[EventLink] = Counter()
    of_arguments: dict[EventLink, list[Difference]] = {}
    for link in alignment.arguments:
        event = alignment.event_of(link)
        costs = int(link.gold is not None), int(link.predicted is not None)
        if link.inherited:
            lost[event] += costs[0]
            added[event] += costs[1]
        elif link.kind:
            gold_event, gold = _first(alignment.gold, link.gold, event.gold)
            predicted_event, predicted = _first(alignment.predicted, link.predicted, event.predicted)
            difference = Difference(link.kind, gold_event, predicted_event, gold, predicted, *costs)
            of_arguments.setdefault(event, []).append(difference)
    found = []
    for event in alignment.events:
        events = _first(alignment.gold, None, event.gold)[0], _first(alignment.predicted, None, event.predicted)[0]
        if event.kind:
            found.append(Difference(event.kind, *events, lost=lost[event], added=added[event]))
        if event.regrouped:
            found.append(Difference(Kind.MERGED_OR_SPLIT, *events))
        found += of_arguments.get(event, ())
    return found


def _first(side: Side, key: ArgumentTuple | None, trigger: TriggerTuple | None) -> tuple[Event | None, Argument | None]:
    for index, argument in side.mentions(key):
        return side.events[index], argument
    return side.events[side.on_trigger[trigger][0]] if trigger else None, None


def _mention(event: Event, argument: Argument | None) -> dict[str, Any]:
    spans = {"trigger": event.trigger} | ({"argument": argument.span} if argument else {})
    labels = {"type": event.type} | ({"role": argument.role} if argument else {})
    return labels | {name: {"start": span.start, "end": span.end, "text": span.text} for name, span in spans.items()}
