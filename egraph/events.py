"""Spans, arguments and events: the frozen values that an event graph is built from and read as."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

Offsets = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Span:
    """`text` is always `document[start:end]`; a discontinuous span also lists its `pieces`."""

    start: int
    end: int
    text: str
    pieces: tuple[Offsets, ...] = ()
    label: str | None = None
    head: Offsets | None = None

    @property
    def extent(self) -> tuple[Offsets, ...]:
        """The stretches of text covered. Two spans are the same place when these are equal."""
        return self.pieces or ((self.start, self.end),)

    def __str__(self) -> str:
        return " … ".join(self.text[start - self.start : end - self.start] for start, end in self.extent)


@dataclass(frozen=True, slots=True)
class Argument:
    """A span in a role. When the argument is itself an event, `event` is its index in the document's events."""

    role: str
    span: Span
    score: float | None = None
    event: int | None = None

    @property
    def start(self) -> int:
        return self.span.start

    @property
    def end(self) -> int:
        return self.span.end

    @property
    def text(self) -> str:
        return self.span.text


@dataclass(frozen=True, slots=True)
class Event:
    """A typed trigger and its arguments. Gold events have no score."""

    type: str
    trigger: Span
    arguments: tuple[Argument, ...] = ()
    score: float | None = None
    attributes: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def __str__(self) -> str:
        arguments = "".join(f", {argument.role}={str(argument.span)!r}" for argument in self.arguments)
        return f"{self.type}({str(self.trigger)!r}{arguments})"
