"""Counts that describe annotated documents, including those of the paper's Tables 2 and 3."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from egraph.events import Span
from egraph.graph import EventGraph
from egraph.text.sentences import sentences_of
from egraph.text.words import words_of

_COUNTS = (
    *("documents", "sentences", "words", "events", "arguments", "sentences_with_events"),
    *("events_sharing_a_trigger", "nested_events", "discontinuous_spans", "arguments_in_another_sentence"),
)


def statistics(graphs: Iterable[EventGraph]) -> dict[str, Any]:
    """Lengths are in the documents' own tokens, or else in words. An average of nothing is None."""
    counts: Counter[str] = Counter()
    types: Counter[str] = Counter()
    roles: Counter[str] = Counter()
    for graph in graphs:
        counts.update(_counts(graph))
        types.update(event.type for event in graph.events)
        roles.update(argument.role for event in graph.events for argument in event.arguments)

    def mean(total: float, among: str) -> float | None:
        return total / counts[among] if counts[among] else None

    return {name: counts[name] for name in _COUNTS} | {
        "mean_trigger_length": mean(counts["trigger_words"], "events"),
        "mean_argument_length": mean(counts["argument_words"], "arguments"),
        "single_token_arguments_percent": mean(100 * (counts["arguments"] - counts["long_arguments"]), "arguments"),
        "multi_token_arguments_percent": mean(100 * counts["long_arguments"], "arguments"),
        "event_types": dict(types.most_common()),
        "roles": dict(roles.most_common()),
    }


def _counts(graph: EventGraph) -> dict[str, int]:
    events = graph.events
    words = words_of(graph.text, graph.tokens)
    word_starts, word_ends = [start for start, _ in words], [end for _, end in words]
    sentence_starts = [start for start, _ in sentences_of(graph.text, graph.sentences)]
    pairs = [(event.trigger, argument) for event in events for argument in event.arguments]
    triggers, arguments = [event.trigger for event in events], [argument.span for _, argument in pairs]

    def lengths(spans: Sequence[Span]) -> list[int]:
        return [
            sum(bisect_left(word_starts, end) - bisect_right(word_ends, start) for start, end in span.extent)
            for span in spans
        ]

    def sentence(span: Span) -> int:
        return bisect_right(sentence_starts, span.start)

    argument_lengths = lengths(arguments)
    return {
        "documents": 1,
        "sentences": len(sentence_starts),
        "words": len(words),
        "events": len(events),
        "arguments": len(arguments),
        "sentences_with_events": len(set(map(sentence, triggers))),
        "events_sharing_a_trigger": sum(n for n in Counter(span.extent for span in triggers).values() if n > 1),
        "nested_events": len({argument.event for _, argument in pairs} - {None}),
        "discontinuous_spans": sum(bool(span.pieces) for span in (*triggers, *arguments)),
        "arguments_in_another_sentence": sum(sentence(trigger) != sentence(each.span) for trigger, each in pairs),
        "trigger_words": sum(lengths(triggers)),
        "argument_words": sum(argument_lengths),
        "long_arguments": sum(length > 1 for length in argument_lengths),
    }
