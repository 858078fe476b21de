"""The tuples that the scores count."""

from collections.abc import Hashable, Iterator, Sequence
from graphlib import TopologicalSorter

from egraph.events import Argument, Event, Offsets

Extent = tuple[Offsets, ...]
TriggerTuple = tuple[Extent, str]  # trigger, type
ArgumentTuple = tuple[Extent, str, Extent, str]  # trigger, type, span, role


def trigger_tuple(event: Event) -> TriggerTuple:
    """What `trg_c` counts."""
    return event.trigger.extent, event.type


def argument_tuples(events: Sequence[Event]) -> Iterator[tuple[ArgumentTuple, Event, Argument]]:
    """What `arg_c_attached` counts, with where each came from."""
    for event in events:
        trigger = event.trigger.extent
        for argument in event.arguments:
            yield (trigger, event.type, argument.span.extent, argument.role), event, argument


def attached(events: Sequence[Event]) -> set[ArgumentTuple]:
    return {key for key, _, _ in argument_tuples(events)}


def whole_events(events: Sequence[Event], numbers: dict[Hashable, int]) -> list[int]:
    """A number for each event, equal for events that are equal in full, among all that share `numbers`.

    A nested event stands in its parent as its number, so comparing costs the same at any depth.
    """
    inner = {
        index: [argument.event for argument in event.arguments if argument.event is not None]
        for index, event in enumerate(events)
    }
    whole = [0] * len(events)
    for index in TopologicalSorter(inner).static_order() if any(inner.values()) else inner:
        arguments = frozenset(
            (argument.role, argument.span.extent, None if argument.event is None else whole[argument.event])
            for argument in events[index].arguments
        )
        whole[index] = numbers.setdefault((trigger_tuple(events[index]), arguments), len(numbers))
    return whole
