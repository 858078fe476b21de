"""What a conversion lost, found by comparing a graph with what was written for it, read back."""

from collections import Counter
from collections.abc import Hashable

from egraph.formats.spans import spans_of, unspaced
from egraph.graph import EventGraph


def losses(graph: EventGraph, read_back: EventGraph) -> Counter[str]:
    after = _contents(read_back)
    lost = Counter(
        {what: (Counter(values) - Counter(after[what])).total() for what, values in _contents(graph).items()}
    )
    for what in ("exact spans", "exact labels"):  # Those of dropped events and arguments are already counted.
        lost[what] -= lost["events"] + lost["arguments"]
    return +lost


def _contents(graph: EventGraph) -> dict[str, list[Hashable]]:
    """Nothing here depends on offsets, which shift in a format that keeps tokens instead of text."""
    text, events = graph.text, graph.events
    arguments = [argument for event in events for argument in event.arguments]
    spans = spans_of(events)
    scores = [event.score for event in events] + [argument.score for argument in arguments]
    return {
        "ids": [graph.id],
        "exact texts": [text],
        "events": [None] * len(events),
        "arguments": [None] * len(arguments),
        "exact spans": [unspaced("".join(text[start:end] for start, end in span.extent)) for span in spans],
        "exact labels": [*(event.type for event in events), *(argument.role for argument in arguments)],
        "links to nested events": [None for argument in arguments if argument.event is not None],
        "scores": [score for score in scores if score is not None],
        "entity types": [span.label for span in spans if span.label],
        "heads": [None for span in spans if span.head],
        "attributes": [repr(item) for event in events for item in event.attributes.items()],
        "meta fields": list(graph.meta),
        "tokens": [text[start:end] for start, end in graph.tokens or ()],
        "sentences": [unspaced(text[start:end]) for start, end in graph.sentences or ()],
    }
