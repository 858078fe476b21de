import gzip
import io
import json
import sys

import pytest

import egraph
from egraph import DataError, EgraphError
from egraph.formats import READABLE, limits
from egraph.formats.recognising import JSON_FORMATS
from tests.formats.examples import ATTACK, described

MARKED = "[Rebels|Attacker] {shelled|Attack} [the port|Target]."


def texts(graphs):
    return [(graph.id, graph.text) for graph in graphs]


def test_a_text_file_is_one_document_or_one_a_line(read_saved):
    saved = "\ufeffOne fell.\r\n\r\nTwo\u2028rose."
    assert texts(read_saved(saved)) == [("1", "One fell.\n\nTwo\u2028rose.")]
    assert texts(read_saved(saved, lines=True)) == [("1", "One fell."), ("2", "Two\u2028rose.")]


@pytest.mark.parametrize(
    "text",
    [
        "[1] A footnote opens this text.",
        '{"Never" she said}',
        "[Reuters] Shares fell {sharply}.",
        "usage: tool [-a|-b] {start|stop}",
        "See [[Paris|The capital]] and {{cite|Web}}." + "\nAn ordinary line." * 4,
    ],
)
def test_ordinary_text_is_not_taken_for_json_or_markup(text, read_saved):
    assert texts(read_saved(text)) == [("1", text)]


def test_inline_markup_is_recognised_and_its_mistakes_are_placed(read_saved):
    assert [described(graph) for graph in read_saved(f"All is calm.\n\n{MARKED}\n")] == [[], [ATTACK]]
    with pytest.raises(DataError, match=r"line 2: .* never closed"):
        read_saved(f"{MARKED}\n[Rebels fled.\n")


@pytest.mark.parametrize(
    "saved",
    [
        'id,text,year\na,"One, two\nthree",1999\n,Four,\n',
        '\ufeffID;Text;year\r\na;"One, two\r\nthree";1999\r\n;;\r\n\r\n;Four',
        'Reports of 1999\n\nid\ttext\tyear\t\na\t"One, two\nthree"\t1999\t\n\tFour\t\t\n',
        'sep=|\nid| text| year\na| "One, two\nthree"| 1999\n| Four|\n',
    ],
)
def test_a_table_gives_a_document_a_row(saved, read_saved):
    graphs = read_saved(saved, "rows.CSV")
    assert texts(graphs) == [("a", "One, two\nthree"), ("2", "Four")]
    assert [graph.meta for graph in graphs] == [{"year": "1999"}, {"year": ""}]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("id,body\n1,Calm\n", r"line 1: there is no 'text' among .*\['id', 'body'\].*--text-column"),
        ("id,text\n1,Calm\n2,Calm, then not\n", "line 3: the row has 3 cells, but the header has 2"),
        ('id,text\n1,"Calm\n2,Storm\n', "line 2: a quotation mark .* --no-quoting"),
        ("text,n,n\nCalm,1,2\n", "line 1: 2 columns are named 'n'"),
    ],
)
def test_an_ambiguous_table_names_the_cause(saved, message, read_saved):
    with pytest.raises(DataError, match=message):
        read_saved(saved, "rows.csv")


def test_tables_with_no_quoting_or_one_column(read_saved):
    assert texts(read_saved('id\ttext\na\t"Go," she said\n', "rows.tsv", quoting=False)) == [("a", '"Go," she said')]
    assert texts(read_saved('text\nOne, two\n"Three; four"\n', "rows.csv")) == [("1", "One, two"), ("2", "Three; four")]


@pytest.mark.parametrize("saved", ['{"key": "k", "body": "Calm", "text": "T"}', "key,body,text\nk,Calm,T"])
def test_chosen_columns(saved, read_saved):
    (graph,) = read_saved(saved, text_column="body", id_column="key")
    assert (graph.id, graph.text, graph.meta) == ("k", "Calm", {"text": "T"})


def test_a_folder_is_read_in_order_with_ids_from_paths(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "b.v1.TXT").write_text("B")
    (tmp_path / "a.jsonl").write_text('{"text": "A1"}\n{"id": "own", "text": "A2"}')
    (tmp_path / "sub" / "c.txt.gz").write_bytes(gzip.compress(b"C"))
    for other in (".hidden.txt", "picture.png", "broken.txt"):
        (tmp_path / other).write_bytes(b"\xff")
    assert texts(egraph.read(tmp_path, skip_bad=True)) == [
        ("a.jsonl:1", "A1"),
        ("own", "A2"),
        ("b.v1", "B"),
        ("sub/c", "C"),
    ]
    assert texts(egraph.read(tmp_path, "jsonl")) == [("a.jsonl:1", "A1"), ("own", "A2")]
    with pytest.raises(DataError, match=r"broken\.txt, line 1: byte 0xFF"):
        list(egraph.read(tmp_path))


def test_standard_input_is_read_lazily_and_left_open(monkeypatch):
    piped = io.BytesIO(b'{"text": "Calm"}\n' * 50_000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(piped))
    graphs = egraph.read("-")
    assert next(graphs).text == "Calm"
    assert piped.tell() < 100_000
    graphs.close()
    assert not piped.closed


