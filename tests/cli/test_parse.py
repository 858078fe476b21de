import io
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

import egraph
from egraph import Argument, Event, EventGraph, Span
from egraph.cli import main
from egraph.cli.table import print_graph

SENTENCE = "The pilot flew himself to Accra."


@pytest.fixture
def parse(tiny_model, capsys):
    def run(*arguments, status=0):
        assert main(["parse", "--model", str(tiny_model), "--precision", "float32", *map(str, arguments)]) == status
        return capsys.readouterr()

    return run


def documents(printed):
    return [json.loads(line) for line in printed.out.splitlines()]


def test_a_pipe_gets_json_lines(parse):
    first, second = documents(parse("--text", SENTENCE, "--text", "The harvest was good."))
    assert (first["id"], first["events"][0]["trigger"]["text"]) == ("1", "flew")
    assert (second["id"], second["events"]) == ("2", [])


def test_a_terminal_gets_a_table_unless_it_asks_otherwise(parse, monkeypatch):
    monkeypatch.setenv("TERM", "dumb")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    rows = [line.split()[:-1] for line in parse("--text", SENTENCE).out.splitlines()]
    assert ["Transport", "flew"] in rows
    assert ["Destination", "Accra"] in [row[1:] for row in rows]
    assert documents(parse("--text", SENTENCE, "--to", "jsonl"))[0]["text"] == SENTENCE


@pytest.mark.parametrize("arguments", [[], ["-"]])
def test_standard_input(parse, monkeypatch, arguments):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"One.\nTwo.\n")))
    assert [each["text"] for each in documents(parse(*arguments, "--lines"))] == ["One.", "Two."]


def test_files_and_folders_to_a_file_with_pictures(parse, tmp_path):
    (tmp_path / "more").mkdir()
    for name in ("a.txt", "more/a.txt"):
        (tmp_path / name).write_text(SENTENCE)
    printed = parse(tmp_path / "a.txt", tmp_path / "more", "-o", tmp_path / "out.jsonl", "--svg", tmp_path / "svg")
    assert (printed.out, "Wrote 2 documents" in printed.err) == ("", True)
    assert [graph.id for graph in egraph.read(tmp_path / "out.jsonl")] == ["a.txt:1", "a"]
    assert ["Accra" in path.read_text() for path in (tmp_path / "svg").iterdir()] == [True, True]


def test_another_format_on_standard_output(parse):
    header, *rows = parse("--text", SENTENCE, "--to", "csv").out.splitlines()
    assert "role" in header
    assert len(rows) == 3


def test_the_threshold_drops_events(parse):
    assert documents(parse("--text", SENTENCE, "--threshold", 1))[0]["events"] == []


def test_given_triggers_are_kept(parse, tmp_path):
    egraph.write([EventGraph(SENTENCE, [Event("Attack", Span(4, 9, "pilot"))])], tmp_path / "in.jsonl")
    [event] = documents(parse(tmp_path / "in.jsonl", "--given-triggers"))[0]["events"]
    assert (event["type"], event["trigger"]["text"]) == ("Attack", "pilot")


def test_a_bad_record_stops_the_run_until_it_is_skipped(parse, tmp_path):
    source, out = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    source.write_text('{"text": "One."}\n{"text": \n{"text": "Three."}\n')
    assert len(documents(parse(source, status=2))) == 1
    assert "in.jsonl, line 2: not valid JSON" in parse(source, "-o", out, status=2).err
    assert "--resume" in parse(source, "-o", out, "--skip-bad", status=2).err
    assert "1 bad record to" in parse(source, "-o", out, "--skip-bad", "--resume").err
    assert [graph.id for graph in egraph.read(out)] == ["1", "3"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--resume"], "name one with -o"),
        (["--given-triggers"], "--text has none"),
        (["--to", "table", "-o", "out.txt"], "only printed"),
        (["--workers", "2"], "need --ray"),
        (["--threshold", "7"], "from 0 to 1"),
        (["--model", "nothing"], "no model 'nothing'"),
        (["Rebels attacked the town. " * 20], "use --text"),
    ],
)
def test_mistakes(parse, arguments, message):
    printed = parse("--text", SENTENCE, *arguments, status=2)
    assert (printed.out, message in printed.err) == ("", True)


def test_a_missing_input_is_reported_before_torch_loads():
    script = "import sys, egraph.cli as cli; print(cli.main(['parse', 'missing.txt']), 'torch' in sys.modules)"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert (result.stdout, result.stderr) == ("2 False\n", "egraph: missing.txt: no such file or folder\n")


def table_of(text):
    span = Span(0, len(text), text)
    console = Console(file=io.StringIO(), width=200, color_system=None)
    print_graph(EventGraph(text, [Event(text, span, (Argument(text, span),))], id=text), console)
    return console.file.getvalue()


def test_markup_in_a_table_stays_text():
    assert table_of("[red]x[/b] :smile:").count("[red]x[/b] :smile:") == 6


@given(st.text(st.sampled_from("a[]\x1b\x07\x08\x9b\r\n\t\u202e\ud800"), min_size=1))
def test_no_control_code_reaches_the_terminal(text):
    assert table_of(text).replace("\n", "").isprintable()
