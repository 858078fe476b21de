import shutil

from egraph.cli import main


def test_predictions_with_one_file_name_are_told_apart(cases, tmp_path):
    first, report = cases / "scoring/pred.jsonl", tmp_path / "report.html"
    second = shutil.copy(first, tmp_path)
    assert main(["report", str(cases / "scoring/gold.jsonl"), str(first), second, "-o", str(report)]) == 0
    assert f"Paired test: {second} minus {first}" in report.read_text(encoding="utf-8")


def test_the_report_does_not_replace_an_input(cases, tmp_path, capsys):
    predicted = shutil.copy(cases / "scoring/pred.jsonl", tmp_path)
    assert main(["report", str(cases / "scoring/gold.jsonl"), predicted, "-o", predicted]) == 2
    assert "one of the inputs" in capsys.readouterr().err
