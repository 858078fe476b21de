import json

from egraph.cli import main

MARKED = (
    "[The old guard|1:Victim] {passed away|1:Die}. It was in [Oslo|1:Place].\nAll is calm.\n{Shot|1:Attack 2:Die}\n"
)


def test_stats_as_json(tmp_path, capsys):
    (tmp_path / "a.events").write_text(MARKED)
    assert main(["stats", str(tmp_path / "a.events"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {
        "documents": 3,
        "sentences": 4,
        "words": 16,
        "events": 3,
        "arguments": 2,
        "sentences_with_events": 2,
        "events_sharing_a_trigger": 2,
        "nested_events": 0,
        "discontinuous_spans": 0,
        "arguments_in_another_sentence": 1,
        "mean_trigger_length": 4 / 3,
        "mean_argument_length": 2,
        "single_token_arguments_percent": 50,
        "multi_token_arguments_percent": 50,
        "event_types": {"Die": 2, "Attack": 1},
        "roles": {"Victim": 1, "Place": 1},
    }


def test_stats_as_a_table_even_of_nothing(cases, tmp_path, capsys):
    (tmp_path / "empty.jsonl").touch()
    assert main(["stats", str(cases / "structures.jsonl")]) == main(["stats", str(tmp_path / "empty.jsonl")]) == 0
    rows = {" ".join(line.split()) for line in capsys.readouterr().out.splitlines()}
    assert rows > {"documents 9", "nested events 1", "discontinuous spans 1", "documents 0", "mean trigger length -"}