def test_bad_records_are_skipped_counted_and_handed_over(read_saved, caplog):
    rejected = []
    saved = b'{"text": \n\n{"text": "Calm"}\n{"text": "caf\xe9"}\n[]\n{"text": "Storm"}'
    graphs = read_saved(saved, skip_bad=True, on_bad=lambda error, raw: rejected.append((error.line, raw)))
    assert texts(graphs) == [("2", "Calm"), ("5", "Storm")]
    assert rejected == [(1, '{"text": '), (4, '{"text": "caf\udce9"}'), (5, "[]")]
    assert "skipped 3 bad of 5 records" in caplog.text


def test_an_array_is_read_across_buffers_with_true_line_numbers(read_saved):
    records = [{"text": f"{number} " + "x" * 997} for number in range(200)]
    saved = json.dumps(records, indent=1)
    assert [graph.text for graph in read_saved(saved)] == [record["text"] for record in records]
    with pytest.raises(DataError, match="line 602: 'text' must be a string"):
        read_saved(json.dumps([*records, {"text": 1}], indent=1))
    with pytest.raises(DataError, match="line 453: not valid JSON"):
        read_saved(saved.replace('"150 ', "150 "))
    with pytest.raises(DataError, match="never closed"):
        read_saved(saved[:-1])


def test_labels_that_look_alike_are_pointed_out(read_saved, caplog):
    read_saved(f"{MARKED}\n{MARKED.replace('Target', 'TARGET')}")
    assert [message.split(": ")[1] for message in caplog.messages] == [
        "'TARGET' and 'Target' look alike, but are read as different labels"
    ]


def test_other_encodings_must_be_named(read_saved):
    with pytest.raises(DataError, match="--encoding"):
        read_saved("Café".encode("utf-16"))
    assert read_saved("Café".encode("utf-16"), encoding="utf-16")[0].text == "Café"


def test_mistakes_in_the_call_are_reported_at_once(tmp_path):
    with pytest.raises(DataError, match="absent: no such file"):
        egraph.read(tmp_path / "absent")
    for mistake in ({"format": "xml"}, {"encoding": "morse"}, {"variant": "f"}, {"trigger_labels": "Attack"}):
        with pytest.raises(EgraphError, match=next(iter(mistake.values()))):
            egraph.read(tmp_path, **mistake)


def test_every_json_format_can_be_named():
    assert set(READABLE) - set(JSON_FORMATS) == {"brat", "bionlp", "ace", "inline", "csv", "tsv", "text"}
    assert set(JSON_FORMATS) < set(READABLE)


@pytest.mark.parametrize(
    ("name", "layout"),
    [("a.txt", "%s"), ("a.jsonl", '{"text": "%s"}'), ("a.json", '[{"text": "%s"}]'), ("a.csv", "text\n%s")],
)
def test_documents_of_ten_megabytes_are_read_and_those_over_a_limit_are_not(name, layout, read_saved, monkeypatch):
    text = "Ten bytes." * 1_000_000
    assert read_saved(layout % text, name)[0].text == text
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 1000)
    with pytest.raises(DataError, match="document is longer than the limit of 1,000"):
        read_saved(layout % text[:1001], name)
    # Were it read to its end, the damage there would be the error.
    monkeypatch.setattr(limits, "RECORD_CHARACTERS", 200_000)
    with pytest.raises(DataError, match="longer than the limit"):
        read_saved(gzip.compress((layout % text).encode(), 1)[:-20], name)


def test_an_overlong_line_can_be_skipped(read_saved, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_CHARACTERS", 1000)
    assert texts(read_saved("A\n" + "x" * 200_000 + "\nB", lines=True, skip_bad=True)) == [("1", "A"), ("3", "B")]


def test_endless_lines_and_spans_are_refused(read_saved, monkeypatch):
    monkeypatch.setattr(limits, "BLANK_LINES", 500)
    monkeypatch.setattr(limits, "SPAN_CHARACTERS", 5000)
    with pytest.raises(DataError, match="500 blank lines"):
        read_saved('{"text": "A"}' + "\n" * 1000)
    monkeypatch.setattr(limits, "ROW_LINES", 500)
    with pytest.raises(DataError, match=r"line 2: .* 500 lines"):
        read_saved('text\n"' + "Calm\n" * 1000, "a.csv")
    with pytest.raises(DataError, match="spans add up"):
        read_saved({"text": "x" * 900, "events": [{"type": "A", "trigger": {"start": 0, "end": 900}}] * 6})


@pytest.mark.parametrize("layout", ['{"text": "", "deep": %s}', '[{"text": "", "deep": %s}]'])
def test_nesting_is_limited(layout, read_saved):
    assert len(read_saved(layout % ("[" * 99 + "]" * 99))) == 1
    for depth in (100, 100_000):
        with pytest.raises(DataError, match=r"line 1: .* deeper than the limit of 100"):
            read_saved(layout % ("[" * depth + "]" * depth))


def test_a_truncated_gzip_file_is_an_error_even_when_skipping(read_saved):
    with pytest.raises(DataError, match="cut short"):
        read_saved(gzip.compress(b'{"text": "Calm"}\n' * 9)[:-9], skip_bad=True)
