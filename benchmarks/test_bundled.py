"""The paths that a user pays for, with the default model's real weights. They skip if its encoder cannot be had."""

import os
import statistics
import subprocess
import sys
from collections import deque
from itertools import cycle, islice

import pytest
from transformers import AutoModel

import egraph
from benchmarks.measuring import ROWS, latency, loaded, rate, seconds, timed_rounds, yardstick
from egraph import corpora


@pytest.fixture(scope="module")
def parser():
    return loaded("news")


def measure(benchmark, name, parser, texts):
    model, row = parser.model, ROWS[name]
    row["yardstick"] = yardstick(
        AutoModel.from_pretrained(model.network.architecture.encoder), model.subwords.tokenizer, texts[:960]
    )
    row["parse"] = rate(benchmark, lambda: sum(len(graph.events) for graph in parser.pipe(texts)), len(texts))
    row["precision"], row["latency"] = parser.precision, latency(parser, texts[:101])


def test_news(benchmark, parser, news):
    measure(benchmark, "news, trained", parser, [graph.text for graph in news])


@pytest.mark.skipif("EGRAPH_CORPORA" not in os.environ, reason="EGRAPH_CORPORA is not set")
def test_pharma_on_phee(benchmark):
    phee = corpora.load("phee", source=os.environ["EGRAPH_CORPORA"])
    measure(benchmark, "pharma, trained, on PHEE", loaded("pharma"), [g.text for g in phee["test"] + phee["train"]])


@pytest.mark.usefixtures("parser")
def test_cold_start(benchmark):
    def python(*arguments):
        return lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True)

    bare = python("-c", "import torch, torch_geometric; from transformers import AutoModel")
    ours = statistics.median(timed_rounds(benchmark, python("-m", "egraph", "parse", "--text", "Two guards died."), 3))
    benchmark.extra_info.update(
        seconds=ours, against_bare_import=ours / statistics.median(seconds(bare) for _ in range(3))
    )


def test_a_document_ten_times_as_long(benchmark, parser, news):
    long = " ".join(graph.text for graph in islice(cycle(news), 8000))[:1_000_000]
    short = statistics.median(seconds(lambda: parser(long[:100_000])) for _ in range(3))
    [taken] = timed_rounds(benchmark, lambda: parser(long), 1)
    benchmark.extra_info.update(seconds_for_1_mb=taken, against_100_kb=taken / short)


def test_reading(benchmark, news, tmp_path):
    egraph.write(news, tmp_path / "news.jsonl")
    speed = rate(benchmark, lambda: deque(egraph.read(tmp_path / "news.jsonl"), 0), len(news))
    benchmark.extra_info["sentences a second"] = speed
