"""Parsing and training speed of each preset, against the same encoder run the ordinary way."""

from collections import Counter
from itertools import cycle, islice

import pytest

from benchmarks.measuring import DEVICE, ROWS, latency, peak_memory, rate, yardstick
from benchmarks.untrained import NODES_A_SENTENCE, hold_nodes, model_on, random_encoder, realistic_tokenizer
from egraph import EventParser
from egraph.model.precision import has_int8
from egraph.ontology import Ontology
from egraph.text.words import split_words
from egraph.training import PRESETS, Settings
from egraph.training.examples import examples_of
from egraph.training.processes import Processes
from egraph.training.stepper import Stepper, shuffled_batches

# Sentences for the yardstick and for parsing, and steps of training: some seconds of each.
CPU_WORK = {"fast": (640, 3000, 15), "base": (160, 600, 3), "paper": (64, 300, 1)}
GPU_WORK = (1600, 36000, 20)


@pytest.fixture(scope="module")
def tokenizer(news):
    return realistic_tokenizer([graph.text for graph in news])


@pytest.fixture(scope="module", params=list(PRESETS))
def preset(request):
    return request.param


@pytest.fixture
def work(preset):
    return GPU_WORK if DEVICE.type == "cuda" else CPU_WORK[preset]


@pytest.fixture
def settings(preset):
    return Settings(**PRESETS[preset] | {"context": 0})


@pytest.fixture
def model(preset, settings, tokenizer, news, work):
    encoder = random_encoder(preset, DEVICE)
    if "yardstick" not in ROWS[preset]:
        ROWS[preset]["yardstick"] = yardstick(encoder, tokenizer, [graph.text for graph in news[: work[0]]])
    return model_on(encoder, tokenizer, settings, Ontology.learn(news))


@pytest.mark.parametrize("int8_is_accurate", [True, False], ids=["auto", "without_int8"])
def test_parsing(benchmark, preset, model, news, work, int8_is_accurate):
    if not int8_is_accurate and (preset == "fast" or not has_int8(DEVICE)):
        pytest.skip("only a large encoder on a CPU is likely to lose int8")
    texts = [graph.text for graph in islice(cycle(news), work[1])]
    hold_nodes(model.network, sum(len(split_words(text)) for text in texts) / len(texts))
    model.facts["int8_is_accurate"] = int8_is_accurate  # which training records
    parser, row = EventParser(model), ROWS[preset if int8_is_accurate else f"{preset}, without int8"]
    row["yardstick"] = ROWS[preset]["yardstick"]
    sample = list(parser.pipe(texts[: len(texts) // 8]))
    assert sum(graph.num_nodes - 1 for graph in sample) / len(sample) == pytest.approx(NODES_A_SENTENCE, abs=1)

    def parse():
        model.subwords.of_word.cache_clear()
        return sum(len(graph.events) for graph in parser.pipe(texts))

    with peak_memory(row, "parse_peak"):
        row["parse"] = rate(benchmark, parse, len(texts), rounds=1 if DEVICE.type == "cuda" else 3)
    row["precision"], row["latency"] = parser.precision, latency(parser, texts[:21])


def test_training(benchmark, preset, model, settings, news, work):
    examples = [example for graph in news for example in examples_of(graph, model, Counter())]
    stepper = Stepper(model, settings, 10_000, Processes(model.network.device))
    batches = enumerate(cycle(batch for batch in shuffled_batches(examples, settings, 0) if len(batch) == 16))

    def train():
        for number, batch in islice(batches, work[2]):
            stepper.step(number, batch)

    for _ in range(10 if DEVICE.type == "cuda" else 1):  # A GPU records each shape of batch when it first meets it.
        train()
    with peak_memory(ROWS[preset], "train_peak"):
        ROWS[preset]["train"] = rate(benchmark, train, 16 * work[2], rounds=5)
