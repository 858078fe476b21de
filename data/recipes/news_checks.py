"""python -m data.recipes.news_checks M2E2_FILE [MODEL]

Scores a model with ACE's ontology on real news, and counts its false alarms on everyday sentences.
"""

import sys
from dataclasses import replace
from pathlib import Path

import egraph
from egraph import Argument, EventGraph, EventParser


def m2e2_scores(parser: EventParser, path: str) -> dict[str, dict[str, float]]:
    """F1 over M2E2's eight types. Its arguments are head words, so a span that contains the gold one is right."""
    gold = [
        graph.replace(events=[replace(event, type=event.type.partition(":")[2]) for event in graph.events])
        for graph in egraph.read(path)
    ]
    types = {event.type for graph in gold for event in graph.events}
    pairs = [(each, _as_heads(found, each, types)) for each, found in zip(gold, parser.pipe(gold), strict=True)]
    unseen = set(sorted({_article(graph) for graph in gold})[1::2])
    parts = {"M2E2": pairs, "M2E2, unseen half": [pair for pair in pairs if _article(pair[0]) in unseen]}
    scores = {name: egraph.evaluate(*zip(*part, strict=True)) for name, part in parts.items()}
    return {
        name: {
            "trg_c": round(each["trg_c"].f1, 2),
            "trg_c_recall": round(each["trg_c"].recall, 2),
            "arg_c_containing_head": round(each["arg_c"].f1, 2),
        }
        for name, each in scores.items()
    }


def false_alarms(parser: EventParser) -> dict[str, dict[str, float]]:
    graphs = list(parser.pipe(egraph.read(Path(__file__).parents[1] / "everyday.txt", lines=True)))
    share = sum(bool(graph.events) for graph in graphs) / len(graphs)
    return {"everyday sentences (model-written)": {"percent_with_an_event": round(100 * share, 2)}}


def _article(sentence: EventGraph) -> str:
    return sentence.id.rpartition("_")[0]


def _as_heads(predicted: EventGraph, gold: EventGraph, types: set[str]) -> EventGraph:
    """Shrinks each argument to a gold one of its type and role that it contains. Time, which M2E2 lacks, goes."""

    def shrunk(type: str, argument: Argument) -> Argument:
        heads = (a for event in gold.events if event.type == type for a in event.arguments if a.role == argument.role)
        return next((head for head in heads if argument.start <= head.start and head.end <= argument.end), argument)

    return predicted.replace(
        events=[
            replace(event, arguments=tuple(shrunk(event.type, a) for a in event.arguments if a.role != "Time"))
            for event in predicted.events
            if event.type in types
        ]
    )


if __name__ == "__main__":
    model = EventParser(*sys.argv[2:3], precision="float32")
    for name, figures in (m2e2_scores(model, sys.argv[1]) | false_alarms(model)).items():
        print(name, figures)
