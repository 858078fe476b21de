"""Graphs for the tests of scoring and drawing: from inline markup, and at random."""

from dataclasses import replace

from hypothesis import strategies as st

from egraph import Argument, Event, EventGraph, Span
from egraph.formats.inline import parse_line
from egraph.text.words import split_words

TEXT = "Crews lifted the old red ferry from the mud. Tugs then towed it home."
_WORDS = split_words(TEXT)


def marked(line, id="d", score=None):
    text, events = parse_line(line)
    scored = [
        replace(event, score=score, arguments=tuple(replace(argument, score=score) for argument in event.arguments))
        for event in events
    ]
    return EventGraph(text, scored, id=id)


def span(text, start, end):
    return Span(start, end, text[start:end])


def chain(depth, innermost="Grow"):
    """Events nested `depth` deep, each the argument of the one before."""
    text = "up " * depth
    triggers = [span(text, 3 * index, 3 * index + 2) for index in range(depth)]
    events = [Event("Cause", triggers[i], (Argument("Theme", triggers[i + 1], event=i + 1),)) for i in range(depth - 1)]
    return EventGraph(text, [*events, Event(innermost, triggers[-1])], id="chain")


def _span(first, last):
    return span(TEXT, _WORDS[first][0], _WORDS[last][1])


# Few spans and labels, so that the two sides often collide in every way.
_APART = replace(_span(1, 6), pieces=(_WORDS[1], _WORDS[6]))
_TRIGGERS = st.sampled_from([_span(1, 1), _span(1, 2), _span(12, 12), _span(11, 12), _APART])
_SPANS = st.sampled_from([_span(0, 0), _span(2, 5), _span(2, 6), _span(2, 7), _span(3, 7), _span(13, 13), _APART])
_SCORES = st.none() | st.floats(0, 1)


@st.composite
def graphs(draw):
    triggers = draw(st.lists(_TRIGGERS, max_size=5))
    events = []
    for index, trigger in enumerate(triggers):
        arguments = []
        for role in draw(st.lists(st.sampled_from(["Agent", "Theme"]), max_size=4)):
            inner = draw(st.sampled_from([None, None, *range(index)]))
            arguments.append(Argument(role, draw(_SPANS) if inner is None else triggers[inner], draw(_SCORES), inner))
        events.append(Event(draw(st.sampled_from(["Lift", "Tow"])), trigger, tuple(arguments), draw(_SCORES)))
    return EventGraph(TEXT, events, id="d")
