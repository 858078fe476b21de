"""Whatever a file holds, a reader gives sound graphs or a DataError that names the file."""

import gzip
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import egraph
from egraph import DataError
from egraph.formats import READABLE, native
from tests.formats.examples import JSON_VALUES, SAMPLES, sample, write_ace
from tests.formats.test_brat import ENTITIES, EVENTS, TEXT

NEAR_MISSES = st.integers(-2, 30) | st.sampled_from([[], {}, "", [[]], [{}], [0, 0], "0:99", float("nan"), 10**400])
SYNTAX = st.sampled_from([b"", *(bytes([byte]) for byte in b'\x00\t\n\r "&,-09:;<>[\\]{|}ET\xff'), b"9" * 5000])
TEXTS = {
    "a.csv": b'id,text,year\na,"One, two",1999\nb,Three,2000\n',
    "a.events": b"[Two guards|1:Target 2:Victim] were {shot|1:Attack} {dead|2:Die} \\[sic\\].\n",
    "a.json": json.dumps([sample("jsonl")] * 2, indent=1).encode(),
    "a.jsonl.gz": gzip.compress(json.dumps(sample("jsonl")).encode(), mtime=0),
}


def check(folder, name="", format=None):
    try:
        graphs = list(egraph.read(Path(folder, name), format))
    except DataError as error:
        assert str(error).startswith(folder)
        return
    for graph in graphs:
        assert native.from_record(json.loads(native.dumps(graph))).text == graph.text


def slots(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from slots(value[key])


def damaged(content, data):
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(content)))
        content = content[:start] + data.draw(SYNTAX) + content[start + data.draw(st.integers(0, 6)) :]
    return content


@pytest.mark.parametrize("name", [path.stem for path in SAMPLES])
@given(data=st.data())
def test_records_of_the_wrong_shape(name, data):
    record = sample(name)
    for holder, key in data.draw(st.lists(st.sampled_from(list(slots(record))), min_size=1, max_size=2)):
        holder[key] = data.draw(NEAR_MISSES | JSON_VALUES)
        if isinstance(holder, dict) and data.draw(st.booleans()):
            del holder[key]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.jsonl").write_text(json.dumps(record))
        check(folder, "a.jsonl")
        check(folder, "a.jsonl", name.split(".")[0])


@pytest.mark.parametrize("name", TEXTS)
@given(data=st.data())
def test_damaged_files(name, data):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(damaged(TEXTS[name], data))
        check(folder, name)


@pytest.mark.parametrize("name", ["doc.ann", "doc.txt", "doc.apf.xml", "doc.sgm"])
@given(data=st.data())
def test_damaged_documents_of_several_files(name, data):
    with tempfile.TemporaryDirectory() as folder:
        write_ace(Path(folder))
        Path(folder, "doc.txt").write_text(TEXT)
        Path(folder, "doc.ann").write_text(ENTITIES + EVENTS)
        Path(folder, name).write_bytes(damaged(Path(folder, name).read_bytes(), data))
        check(folder, name)


@given(st.binary() | st.lists(SYNTAX).map(b"".join) | st.sampled_from(SAMPLES).map(Path.read_bytes))
def test_any_bytes_as_any_format(content):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a").write_bytes(content)
        for format in (None, *READABLE):
            check(folder, "a", format)
