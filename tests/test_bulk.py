import errno
import io
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import egraph
from egraph import DataError, EgraphError
from egraph.bulk import Corpus, Parsing, Totals, parse_corpus
from egraph.bulk.digests import Done


def write_corpus(path, graphs, size):
    lines = (json.dumps({"id": f"d{number}", "text": graphs[number % len(graphs)].text}) for number in range(size))
    with path.open("w") as file:
        file.writelines(line + "\n" for line in lines)
    return path


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def events_of(graphs):
    """Without scores, whose last digits depend on the batch."""
    return [(graph.id, [(str(event), event.trigger) for event in graph.events]) for graph in graphs]


def kill_at(arguments, out, moments):
    """Kills `egraph parse --resume` at each moment, which is a size for its work to reach and then a delay."""
    command = [sys.executable, "-m", "egraph", "parse", *arguments, "-o", out, "--resume"]
    part = out.with_name(f"{out.name}.unfinished") / "documents.part"
    for size, delay in moments:
        with subprocess.Popen(command) as process:
            while size and process.poll() is None and not (part.exists() and part.stat().st_size >= size):
                time.sleep(0.002)
            time.sleep(delay)
            process.kill()
        assert process.returncode == -signal.SIGKILL
        assert not out.exists()


@pytest.fixture(scope="module")
def parsing(tiny_model):
    return Parsing(tiny_model, device="cpu", precision="float32")


@pytest.fixture
def source(tmp_path, structures):
    return write_corpus(tmp_path / "in.jsonl", structures, 200)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.jsonl"


def stop(corpus, out, parsing, after, error=KeyboardInterrupt, **options):
    seen = count()

    def on_graph(graph):
        if next(seen) == after:
            raise error

    with pytest.raises(type(error) if isinstance(error, Exception) else error):
        parse_corpus(corpus, out, parsing, on_graph=on_graph, **options)


def ids(path):
    return [graph.id for graph in egraph.read(path)]


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_run_writes_what_pipe_gives_and_leaves_nothing_else(source, out, parsing):
    assert parse_corpus(source, out, parsing) == Totals(documents=200)
    assert list(egraph.read(out)) == list(parsing.parser.pipe(egraph.read(source)))
    assert names(out.parent) == ["in.jsonl", "out.jsonl"]


def test_awkward_text_survives_a_resume(cases, awkward, out, parsing):
    stop(cases / "awkward-text.jsonl", out, parsing, len(awkward) - 1)
    assert parse_corpus(cases / "awkward-text.jsonl", out, parsing, resume=True).resumed == len(awkward) - 1
    assert [graph.text for graph in egraph.read(out)] == [graph.text for graph in awkward]


def test_an_empty_input_gives_an_empty_output(tmp_path, out, parsing):
    (tmp_path / "empty.jsonl").touch()
    parse_corpus(tmp_path / "empty.jsonl", out, parsing)
    assert out.read_bytes() == b""


def test_documents_are_written_long_before_the_input_ends(tmp_path, structures, parsing, monkeypatch):
    data = io.BytesIO(write_corpus(tmp_path / "in.jsonl", structures, 30_000).read_bytes())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(data))
    stop("-", os.devnull, parsing, 0)
    assert data.tell() < len(data.getvalue()) / 3


@pytest.mark.parametrize("error", [KeyboardInterrupt, OSError(errno.ENOSPC, "No space left on device")])
def test_a_stopped_run_leaves_the_old_output_and_resumes(source, out, parsing, error):
    out.write_text("old")
    out.chmod(0o600)
    stop(source, out, parsing, 70, error)
    assert out.read_text() == "old"
    seen = []
    assert parse_corpus(source, out, parsing, resume=True, on_graph=seen.append) == Totals(200, resumed=70)
    assert ids(out) == [graph.id for graph in seen] == ids(source)
    assert out.stat().st_mode & 0o777 == 0o600


def test_a_write_that_the_disk_cuts_short_resumes(source, out, parsing):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    parsing.identity()
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            parse_corpus(source, out, parsing)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not out.exists()
    assert 0 < parse_corpus(source, out, parsing, resume=True).resumed < 200
    assert ids(out) == ids(source)


@settings(max_examples=15)
@given(
    st.lists(st.tuples(st.integers(1, 19), st.floats(0, 1), st.sampled_from([b"", b"\0\0\0\n", b"\xff"])), max_size=3)
)
def test_any_stops_and_torn_ends_lose_and_repeat_nothing(structures, parsing, stops):
    with tempfile.TemporaryDirectory() as name:
        source, out = write_corpus(Path(name, "in.jsonl"), structures, 20), Path(name, "out.jsonl")
        for after, kept, garbage in stops:
            stop(source, out, parsing, after, resume=True)
            part = Path(name, "out.jsonl.unfinished", "documents.part")
            part.write_bytes(part.read_bytes()[: int(kept * part.stat().st_size)] + garbage)
        parse_corpus(source, out, parsing, resume=True)
        assert events_of(egraph.read(out)) == events_of(parsing.parser.pipe(egraph.read(source)))


