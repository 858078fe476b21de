import json
import re
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from torch_geometric.data import Batch

from egraph import DataError, EventGraph
from egraph.evaluation import Counts, Scores, breakdown, evaluate
from egraph.evaluation.assignment import best_pairs
from egraph.evaluation.counts import METRICS
from tests.evaluation.graphs import chain, graphs, marked


def test_the_worked_case_matches_exactly(cases):
    scores = evaluate(cases / "scoring/gold.jsonl", cases / "scoring/pred.jsonl")
    expected = json.loads((cases / "scoring/expected.json").read_text())
    assert list(scores.to_dict()) == list(expected)
    assert {metric: {key: scores[metric][key] for key in counts} for metric, counts in expected.items()} == expected
    assert scores["arg_c"].f1 == scores["arg_c"]["f1"] == pytest.approx(100 * 14 / 26)
    assert scores["event_presence"].accuracy == 75
    assert re.search(r"^arg_c +58\.3 +50\.0 +53\.8 +7 +12 +14$", str(scores), re.MULTILINE)


def test_nothing_to_count_scores_zero():
    assert evaluate([], []) == Scores()
    assert dict(Scores()["arg_c"]) == dict.fromkeys(["precision", "recall", "f1", "matched", "predicted", "gold"], 0)


@given(graphs())
def test_gold_matches_itself(graph):
    scores = evaluate([graph], [graph])
    assert all(scores[metric].matched == scores[metric].gold == scores[metric].predicted for metric in METRICS)


@given(graphs(), graphs())
def test_scores_add_and_swapping_sides_swaps_precision_and_recall(one, other):
    forward, backward = evaluate(one, other), evaluate(other, one)
    assert evaluate([one, other.replace(id="e")], [one.replace(id="e"), other]) == forward + backward
    assert all(forward[name].precision == backward[name].recall for name in METRICS if name != "arg_c_overlap")
    assert forward["arg_c_overlap"].matched >= forward["arg_c"].matched


@given(graphs(), graphs())
def test_the_labels_of_a_facet_add_up_to_the_score(gold, predicted):
    scores, counted = evaluate(gold, predicted), breakdown(gold, predicted)
    for facet, metric in ("type", "trg_c"), ("type", "arg_c"), ("role", "arg_c"), ("length", "arg_c_attached"):
        assert sum((each[metric] for each in counted[facet].values()), Counts()) == scores[metric]


@given(st.dictionaries(st.tuples(st.integers(0, 3), st.integers(0, 3)), st.integers(1, 5)))
def test_assignment_equals_brute_force(weights):
    pairs = best_pairs(weights)
    assert len({gold for gold, _ in pairs}) == len({predicted for _, predicted in pairs}) == len(pairs)
    best = max(sum(weights.get(pair, 0) for pair in enumerate(order)) for order in permutations(range(4)))
    assert sum(weights[pair] for pair in pairs) == best


@pytest.mark.parametrize(
    ("gold", "predicted", "matched"),
    [
        ("[a b c d e|R] f g", "a [b c d e|R] f g", 1),
        ("[a b c d e|R] f g", "a b [c d e|R] f g", 0),
        ("[a b c d e|R] f g", "[a b c d e f|R] g", 1),
        ("[a b c d e|R] f g", "[a b c d e f g|R]", 0),
        ("[a b c d|R] e f g", "[a b c d e|R] f g", 0),
        ("[a b c d e|R] f g", "a [b c d e|S] f g", 0),
        ("[a b c d e|R] f g", "[a [b c d e|R] f|R] g", 1),
        ("[[a b c d e|R] f|R] g", "[a [b c d e|R]|R] f g", 2),
    ],
)
def test_overlap(gold, predicted, matched):
    assert evaluate(marked("{x|T} " + gold), marked("{x|T} " + predicted))["arg_c_overlap"].matched == matched


def test_overlap_counts_the_documents_own_tokens():
    gold, predicted = marked("{x|T} [a-b-c|R]"), marked("{x|T} a[-b-c|R]")
    assert evaluate(gold, predicted)["arg_c_overlap"].matched == 1
    assert evaluate(gold.replace(tokens=[(0, 1), (2, 7)]), predicted)["arg_c_overlap"].matched == 0


def test_only_whole_events_see_a_merge():
    scores = evaluate(marked("[Ana|1:Who] and [Bo|2:Who] {left|1:Go 2:Go}"), marked("[Ana|Who] and [Bo|Who] {left|Go}"))
    assert (scores["arg_c_attached"].f1, scores["event_exact"]) == (100, Counts(0, 1, 2))


def test_a_nested_event_is_compared_whole_at_any_depth():
    assert evaluate(chain(3000), chain(3000))["event_exact"].matched == 3000
    scores = evaluate(chain(3000), chain(3000, innermost="Shrink"))
    assert (scores["event_exact"].matched, scores["arg_c_attached"].f1) == (0, 100)


def test_presence_is_counted_by_sentence():
    gold, predicted = marked("Ana {left|Go}. Bo slept. Cy sat."), marked("Ana left. Bo {slept|Go}. Cy sat.")
    assert dict(evaluate(gold, predicted)["event_presence"]) == {"accuracy": 100 / 3, "correct": 1, "total": 3}


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ([("a", "one")], "gold document 'b' has no prediction"),
        ([("a", "one"), ("b", "two"), ("c", "")], "predicted document 'c' is not in the gold"),
        ([("a", "one"), ("b", "two"), ("a", "one")], "predicted document 'a' appears more than once"),
        ([("a", "one"), ("b", "twos")], "document 'b' is worded differently from character 3"),
    ],
)
def test_documents_that_do_not_pair_are_named(predicted, message):
    with pytest.raises(DataError, match=message):
        evaluate([EventGraph("one", id="a"), EventGraph("two", id="b")], [EventGraph(t, id=id) for id, t in predicted])


def test_documents_without_ids_pair_in_order():
    documents = [marked("Ana {left|Go}", id=""), marked("Bo {left|Go}", id="")]
    assert evaluate(iter(documents), iter(documents))["trg_c"] == Counts(2, 2, 2)


def test_what_is_not_a_document_is_refused():
    graph = marked("Ana {left|Go}")
    with pytest.raises(DataError, match="got str"):
        evaluate([graph], ["Ana left"])
    with pytest.raises(DataError, match="to_data_list"):
        evaluate(graph, Batch.from_data_list([graph]))
