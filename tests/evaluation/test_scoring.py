import json

from egraph.evaluation import evaluate


def test_the_worked_case_matches_exactly(cases):
    scores = evaluate(cases / "scoring/gold.jsonl", cases / "scoring/pred.jsonl").to_dict()
    expected = json.loads((cases / "scoring/expected.json").read_text())
    assert list(scores) == list(expected)
    assert {metric: {key: scores[metric][key] for key in counts} for metric, counts in expected.items()} == expected
