import json

import egraph
from egraph.cli import main


def test_convert_writes_the_format_and_reports_losses(cases, tmp_path, capsys):
    assert main(["convert", str(cases / "structures.jsonl"), str(tmp_path / "out.json"), "--to", "EventGraph"]) == 0
    assert json.loads((tmp_path / "out.json").read_text())[1]["events"][0]["trigger"] == [["shelled"], ["18:25"]]
    assert "could not hold: links to nested events (1)" in capsys.readouterr().err


def test_reading_options_reach_the_reader(tmp_path, capsys):
    (tmp_path / "in").write_bytes('key\tbody\nk\t"Café\n'.encode("cp1252"))
    options = "--from tsv --text-column body --id-column key --no-quoting --encoding cp1252"
    assert main(["convert", str(tmp_path / "in"), "-", *options.split()]) == 0
    assert json.loads(capsys.readouterr().out) == {"id": "k", "text": '"Café', "events": []}


def test_a_bad_record_stops_with_its_place_unless_skipped(tmp_path, capsys):
    (tmp_path / "in.jsonl").write_text('{"text": "Calm."}\n{"text": 3}\n')
    command = ["convert", str(tmp_path / "in.jsonl"), str(tmp_path / "out.jsonl")]
    assert main(command) == 2
    assert capsys.readouterr().err.endswith("in.jsonl, line 2: 'text' must be a string, not 3\n")
    assert not (tmp_path / "out.jsonl").exists()
    assert main([*command, "--skip-bad"]) == 0
    assert "skipped 1 bad of 2" in capsys.readouterr().err


def test_the_input_is_not_overwritten(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("text\nCalm.\n")
    assert main(["convert", str(tmp_path / "a.csv"), str(tmp_path / "a.csv")]) == 2
    assert "also the input" in capsys.readouterr().err
    assert (tmp_path / "a.csv").read_text() == "text\nCalm.\n"


def test_tokenized_output_can_be_put_back_on_the_gold_text(cases, tmp_path):
    gold, tokenized, back = str(cases / "structures.jsonl"), str(tmp_path / "dygie.json"), str(tmp_path / "back.jsonl")
    assert main(["convert", gold, tokenized, "--to", "dygie"]) == 0
    assert main(["convert", tokenized, back, "--spacing-from", gold]) == 0
    expected, found = list(egraph.read(gold)), list(egraph.read(back))
    assert [graph.text for graph in found] == [graph.text for graph in expected]
    assert found[-1].events == expected[-1].events
