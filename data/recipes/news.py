"""python -m data.recipes.news

A `base` teacher learns the model-written corpus and labels GENEVA's real sentences. The bundled model learns both.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import egraph
from data.recipes.bundling import bundle, options
from data.recipes.news_checks import false_alarms, m2e2_scores
from egraph import EventGraph, EventParser, corpora

FROM_GENEVA = {
    "Arrest": "Arrest-Jail",
    "Arriving": "Transport",
    "Attack": "Attack",
    "Bodily_harm": "Injure",
    "Come_together": "Meet",
    "Commerce_buy": "Transfer-Ownership",
    "Commerce_pay": "Transfer-Money",
    "Commerce_sell": "Transfer-Ownership",
    "Death": "Die",
    "Departing": "Transport",
    "Hostile_encounter": "Attack",
    "Killing": "Die",
    "Protest": "Demonstrate",
    "Traveling": "Transport",
}
# GENEVA also labels generic mentions, which our rules leave out, so its triggers need some support from the teacher.
SUPPORTED, SURE = 0.2, 0.6


def written_corpus() -> tuple[list[EventGraph], list[EventGraph]]:
    """The model-written sentences, as training and dev data."""
    graphs = list(egraph.read(Path(__file__).parents[1] / "news"))
    random.Random(0).shuffle(graphs)
    return graphs[400:], graphs[:400]


def relabelled(geneva: Sequence[EventGraph], teacher: Path) -> list[EventGraph]:
    """GENEVA's sentences with the triggers that the teacher is sure of, or that it and GENEVA's labels agree on."""
    chosen = []
    for gold, found in zip(geneva, EventParser(teacher, threshold=SUPPORTED).pipe(geneva), strict=True):
        mapped = {(FROM_GENEVA.get(event.type), event.trigger.extent) for event in gold.events}
        events = [e for e in found.events if (e.score or 0) >= SURE or (e.type, e.trigger.extent) in mapped]
        chosen.append(gold.replace(events=events))
    labelled = EventParser(teacher).pipe([graph for graph in chosen if graph.events], given_triggers=True)
    eventful = [
        graph.replace(events=[replace(e, score=None) for e in graph.events if e.arguments]) for graph in labelled
    ]
    return eventful + [graph for graph in chosen if not graph.events]


if __name__ == "__main__":
    parser = options("news")
    parser.add_argument("--teacher", type=Path, default=Path("runs/news-teacher"))
    parser.add_argument("--m2e2", help="M2E2's text annotations, to score the finished model on")
    arguments = parser.parse_args()
    train, dev = written_corpus()
    egraph.train(train + dev, None, arguments.teacher, preset="base", epochs=5, resume=True)
    geneva = [graph for part in corpora.load("geneva", source=arguments.source).values() for graph in part]
    egraph.train(train + relabelled(geneva, arguments.teacher), dev, arguments.run, epochs=6, resume=True)
    bundle(
        arguments,
        dev,
        lambda parser: (m2e2_scores(parser, arguments.m2e2) if arguments.m2e2 else {}) | false_alarms(parser),
        title="egraph news",
        domain="English news, with ACE 2005's kinds of event",
        about="Trained on no ACE data. Its corpus is model-written and model-labelled, joined by the sentences of "
        "GENEVA (Parekh et al. 2023, CC BY 3.0) as labelled by a teacher model with GENEVA's triggers as hints. It "
        "finds particular, reported events, and leaves generic, hypothetical and background mentions out. The dev "
        "data is model-written too, so its scores say nothing about real text. M2E2 (Li et al. 2020) is real news "
        "that people labelled, sparsely, and was never trained on; errors on half of its documents guided what was "
        "written, and the other half was only scored.",
    )