def test_a_killed_process_resumes(tmp_path, structures, parsing, out):
    source = write_corpus(tmp_path / "in.jsonl", structures, 8000)
    kill_at([source, "--model", parsing.model, "--precision", "float32"], out, [(100_000, 0)])
    assert 0 < parse_corpus(source, out, parsing, resume=True).resumed < 8000
    assert [record["id"] for record in records(out)] == [record["id"] for record in records(source)]


def test_unfinished_work_is_discarded_only_when_asked(source, out, parsing):
    stop(source, out, parsing, 70)
    with pytest.raises(EgraphError, match=r"--resume.*--overwrite"):
        parse_corpus(source, out, parsing)
    assert parse_corpus(source, out, parsing, overwrite=True) == Totals(200, resumed=0)
    assert ids(out) == ids(source)


@pytest.mark.parametrize("change", [{"threshold": 0.9}, {"precision": "bfloat16"}, {"given_triggers": True}])
def test_resuming_refuses_other_settings_and_keeps_the_work(source, out, parsing, change):
    stop(source, out, parsing, 70)
    with pytest.raises(EgraphError, match=f"the {next(iter(change)).replace('_', ' ')} changed"):
        parse_corpus(source, out, replace(parsing, **change), resume=True)
    assert parse_corpus(source, out, parsing, resume=True).resumed == 70


def test_resuming_refuses_other_reading_options(source, out, parsing):
    stop(source, out, parsing, 70)
    with pytest.raises(EgraphError, match="the id column changed"):
        parse_corpus(Corpus(source, id_column="text"), out, parsing, resume=True)


@pytest.mark.parametrize("in_folder", [False, True])
def test_resuming_goes_by_the_content_of_the_input(tmp_path, structures, out, parsing, in_folder):
    (tmp_path / "in").mkdir()
    file = write_corpus(tmp_path / "in" / "a.jsonl", structures, 200)
    source, before = file.parent if in_folder else file, file.read_bytes()
    stop(source, out, parsing, 70)
    file.write_bytes(before.replace(b"d199", b"x199"))
    with pytest.raises(EgraphError, match="the input changed"):
        parse_corpus(source, out, parsing, resume=True)
    file.write_bytes(before)
    assert parse_corpus(source, out, parsing, resume=True).resumed == 70


def test_resuming_goes_by_the_content_of_the_model(tmp_path, source, out, parsing):
    stop(source, out, parsing, 70)
    copy = shutil.copytree(parsing.model, tmp_path / "copy")
    stop(source, out, replace(parsing, model=copy), 80, resume=True)
    weights = (copy / "model.safetensors").read_bytes()
    (copy / "model.safetensors").write_bytes(weights[:-4] + bytes([weights[-4] ^ 1]) + weights[-3:])
    with pytest.raises(EgraphError, match="the model changed"):
        parse_corpus(source, out, replace(parsing, model=copy), resume=True)


def test_standard_input_resumes_if_it_begins_the_same(source, out, parsing, monkeypatch):
    def feed(data):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))

    feed(source.read_bytes())
    stop("-", out, parsing, 70)
    feed(source.read_bytes().replace(b"harvest", b"vintage"))
    with pytest.raises(EgraphError, match="does not begin with"):
        parse_corpus("-", out, parsing, resume=True)
    feed(source.read_bytes())
    assert parse_corpus("-", out, parsing, resume=True) == Totals(200, resumed=70)


def test_a_second_run_cannot_write_the_same_output(source, out, parsing):
    def intrude(graph):
        if graph.id == "d100":
            with pytest.raises(EgraphError, match="another run is writing"):
                parse_corpus(source, out, parsing, overwrite=True)

    parse_corpus(source, out, parsing, on_graph=intrude)
    assert ids(out) == ids(source)


def test_bad_records_stop_the_run_and_are_then_rejected_once(source, out, parsing):
    lines = source.read_text().splitlines()
    lines[50:50], lines[150:150] = ["{broken"], ['{"text": 5}']
    source.write_text("\n".join(lines))
    with pytest.raises(DataError, match="line 51: not valid JSON"):
        parse_corpus(source, out, parsing)
    skipping = Corpus(source, skip_bad=True)
    stop(skipping, out, parsing, 50, resume=True)
    stop(skipping, out, parsing, 170, resume=True)
    assert names(out.parent) == ["in.jsonl", "out.jsonl.unfinished"]
    assert parse_corpus(skipping, out, parsing, resume=True) == Totals(200, resumed=170, rejected=2)
    assert ids(out) == [f"d{number}" for number in range(200)]
    rejects = records(out.with_name("out.jsonl.rejects"))
    assert [(each["line"], each["record"]) for each in rejects] == [(51, "{broken"), (151, '{"text": 5}')]
    assert {each["file"] for each in rejects} == {str(source)}

    parse_corpus(Corpus(texts=["All is well."]), out, parsing)
    assert names(out.parent) == ["in.jsonl", "out.jsonl"]


