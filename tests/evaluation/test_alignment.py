from collections import Counter

import pytest
from hypothesis import given, settings

from egraph.evaluation import Kind, error_kinds, evaluate
from egraph.evaluation.alignment import Alignment
from egraph.evaluation.changes import fixed
from egraph.evaluation.differences import differences
from egraph.evaluation.gains import GAINED, counts_after_fixing
from tests.evaluation.graphs import graphs, marked

GOLD = "[Two tugs|1:Agent] {set off|1:Go} and {towed|2:Tow} [the ferry|2:Theme] home"


def align(gold, predicted):
    return Alignment(marked(gold).events, marked(predicted).events)


def kinds(gold, predicted):
    return [difference.kind for difference in differences(align(gold, predicted))]


@pytest.mark.parametrize(
    ("predicted", "kind"),
    [
        ("[Two tugs|Agent] {set off|Go} and towed the ferry home", "missed_event"),
        (GOLD.replace("home", "{[home|3:Place]|3:Go}"), "spurious_event"),
        (GOLD.replace("1:Go", "1:Burn"), "wrong_type"),
        (GOLD.replace("{set off|1:Go}", "{set|1:Burn} off"), "wrong_type"),
        (GOLD.replace("{set off|1:Go}", "{set|1:Go} off"), "trigger_boundary"),
        (GOLD.replace("[the ferry|2:Theme]", "the ferry"), "missed_argument"),
        (GOLD.replace("home", "[home|2:Place]"), "spurious_argument"),
        (GOLD.replace("2:Theme", "2:Place"), "wrong_role"),
        (GOLD.replace("[the ferry", "the [ferry"), "argument_boundary"),
        (GOLD.replace("2:Theme", "1:Theme"), "wrong_trigger"),
        (GOLD.replace("2:Tow", "2:Tow 3:Tow"), "merged_or_split"),
    ],
)
def test_one_mistake_is_one_difference_of_its_kind(predicted, kind):
    assert kinds(GOLD, predicted) == [kind]


def test_events_that_swap_arguments_are_regrouped_but_a_repeated_event_is_not():
    gold = "[A|1:Who] and [B|2:Who] {went|1:Go 2:Go} to [C|1:To] and [D|2:To]"
    assert kinds(gold, gold.replace("C|1", "C|2").replace("D|2", "D|1")) == ["merged_or_split"]
    assert kinds("[A|Who] {went|Go}", "[A|1:Who 2:Who] {went|1:Go 2:Go}") == []


def test_competing_events_pair_by_their_arguments():
    gold = "[A|1:Who] {hit|1:Strike 2:Hurt} [B|2:Whom]"
    found = differences(align(gold, "[A|2:Who] {hit|1:X 2:Y} [B|1:Whom]"))
    assert {(each.gold_event.type, each.predicted_event.type) for each in found} == {("Strike", "Y"), ("Hurt", "X")}


@settings(max_examples=200)
@given(graphs(), graphs())
def test_differences_reconcile_with_the_scorer(gold, predicted):
    alignment, scores = Alignment(gold.events, predicted.events), evaluate(gold, predicted)
    found = differences(alignment)
    count = Counter(difference.kind for difference in found)
    triggers, arguments = scores["trg_c"], scores["arg_c_attached"]
    mislabelled = count[Kind.WRONG_TYPE] + count[Kind.TRIGGER_BOUNDARY]
    assert count[Kind.MISSED_EVENT] + mislabelled == triggers.gold - triggers.matched
    assert count[Kind.SPURIOUS_EVENT] + mislabelled == triggers.predicted - triggers.matched
    assert sum(difference.lost for difference in found) == arguments.gold - arguments.matched
    assert sum(difference.added for difference in found) == arguments.predicted - arguments.matched
    assert counts_after_fixing(alignment, ()) == {metric: scores[metric] for metric in GAINED}
    assert all(each.matched == each.gold == each.predicted for each in counts_after_fixing(alignment, {*Kind}).values())


@given(graphs(), graphs())
def test_the_gold_itself_fixes_every_difference_and_breaks_nothing(gold, predicted):
    before, perfect = Alignment(gold.events, predicted.events), Alignment(gold.events, gold.events)
    assert Counter(kind for _, kind in fixed(before, perfect)) == Counter(each.kind for each in differences(before))
    assert differences(perfect) == list(fixed(perfect, before)) == list(fixed(before, before)) == []


def test_a_gain_is_what_the_corrected_prediction_scores():
    corrected = GOLD.replace("home", "[home|2:Place]")
    gold, predicted = marked(GOLD), marked(corrected.replace("1:Go", "1:Burn"))
    first, second, *rest = error_kinds(gold, predicted)
    before, after = evaluate(gold, predicted), evaluate(gold, marked(corrected))
    assert (first.kind, second.kind, sum(each.count for each in rest)) == ("wrong_type", "spurious_argument", 0)
    assert first.gain == pytest.approx({metric: after[metric].f1 - before[metric].f1 for metric in GAINED})
