from itertools import combinations, product

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from egraph import Argument, EventGraph, Span
from egraph.model import precision
from egraph.model.decoding import Trigger, assemble
from egraph.model.edges import pairs_within
from egraph.model.layers import DISTANCES, BidirectionalLSTM, Dropout, distance_bucket
from egraph.model.nodes import Votes, likeliest_spans


@given(st.lists(st.integers(0, 4)).map(sorted))
def test_pairs_within_equals_brute_force(groups):
    expected = [[i, j] for i, j in combinations(range(len(groups)), 2) if groups[i] == groups[j]]
    assert pairs_within(torch.tensor(groups, dtype=torch.long)).T.tolist() == expected


def test_the_likeliest_span_equals_brute_force():
    torch.manual_seed(0)
    kind, first, last = torch.rand(1, 4, 3), torch.rand(1, 4, 5), torch.rand(1, 4, 5)
    masses = {(i, j): (kind[0, :, 1] * first[0, :, i] * last[0, :, j]).sum() for i, j in product(range(5), repeat=2)}
    start, end, mass = likeliest_spans(Votes(kind, kind, first, last, first).span_mass(1), 1)
    assert (start.item(), end.item()) == max(masses, key=masses.get)
    assert mass.item() == pytest.approx(max(masses.values()))


def test_distance_buckets_are_ordered_and_in_range():
    buckets = distance_bucket(torch.arange(-600, 601))
    assert (buckets.diff() >= 0).all() and buckets.unique().tolist() == list(range(DISTANCES))


def test_dropout_keeps_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.25)(torch.ones(100_001))
    assert (dropped == 0).float().mean() == pytest.approx(0.25, abs=0.01) and dropped.mean() == pytest.approx(
        1, abs=0.01
    )


def test_padding_does_not_reach_the_lstm():
    lstm, states = BidirectionalLSTM(4, 3), torch.randn(1, 7, 4)
    padded = lstm(states, torch.arange(7)[None] < 4)
    assert torch.allclose(padded[:, :4], lstm(states[:, :4], torch.ones(1, 4, dtype=torch.bool)), atol=1e-6)


def test_an_int8_row_is_close_and_ignores_its_neighbours():
    torch.manual_seed(0)
    linear, rows = torch.nn.Linear(64, 64), torch.randn(5, 64) * torch.tensor([1, 1, 1000, 0, 1])[:, None]
    quantized = precision.Int8Linear(linear)
    assert torch.equal(quantized(rows)[:1], quantized(rows[:1]))
    assert ((quantized(rows) - linear(rows)).norm(dim=1) < 0.02 * linear(rows).norm(dim=1)).all()


@pytest.mark.parametrize(
    ("features", "accurate", "chosen"),
    [
        ({"avx512_vnni", "avx512_bf16"}, True, "int8"),
        ({"avx512_vnni", "avx512_bf16"}, False, "bfloat16"),
        ({"avx512_vnni"}, False, "float32"),
        (set(), True, "float32"),
    ],
)
def test_auto_follows_the_processor_and_the_models_check(monkeypatch, features, accurate, chosen):
    monkeypatch.setattr(precision, "_processor_has", lambda *wanted: not features.isdisjoint(wanted))
    assert precision.choose_precision("auto", torch.device("cpu"), accurate) == chosen


TEXT = "abcdef"
SPANS = [Span(index, index + 1, letter) for index, letter in enumerate(TEXT)]


@st.composite
def triggers(draw):
    found = []
    for span in draw(st.lists(st.sampled_from(SPANS), max_size=5, unique=True)):
        places = draw(st.lists(st.tuples(st.sampled_from(SPANS), st.sampled_from([None, -1])), max_size=5, unique=True))
        arguments = [Argument("Role", place, draw(st.floats(0, 1)), nested) for place, nested in places]
        apart = [pair for pair in combinations(range(len(places)), 2) if draw(st.booleans())]
        found.append(Trigger("Type", span, 1.0, arguments, apart))
    return found


@given(triggers())
def test_assembly_gives_a_valid_graph_and_loses_no_span(found):
    events = EventGraph(TEXT, assemble(found)).events  # which refuses cycles and wrong references
    assert {event.trigger for event in events} == {trigger.span for trigger in found}
    assert {(e.trigger, a) for e in events for a in e.arguments if a.event is None} == {
        (t.span, a) for t in found for a in t.arguments if a.event is None
    }
