"""Documents on their way through the parser, and the pools in which they are read ahead."""

import gc
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from egraph.errors import DataError
from egraph.events import Event
from egraph.graph import EventGraph
from egraph.model.decoding import Trigger, assemble
from egraph.model.model import Model
from egraph.model.prediction import GivenTrigger
from egraph.text.windows import Window, locate

Numbered = tuple[int, str | EventGraph]
_Given = list[list[tuple[GivenTrigger, Event]]]  # for each window


@dataclass(slots=True)
class Document:
    id: str
    text: str
    source: EventGraph | None
    windows: list[Window]
    given: _Given | None = None
    triggers: dict[int, list[Trigger]] = field(default_factory=dict)  # by window

    @classmethod
    def of(cls, model: Model, given_triggers: bool, number: int, source: str | EventGraph) -> "Document":
        if isinstance(source, str) and not given_triggers:
            return cls(str(number), source, None, model.windows(source, None, None))
        if not isinstance(source, EventGraph):
            wanted = "an EventGraph with triggers" if given_triggers else "a str or an EventGraph"
            raise TypeError(f"document {number} must be {wanted}, not {type(source).__name__}")
        windows = model.windows(source.text, source.tokens, source.sentences)
        given = _place_triggers(source, windows, model.network.ontology.types) if given_triggers else None
        return cls(source.id, source.text, source, windows, given)

    def graph(self) -> EventGraph:
        events = assemble([trigger for index in range(len(self.windows)) for trigger in self.triggers[index]])
        return EventGraph(self.text, events, id=self.id) if self.source is None else self.source.replace(events=events)


def _place_triggers(graph: EventGraph, windows: Sequence[Window], types: list[str]) -> _Given:
    given: _Given = [[] for _ in windows]
    for event in {(event.type, event.trigger.extent): event for event in graph.events}.values():
        place = locate(windows, event.trigger.start, event.trigger.end)
        if event.type not in types:
            raise DataError(f"document {graph.id!r}: the model has no event type {event.type!r}")
        if place is None:
            raise DataError(f"document {graph.id!r}: trigger {event.trigger.text!r} is on no word")
        given[place[0]].append(((place[1], place[2], types.index(event.type)), event))
    return given


@dataclass
class Pool:
    """An `error` is kept for later, so that a bad document does not cost the good ones before it."""

    documents: list[Document] = field(default_factory=list)
    characters: int = 0
    error: Exception | None = None

    def fill(self, sources: Iterator[Numbered], prepare: Callable[..., Document], characters: float) -> None:
        taken = []
        try:
            while self.error is None and self.characters < characters and (numbered := next(sources, None)):
                taken.append(numbered)
                text = getattr(numbered[1], "text", numbered[1])
                self.characters += max(64, len(text) if isinstance(text, str) else 0)
        except Exception as error:
            self.error = error
        try:
            with no_garbage_collection():
                self.documents.extend(prepare(*numbered) for numbered in taken)
        except Exception as error:
            self.error = error


def take_graphs(documents: deque[Document], leaving: float = 0) -> list[EventGraph]:
    with no_garbage_collection():
        return [documents.popleft().graph() for _ in range(len(documents) - int(leaving))]


@contextmanager
def no_garbage_collection() -> Iterator[None]:
    """A pool is many small objects and no cycles. Searching it for some, again and again, holds a GPU back."""
    was_enabled = gc.isenabled()
    if was_enabled:  # Another thread may be doing the same; only those who switch it off switch it on.
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
