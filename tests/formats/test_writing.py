import csv
import tempfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import egraph
from egraph import Argument, DataError, EgraphError, Event, EventGraph, Span
from egraph.formats import WRITABLE
from egraph.formats.inline import parse_line
from egraph.formats.native import dumps
from egraph.formats.spacing import respace
from egraph.formats.spans import spans_of, unspaced
from tests.formats.examples import AWKWARD, described, graphs

# All that each format may lose. Whatever is not listed must come back.
PLAIN = {"scores", "heads", "attributes", "tokens", "sentences"}
MAY_LOSE = {
    "eventgraph": PLAIN | {"entity types", "links to nested events"},
    "mrp": PLAIN | {"entity types", "meta fields"},
    "oneie": PLAIN | {"exact spans", "links to nested events"},
    "textee": PLAIN | {"exact spans", "links to nested events"},
    "dygie": PLAIN | {"exact spans", "links to nested events", "exact texts", "entity types", "meta fields"},
    "brat": {"scores", "heads", "tokens", "sentences", "meta fields"},
    "bionlp": {"scores", "heads", "tokens", "sentences", "meta fields"},
}


def round_trip(graph, format):
    with tempfile.TemporaryDirectory() as folder:
        lost = egraph.write([graph], Path(folder, "out"), format)
        return list(egraph.read(Path(folder, "out"), "inline" if format == "inline" else None)), lost


def outline(graph, place):
    return [
        (event.type, place(event.trigger), [(each.role, place(each.span)) for each in event.arguments])
        for event in graph.events
    ]


def without_triggers(graph):
    return sorted((type, arguments) for type, _, arguments in outline(graph, lambda span: unspaced(span.text)))


@given(graphs(st.text(st.characters(exclude_categories=["Cs"]) | st.sampled_from("\udc80\u2028\x85"), min_size=1)))
def test_the_native_format_keeps_everything_on_one_line(graph):
    assert round_trip(graph, "jsonl") == ([graph], {})
    assert len(dumps(graph).splitlines()) == 1


@pytest.mark.parametrize("format", MAY_LOSE)
@given(graph=graphs())
def test_a_round_trip_keeps_all_that_the_format_can_hold(format, graph):
    (back,), lost = round_trip(graph, format)
    assert set(lost) <= MAY_LOSE[format]
    assert back.id == graph.id
    assert lost["scores"] == graph.edge_score.isfinite().sum()
    if format in ("brat", "bionlp"):
        assert (back.text, outline(back, place := lambda span: span.extent)) == (graph.text, outline(graph, place))
        assert [event.attributes for event in back.events] == [event.attributes for event in graph.events]
    elif format == "dygie":
        assert without_triggers(back) == without_triggers(graph)
    else:
        assert (back.text, outline(back, place := lambda span: unspaced(span.text))) == (
            graph.text,
            outline(graph, place),
        )
    if format in ("brat", "bionlp", "mrp"):
        assert back.edge_index[0].tolist() == graph.edge_index[0].tolist()
        nested = [[each.event for event in g.events for each in event.arguments] for g in (graph, back)]
        assert nested[0] == nested[1]


@given(graphs(labels=AWKWARD))
def test_inline_markup_keeps_the_text_and_counts_the_spans_it_drops(graph):
    read_back, lost = round_trip(graph, "inline")
    if lost["blank documents"]:
        assert (read_back, graph.text.strip()) == ([], "")
        return
    (back,) = read_back
    assert back.text == graph.text.replace("\n", " ").replace("\r", " ")
    assert len(spans_of(back.events)) == len(spans_of(graph.events)) - lost["events"] - lost["arguments"]
    assert {span.text for span in spans_of(back.events)} <= {
        back.text[span.start : span.end].strip() for span in spans_of(graph.events)
    }


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("jsonl", {}),
        ("brat", {"meta fields": 1}),
        ("mrp", {"meta fields": 1}),
        ("eventgraph", {"links to nested events": 1}),
        ("oneie", {"links to nested events": 1, "exact spans": 1}),
        ("dygie", {"links to nested events": 1, "exact spans": 1, "meta fields": 1, "exact texts": 9}),
        ("inline", {"links to nested events": 1, "exact spans": 1, "meta fields": 1, "ids": 9}),
        ("csv", {"documents with no events": 1, "offsets of the pieces of discontinuous spans": 1}),
    ],
)
def test_losses_are_counted_and_logged(format, expected, cases, tmp_path, caplog):
    assert egraph.write(egraph.read(cases / "structures.jsonl"), tmp_path / "out", format) == expected
    assert all(f"{what} ({count})" in caplog.text for what, count in expected.items())