@pytest.mark.parametrize("name", ["out.jsonl.gz", "out.csv", "out.mrp"])
def test_other_formats_resume_too(tmp_path, source, parsing, name):
    stop(source, tmp_path / name, parsing, 70)
    assert parse_corpus(source, tmp_path / name, parsing, resume=True).resumed == 70
    parse_corpus(source, tmp_path / "whole.jsonl", parsing)
    egraph.write(egraph.read(tmp_path / "whole.jsonl"), tmp_path / f"expected-{name}")
    assert (tmp_path / name).read_bytes() == (tmp_path / f"expected-{name}").read_bytes()


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("in/a.txt", "is an input"),
        ("in/new.jsonl", "in an input folder"),
        ("out.xyz", "what format"),
        ("taken", "is a folder"),
        ("blocked", "is in the way"),
    ],
)
def test_an_unusable_output_is_refused_before_the_model_loads(tmp_path, output, message):
    for file in ("in/a.txt", "taken/mine", "blocked.unfinished/mine"):
        (tmp_path / file).parent.mkdir()
        (tmp_path / file).write_text("Mine.")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(EgraphError, match=message):
        parse_corpus(tmp_path / "in", tmp_path / output, Parsing("no-such-model"))
    assert sorted(tmp_path.rglob("*")) == before


@given(
    st.lists(
        st.lists(st.sampled_from([None, "1", "2", "x", "0.jsonl:1", "1.jsonl:x"]), max_size=3), min_size=2, max_size=3
    )
)
def test_ids_never_collide_between_inputs(inputs):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.jsonl") for number in range(len(inputs))]
        for path, own in zip(paths, inputs, strict=True):
            path.write_text("".join(json.dumps({"id": id, "text": path.name}) + "\n" for id in own))
        documents = list(Corpus(*paths).documents(Done()))
    assert len(documents) == sum(map(len, inputs))
    assert len({each.id for each in documents}) == len({(each.id, each.text) for each in documents})


def test_own_ids_are_kept_and_numbers_are_named(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id": "x", "text": "A."}\n{bad\n{"text": "B."}\n')
    (tmp_path / "b.jsonl").write_text('{"id": "x", "text": "C."}\n{"id": "y", "text": "D."}\n')
    corpus = Corpus(tmp_path / "a.jsonl", tmp_path / "b.jsonl", texts=["E."], skip_bad=True)
    assert [each.id for each in corpus.documents(Done())] == ["x", "a.jsonl:3", "b.jsonl:x", "y", "text:1"]


class TestParquet:
    @pytest.fixture(autouse=True)
    def arrow(self):
        self.pq = pytest.importorskip("pyarrow.parquet")
        self.pa = pytest.importorskip("pyarrow")

    def test_it_holds_every_structure(self, tmp_path, structures, out, parsing):
        egraph.write(
            [graph.replace(meta={"n": [index]}) for index, graph in enumerate(structures)], tmp_path / "in.jsonl"
        )
        parse_corpus(tmp_path / "in.jsonl", out, parsing)
        parse_corpus(tmp_path / "in.jsonl", tmp_path / "out.parquet", parsing)
        assert list(Corpus(tmp_path / "out.parquet").documents(Done())) == list(egraph.read(out))

    def test_a_lone_surrogate_is_replaced_in_place(self, tmp_path, parsing):
        parse_corpus(Corpus(texts=["a \ud800 b"]), tmp_path / "out.parquet", parsing)
        assert self.pq.read_table(tmp_path / "out.parquet")["text"].to_pylist() == ["a \ufffd b"]

    def test_a_folder_with_named_columns_and_a_bad_row(self, tmp_path, out, parsing):
        (tmp_path / "in").mkdir()
        table = self.pa.table({"body": ["One.", None], "day": self.pa.array([0, 1], self.pa.date32())})
        self.pq.write_table(table, tmp_path / "in" / "a.parquet")
        with pytest.raises(DataError, match=r"a\.parquet, line 2"):
            parse_corpus(Corpus(tmp_path / "in", text_column="body"), out, parsing)
        totals = parse_corpus(Corpus(tmp_path / "in", text_column="body", skip_bad=True), out, parsing, resume=True)
        assert totals == Totals(1, resumed=1, rejected=1)
        assert [(each["id"], each["meta"]) for each in records(out)] == [("a.parquet:1", {"day": "1970-01-01"})]

    def test_a_damaged_file_is_named(self, tmp_path, out, parsing):
        (tmp_path / "in.parquet").write_text("not Parquet at all")
        with pytest.raises(DataError, match=r"in\.parquet: not readable as Parquet"):
            parse_corpus(tmp_path / "in.parquet", out, parsing)
