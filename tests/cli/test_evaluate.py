import json

import pytest

from egraph.cli import main


@pytest.fixture
def files(cases):
    return [str(cases / "scoring" / name) for name in ("gold.jsonl", "pred.jsonl")]


@pytest.fixture
def evaluate(capsys):
    def printed(*arguments):
        assert main(["evaluate", *arguments]) == 0
        return capsys.readouterr().out

    return printed


def test_json_has_exactly_the_scores(evaluate, files, cases):
    scores = json.loads(evaluate(*files, "--json"))
    assert list(scores) == list(json.loads((cases / "scoring/expected.json").read_text()))
    assert list(scores["arg_c"]) == ["precision", "recall", "f1", "matched", "predicted", "gold"]
    assert scores["event_presence"] == {"accuracy": 75, "correct": 6, "total": 8}


def test_further_results_add_keys_and_tables(evaluate, files):
    options = [
        "--by",
        "role",
        "--by",
        "type",
        "--errors",
        "--structures",
        "--calibration",
        "--bootstrap",
        "--samples=50",
    ]
    result = json.loads(evaluate(*files, *options, "--json"))
    assert list(result)[10:] == ["by_role", "by_type", "errors", "structures", "calibration_error", "bootstrap"]
    assert result["by_role"]["Place"]["arg_c"]["gold"] == 4
    assert result["calibration_error"] == {"events": None, "arguments": None}
    assert evaluate(*files, *options, "--latex").count(r"\begin{table}") == 8
    assert "| arg_c | 58.3 | 50.0 | 53.8 | 7 | 12 | 14 |" in evaluate(*files, *options, "--markdown")


def test_several_predictions_give_a_mean_and_a_paired_test(evaluate, files):
    arguments = [*files, files[0], "--paired", "--samples=50"]
    result = json.loads(evaluate(*arguments, "--json"))
    assert [run["file"] for run in result["runs"]] == files[::-1]
    assert result["mean"]["arg_c"]["recall"] == 75
    assert result["paired"]["event_presence"]["difference"] == 25
    assert "75.0 ± 35.4" in evaluate(*arguments)


def test_a_paired_test_needs_two_files(files, capsys):
    assert main(["evaluate", *files, "--paired"]) == 2
    assert "two prediction files" in capsys.readouterr().err


def test_a_missing_document_is_named_with_its_file(files, cases, tmp_path, capsys):
    short = tmp_path / "short.jsonl"
    short.write_text("\n".join((cases / "scoring/pred.jsonl").read_text().splitlines()[:-1]))
    assert main(["evaluate", files[0], str(short)]) == 2
    assert f"{short}: gold document 's8' has no prediction" in capsys.readouterr().err


def test_a_skipped_prediction_counts_as_finding_nothing(files, cases, tmp_path, capsys):
    broken = tmp_path / "broken.jsonl"
    broken.write_text((cases / "scoring/gold.jsonl").read_text()[:-20])
    assert main(["evaluate", files[0], str(broken), "--skip-bad", "--json"]) == 0
    out, err = capsys.readouterr()
    assert [json.loads(out)["trg_c"][count] for count in ("matched", "predicted", "gold")] == [6, 6, 7]
    assert "'s8' has no prediction; taken as no events predicted" in err
