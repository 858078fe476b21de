"""The model-written corpus in data/ keeps to its rules."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest
from scipy.sparse import csr_array, triu

import egraph
from tests.test_bundled import PAPER_EXAMPLES

DATA = Path(__file__).parents[1] / "data"


@pytest.fixture(scope="module")
def corpus():
    return list(egraph.read(DATA / "news"))


def test_every_line_keeps_to_the_ontology(corpus):
    ontology = json.loads((DATA / "news-ontology.json").read_text())
    events = [event for graph in corpus for event in graph.events]
    assert [e for e in events if not e.arguments or not {a.role for a in e.arguments} <= set(ontology[e.type])] == []
    counts = Counter(event.type for event in events)
    assert len(ontology) == 33 and min(counts[name] for name in ontology) >= 60


def test_its_size_and_mix(corpus):
    assert len(corpus) >= 4000
    assert sum(len(graph.text.split()) for graph in corpus) / len(corpus) == pytest.approx(25, abs=1)
    assert sum(not graph.events for graph in corpus) / len(corpus) == pytest.approx(1 / 3, abs=0.03)


def test_no_sentence_nearly_repeats_another_or_one_that_measures_the_model(corpus):
    everyday = (DATA / "everyday.txt").read_text(encoding="utf-8").splitlines()
    texts = [*(graph.text for graph in corpus), *everyday, *PAPER_EXAMPLES]
    numbers = {}
    bags = [{numbers.setdefault(word, len(numbers)) for word in re.findall(r"\w+", text.lower())} for text in texts]
    rows, columns = zip(*((row, word) for row, bag in enumerate(bags) for word in bag), strict=True)
    words = csr_array(([1] * len(rows), (rows, columns)))
    shared, sizes = triu(words @ words.T, 1), words.sum(1)
    close = shared.data > 0.6 * (sizes[shared.row] + sizes[shared.col] - shared.data)
    assert [(texts[one], texts[other]) for one, other in zip(shared.row[close], shared.col[close], strict=True)] == []
    assert len(everyday) == 200