@pytest.mark.parametrize("format", WRITABLE)
def test_a_failed_write_leaves_what_was_there(format, tmp_path):
    def failing():
        yield EventGraph("Calm.", id="a")
        raise DataError("the second record is bad")

    before = {} if format in ("brat", "bionlp") else {"out": "precious"}
    for name, content in before.items():
        (tmp_path / name).write_text(content)
    with pytest.raises(DataError, match="second record"):
        egraph.write(failing(), tmp_path / "out", format)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == before


def test_the_extension_chooses_the_format(tmp_path):
    graph = EventGraph(*parse_line("It {fell|Fall}."), id="1")
    for name in ("new/a.jsonl.gz", "a.MRP", "a.events"):
        egraph.write(graph, tmp_path / name)
        assert described(next(egraph.read(tmp_path / name))) == ["Fall('fell')"]
    assert (tmp_path / "new/a.jsonl.gz").read_bytes()[:2] == b"\x1f\x8b"
    assert (tmp_path / "a.events").read_text() == "It {fell|Fall}.\n"
    with pytest.raises(EgraphError, match="use --to"):
        egraph.write([graph], tmp_path / "a.xlsx")


def test_rewriting_follows_a_link_and_keeps_permissions(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    egraph.write([EventGraph("Calm.")], tmp_path / "link")
    assert "Calm." in (tmp_path / "real").read_text()
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


def test_standoff_file_names_are_safe_and_nothing_is_overwritten(tmp_path):
    ids = ["../up", "/root", ".hidden", "-rf", "NUL", "a%20b", "a.b", "tab\t"]
    egraph.write([EventGraph("Calm.", id=id) for id in [*ids, "\udc80", "é" * 300]], tmp_path / "out", "brat")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert len(list((tmp_path / "out").iterdir())) == 20
    assert {graph.id for graph in egraph.read(tmp_path / "out")} > set(ids)
    with pytest.raises(EgraphError, match="not an empty folder"):
        egraph.write([], tmp_path / "out", "brat")
    with pytest.raises(DataError, match="two documents have the id 'A'"):
        egraph.write([EventGraph("", id="a"), EventGraph("", id="A")], tmp_path / "other", "brat")


def test_csv_has_the_rows_that_pandas_gets(tmp_path):
    text, events = parse_line("Café shut. [Rebels|1:Attacker] {shelled|1:Attack} [it|1:Target] and {left|2:Move}.")
    documents = [EventGraph(text, events, id="a"), EventGraph(*parse_line("{Go|Move}"), id="b", meta={"year": 1999})]
    egraph.write(documents, tmp_path / "out.csv")
    written, direct = pd.read_csv(tmp_path / "out.csv"), pd.DataFrame(egraph.to_rows(documents))
    assert written.astype(object).fillna("").to_dict() == direct.astype(object).fillna("").to_dict()
    assert list(direct["argument"].fillna("")) == ["Rebels", "it", "", ""]
    assert list(direct["event"]) == [0, 0, 1, 0]
    assert (direct["sentence"][0], direct["meta.year"][3]) == ("Rebels shelled it and left.", 1999)


@pytest.mark.parametrize("text", ["=1+1", "+1", "-2", "@SUM(A1)", "\t=1", " =1"])
def test_csv_text_cannot_become_a_formula(text, tmp_path):
    span = Span(0, len(text), text)
    graph = EventGraph(text, [Event(text, span, (Argument(text, span),))], id=text, meta={"note": text, "change": -2})
    egraph.write([graph], tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert {row[name] for name in ("id", "type", "trigger", "role", "argument", "meta.note")} == {"'" + text}
    assert row["meta.change"] == "-2"
    assert egraph.to_rows([graph])[0]["trigger"] == text


def test_respacing_moves_events_onto_the_same_words():
    text, (event,) = parse_line("The [U . S .|Agent] {struck|Attack} .")
    gold = EventGraph(" The U.S.\nstruck.", id="a", sentences=[(1, 17)])
    moved = respace(EventGraph(text, [replace(event, score=0.5)], id="a"), gold)
    assert (moved.text, moved.sentences, moved.events[0].score) == (gold.text, gold.sentences, 0.5)
    assert described(moved) == ["Attack('struck', Agent='U.S.')"]
    with pytest.raises(DataError, match="more than white space"):
        respace(EventGraph("The U.K. struck."), gold)
