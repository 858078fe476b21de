"""A document's events as a table for a terminal."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from egraph.events import Argument, Event

if TYPE_CHECKING:
    from egraph.graph import EventGraph

_LONGEST_TEXT = 600
_TRIGGER, _TYPE, _ROLE = "bold", "bold cyan", "green"
_LINE_BREAK_OR_TAB = re.compile(r"[\t-\r\x85\u2028\u2029]")
# Control codes and direction overrides would act on the terminal, and lone surrogates cannot be printed.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def print_graph(graph: EventGraph, console: Console) -> None:
    console.print(Text.assemble(_plain(graph.id, "dim"), "  ", _marked_text(graph)))
    console.print(_table(graph.events) if graph.events else Text("  No events\n", "dim"))


def _marked_text(graph: EventGraph) -> Text:
    text = _plain(graph.text[:_LONGEST_TEXT])
    for event in graph.events:
        for start, end in event.trigger.extent:
            text.stylize(_TYPE, start, end)
    if (more := len(graph.text) - _LONGEST_TEXT) > 0:
        text.append(f"… ({len(graph.text):,} characters, {more:,} not shown)", "dim")
    return text


def _table(events: tuple[Event, ...]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, header_style="dim", border_style="dim")
    table.add_column("Event and roles", overflow="fold")
    table.add_column("Text", overflow="fold")
    table.add_column("Score", justify="right", no_wrap=True)
    inner = {argument.event for event in events for argument in event.arguments}
    names = [f"{event.type} #{index + 1}" if index in inner else event.type for index, event in enumerate(events)]
    for name, event in zip(names, events, strict=True):
        table.add_row(_plain(name, _TYPE), _plain(str(event.trigger), _TRIGGER), _score(event))
        for number, argument in enumerate(event.arguments, 1):
            branch = Text("└ " if number == len(event.arguments) else "├ ", "dim")
            words = _plain(str(argument.span))
            if argument.event is not None:
                words.append_text(_plain(f" → {names[argument.event]}", _TYPE))
            table.add_row(Text.assemble(branch, _plain(argument.role, _ROLE)), words, _score(argument))
    return table


def _score(scored: Event | Argument) -> Text:
    return Text("" if scored.score is None else f"{scored.score:.2f}", "dim")


def _plain(text: str, style: str = "") -> Text:
    """The text as nothing but text. Each character stays one character, so offsets hold."""
    return Text(_UNPRINTABLE.sub("\ufffd", _LINE_BREAK_OR_TAB.sub(" ", text)), style)
