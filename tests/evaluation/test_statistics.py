from dataclasses import replace

import pytest
from scipy.stats import binomtest

import egraph
from egraph.evaluation import bootstrap, calibration_error, evaluate, mean_and_deviation, paired_test, structure_recall
from egraph.evaluation.calibration import precision_recall_curve
from egraph.evaluation.tables import Table
from tests.evaluation.graphs import chain, marked


def corpus(right, score=None, size=100):
    return [marked("Ana {left|Go}" if n in right else "Ana {left|Sit}", str(n), score) for n in range(size)]


GOLD = corpus(range(100))


def test_hard_structures_are_counted_apart(cases):
    gold = list(egraph.read(cases / "structures.jsonl"))
    gold.append(marked("{Sold|Sell}: [a very old red ferry|Item] to [the port|Buyer]"))
    first_only = [
        graph.replace(events=[replace(event, arguments=event.arguments[:1]) for event in graph.events[:1]])
        for graph in gold
    ]
    counts = {name: (each.matched, each.gold) for name, each in structure_recall(gold, first_only).items()}
    assert counts == {
        "event_as_argument": (0, 1),
        "events_on_one_trigger": (2, 4),
        "roles_on_one_span": (1, 2),
        "long_argument": (1, 1),
        "argument_in_another_sentence": (0, 1),
    }
    assert {each.recall for each in structure_recall(gold, gold).values()} == {100}


def test_a_nested_event_predicted_as_a_plain_span_is_not_found():
    flat = marked("{up|1:Cause} {[up|1:Theme]|2:Grow} ", id="chain")
    assert evaluate(chain(2), flat)["arg_c_attached"].f1 == 100
    assert structure_recall(chain(2), flat)["event_as_argument"].recall == 0


def test_calibration_error_is_the_gap_in_each_bin():
    assert calibration_error(GOLD, corpus(range(75), score=0.75)) == {"events": 0, "arguments": None}
    # Too sure of one half and too unsure of the other: the two gaps must not cancel.
    mixed = corpus(range(30), score=1.0)[:50] + corpus(range(100), score=0.6)[50:]
    assert calibration_error(GOLD, mixed)["events"] == pytest.approx(0.4)


def test_an_argument_is_calibrated_as_arg_c_counts_it():
    gold, predicted = "[Ana|1:Who] {left|1:Go}, {ran|2:Go}", "[Ana|2:Who 2:Why] {left|1:Go}, {ran|2:Go}"
    errors = calibration_error(marked(gold), marked(predicted, score=0.9))
    assert errors == pytest.approx({"events": 0.1, "arguments": 0.4})


def test_the_curve_has_one_point_for_each_confidence():
    curve = precision_recall_curve([(0.5, True), (0.9, True), (0.5, False)], gold=4)
    assert [(at, each.matched, each.predicted, each.recall) for at, each in curve] == [(0.9, 1, 1, 25), (0.5, 2, 3, 50)]


def test_mean_and_sample_deviation():
    spread = mean_and_deviation([evaluate(GOLD, corpus(range(right))) for right in (60, 70, 80)])["trg_c"]["f1"]
    assert (spread.mean, spread.deviation, str(spread)) == (70, 10, "70.0 ± 10.0")


def test_the_bootstrap_agrees_with_the_binomial_interval():
    found = bootstrap(GOLD, corpus(range(50)), samples=2000)
    assert (found["trg_c"].low, found["trg_c"].value, found["trg_c"].high) == pytest.approx((40, 50, 60), abs=1.1)
    assert found == bootstrap(GOLD, corpus(range(50)), samples=2000)


def test_the_paired_test_agrees_with_the_sign_test():
    found = paired_test(GOLD, corpus(range(50)), corpus(range(3, 60)), samples=4000)
    assert found["trg_c"].low < found["trg_c"].difference == 7 < found["trg_c"].high
    assert found["trg_c"].p_value == pytest.approx(binomtest(10, 13).pvalue, abs=0.015)
    assert (found["trg_i"].difference, found["trg_i"].p_value) == (0, 1)


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [(1, {}, "two documents"), (2, {"samples": 0}, "samples"), (2, {"seed": -1}, "seed")],
)
def test_impossible_resampling_is_refused(documents, options, message):
    with pytest.raises(egraph.EgraphError, match=message):
        bootstrap(GOLD[:documents], GOLD[:documents], **options)


def test_labels_stay_text_in_every_table_format():
    table = Table("50% of it", ["Role", "F1"], [["[a|b]\n<i>_x_ & \\y{}", "1.0 ± 2.0"], ["逮捕", "3.0"]])
    assert r"| \[a\|b\] \<i\>\_x\_ \& \\y{} | 1.0 ± 2.0 |" in table.to_markdown()
    latex = table.to_latex()
    assert r"{[}a\textbar{}b{]} \textless{}i\textgreater{}\_x\_ \& \textbackslash{}y\{\} & 1.0 $\pm$ 2.0 \\" in latex
    assert r"\caption{50\% of it}" in latex
    *_, narrow, wide = table.to_text().splitlines()
    assert len(narrow) == len(wide) + 2
