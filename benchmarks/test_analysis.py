"""Scoring, drawing and the error report, on the project's own sentences with seeded mistakes."""

import random
from dataclasses import replace
from itertools import cycle, islice

import pytest

import egraph
from benchmarks.measuring import rate
from egraph.viz import draw, error_report

SENTENCES = 1000


@pytest.fixture(scope="module")
def gold(news):
    """Only sentences with events, which are the ones that cost anything to draw."""
    with_events = islice(cycle(graph for graph in news if graph.events), SENTENCES)
    return [graph.replace(id=str(number)) for number, graph in enumerate(with_events)]


@pytest.fixture(scope="module")
def predicted(gold):
    chance = random.Random(0).random

    def mistaken(event):
        arguments = tuple(
            replace(argument, role="Other" if chance() < 0.15 else argument.role, score=chance())
            for argument in event.arguments
            if chance() > 0.15
        )
        return replace(event, type="Other" if chance() < 0.15 else event.type, arguments=arguments, score=chance())

    return [graph.replace(events=map(mistaken, graph.events)) for graph in gold]


def test_scoring(benchmark, gold, predicted):
    benchmark.extra_info["sentences a second"] = rate(benchmark, lambda: egraph.evaluate(gold, predicted), SENTENCES)
    assert 0 < egraph.evaluate(gold, predicted)["arg_c"].f1 < 100


@pytest.mark.parametrize("picture", [lambda gold, _: draw(gold), egraph.compare], ids=["graph", "comparison"])
def test_rendering(benchmark, gold, predicted, picture):
    svgs = []
    pictures = (picture(*pair).to_svg() for pair in zip(gold, predicted, strict=True))
    benchmark.extra_info["sentences a second"] = rate(benchmark, lambda: svgs.extend(pictures), SENTENCES, rounds=1)
    assert sum(">top<" in svg for svg in svgs) == SENTENCES


def test_report(benchmark, gold, predicted, tmp_path):
    path = tmp_path / "report.html"
    speed = rate(benchmark, lambda: error_report(gold, predicted, path), SENTENCES, rounds=1)
    benchmark.extra_info |= {"sentences a second": speed, "MB for 1,000 sentences": path.stat().st_size / 1e6}
    assert path.stat().st_size <= 10e6
