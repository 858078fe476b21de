"""What a corpus labels, learned from the corpus itself."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from egraph.graph import EventGraph


@dataclass(frozen=True)
class Ontology:
    """Event types and the structures that the training data shows for each.

    Attributes:
        span_roles: for every type, the roles that a span may fill.
        event_roles: the roles that another event may fill, for the types that have any.
        repeating_types: the types of which one trigger may carry several events.
        discontinuous: whether a span may have gaps.
    """

    span_roles: Mapping[str, Sequence[str]]
    event_roles: Mapping[str, Sequence[str]]
    repeating_types: Sequence[str]
    discontinuous: bool

    @classmethod
    def learn(cls, graphs: Iterable[EventGraph]) -> "Ontology":
        span_roles: dict[str, set[str]] = {}
        event_roles: dict[str, set[str]] = defaultdict(set)
        repeating: set[str] = set()
        discontinuous = False
        for graph in graphs:
            triggers = Counter((event.type, event.trigger.extent) for event in graph.events)
            repeating.update(name for (name, _), count in triggers.items() if count > 1)
            for event in graph.events:
                span_roles.setdefault(event.type, set())
                discontinuous |= len(event.trigger.extent) > 1
                for argument in event.arguments:
                    (span_roles if argument.event is None else event_roles)[event.type].add(argument.role)
                    discontinuous |= len(argument.span.extent) > 1
        return cls(_sorted(span_roles), _sorted(event_roles), sorted(repeating), discontinuous)

    @cached_property
    def types(self) -> list[str]:
        return sorted(self.span_roles)

    @cached_property
    def roles(self) -> list[str]:
        return sorted({role for name in self.types for role in self.roles_of(name)})

    def roles_of(self, event_type: str) -> list[str]:
        return sorted({*self.span_roles[event_type], *self.event_roles.get(event_type, ())})


def _sorted(roles: Mapping[str, set[str]]) -> dict[str, list[str]]:
    return {name: sorted(roles[name]) for name in sorted(roles)}
