"""Reads pictures back, and makes graphs of awkward text."""

import json
from xml.etree import ElementTree

from egraph import Argument, Event, EventGraph
from tests.evaluation.graphs import span

AWKWARD_LABEL = '</script><img src=x onerror="alert(1)">&amp; \\N $title'


def elements(svg, name):
    return list(ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}" + name))


def texts(svg):
    return [element.text.strip("\u200f") for element in elements(svg, "text")]


def visible(text):
    return "".join(character for character in text if character.isprintable() and character not in " \ufffd")


def awkward_graphs(cases):
    """Each awkward text, with an event on its start and an argument over up to 200 characters of it."""
    graphs = []
    for line in (cases / "awkward-text.jsonl").read_text(encoding="utf-8").splitlines():
        record = json.loads(line)
        text = record["text"]
        arguments = (Argument(AWKWARD_LABEL, span(text, 0, min(len(text), 200)), 0.5),)
        events = [Event(AWKWARD_LABEL, span(text, 0, min(len(text), 4)), arguments, 0.5)] if text else []
        graphs.append(EventGraph(text, events, id=record["id"]))
    return graphs
