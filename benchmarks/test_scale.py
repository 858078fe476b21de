"""Corpus runs, as real processes: their rate, their memory, Ray's overhead, and kills.

EGRAPH_BENCHMARK_MODEL names another model, EGRAPH_BENCHMARK_DOCUMENTS resizes the large file, and
EGRAPH_BENCHMARK_MILLION=1 adds the run over a million sentences.
"""

import os
import random
import subprocess
import sys
from collections import deque
from functools import cache
from itertools import cycle, islice
from typing import NamedTuple

import pytest

import egraph
from benchmarks.measuring import loaded, seconds
from egraph.pretrained import DEFAULT_MODEL
from tests.test_bulk import kill_at, records, write_corpus

MODEL = os.environ.get("EGRAPH_BENCHMARK_MODEL", DEFAULT_MODEL)
LARGE = int(os.environ.get("EGRAPH_BENCHMARK_DOCUMENTS", 50_000))
KILLS = 20
# A process inherits its parent's peak memory, so a small one stands between pytest and the command.
LAUNCHER = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


class Run(NamedTuple):
    seconds: float
    peak_mb: float


@pytest.fixture(scope="module")
def command(news, tmp_path_factory):
    """Runs `egraph parse` over so many sentences, once for all the benchmarks that ask for the same."""
    loaded(MODEL)
    folder = tmp_path_factory.mktemp("scale")

    @cache
    def run(size, *options, sentences=1):
        starts = range(0, len(news) - sentences + 1, sentences)
        documents = [egraph.EventGraph(" ".join(g.text for g in news[start : start + sentences])) for start in starts]
        source, out = write_corpus(folder / "in.jsonl", documents, size), folder / "out.jsonl"
        parse = [sys.executable, "-m", "egraph", "parse", source, "-o", out, "--model", MODEL, *options]
        printed = []
        taken = seconds(lambda: printed.append(subprocess.check_output([sys.executable, "-c", LAUNCHER, *parse])))
        with out.open("rb") as lines:
            assert sum(1 for _ in lines) == size
        out.unlink()
        return Run(taken, int(printed[0]) * (1 if sys.platform == "darwin" else 1024) / 1e6)

    return run


def steady_rate(command, *options):
    """Sentences a second, less the time that a run over one sentence takes."""
    return LARGE / (command(LARGE, *options).seconds - command(1, *options).seconds)


def test_command_against_pipe(benchmark, command, news):
    parser, texts = egraph.EventParser(MODEL), [graph.text for graph in news]
    deque(parser.pipe(texts), 0)
    pipe = LARGE / seconds(lambda: deque(parser.pipe(islice(cycle(texts), LARGE)), 0))
    whole = LARGE / benchmark.pedantic(command, (LARGE,)).seconds
    benchmark.extra_info.update(
        sentences=LARGE,
        pipe_rate=pipe,
        ratio=whole / pipe,
        ratio_after_start=steady_rate(command) / pipe,
        start_seconds=command(1).seconds,
    )


def test_memory_at_ten_times_the_documents(benchmark, command):
    small, large = benchmark.pedantic(command, (LARGE // 10,)), command(LARGE)
    benchmark.extra_info.update(small_mb=small.peak_mb, large_mb=large.peak_mb, ratio=large.peak_mb / small.peak_mb)
    assert large.peak_mb <= 1.1 * small.peak_mb


def test_ray_against_one_process(benchmark, command, monkeypatch):
    pytest.importorskip("ray")
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    on_ray = benchmark.pedantic(command, (LARGE, "--ray"))
    benchmark.extra_info.update(
        ratio=command(LARGE).seconds / on_ray.seconds,
        ratio_after_start=steady_rate(command, "--ray") / steady_rate(command),
        start_seconds=command(1, "--ray").seconds,
    )


@pytest.mark.skipif(not os.environ.get("EGRAPH_BENCHMARK_MILLION"), reason="EGRAPH_BENCHMARK_MILLION is not set")
def test_a_million_sentences(benchmark, command):
    run = benchmark.pedantic(command, (50_000,), {"sentences": 20})
    ratio = run.peak_mb / command(5_000, sentences=20).peak_mb
    benchmark.extra_info.update(rate=1e6 / run.seconds, peak_mb=run.peak_mb, peak_against_a_tenth=ratio)
    assert ratio <= 1.1


def test_twenty_kills(benchmark, command, news, tmp_path):
    source, out, whole = write_corpus(tmp_path / "in.jsonl", news, LARGE), tmp_path / "out.jsonl", tmp_path / "whole"
    arguments = [source, "--model", MODEL]
    parse = [sys.executable, "-m", "egraph", "parse", *arguments, "--resume", "-o"]
    subprocess.run([*parse, whole], check=True)
    # Most kills wait for the work to reach some size, and then land as it writes or just after. The others land as
    # the command starts, checks its input or repairs its last line.
    chance, start = random.Random(0), command(1).seconds
    sizes = sorted(chance.uniform(0, 0.7) * whole.stat().st_size for _ in range(KILLS))
    moments = [
        (size, chance.expovariate(50)) if number % 4 else (0, chance.uniform(0.5, 1) * start)
        for number, size in enumerate(sizes)
    ]
    benchmark.pedantic(kill_at, (arguments, out, moments))
    subprocess.run([*parse, out], check=True)
    found, expected = ([(each["id"], each["text"]) for each in records(path)] for path in (out, source))
    benchmark.extra_info.update(
        kills=KILLS,
        documents=len(found),
        lost=len(set(expected) - set(found)),
        repeated=len(found) - len(set(found)),
        same_events=sum(one == other for one, other in zip(_events(out), _events(whole), strict=False)),
    )
    assert found == expected


def _events(path):
    return ([str(event) for event in graph.events] for graph in egraph.read(path))
