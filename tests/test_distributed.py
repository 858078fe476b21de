import contextlib
import ipaddress

import pytest

pytest.importorskip("ray", reason="the ray extra is not installed")

import psutil  # Ray brings it.
import ray

import egraph
from egraph.bulk import Corpus, Parsing, parse_corpus
from egraph.bulk.digests import Done
from egraph.bulk.output import graph_of
from egraph.cli import main
from egraph.distributed import RayParsing, local_ray, parse_dataset, write_jsonl
from egraph.distributed.workers import Pool
from tests.test_bulk import events_of, records, write_corpus


@pytest.fixture(scope="module")
def instance():
    with local_ray(num_cpus=2, num_gpus=0, object_store_memory=200_000_000):
        yield


@pytest.fixture(scope="module")
def parser(tiny_model):
    return egraph.EventParser(tiny_model, device="cpu", precision="float32")


def own_processes(name=""):
    found = []
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            if name in " ".join(process.cmdline()):
                found.append(process)
    return found


def scores(graphs):
    return [score for graph in graphs for score in graph.edge_score.tolist()]


def test_the_local_instance_is_private(instance):
    listening = []
    for process in [psutil.Process(), *own_processes()]:
        with contextlib.suppress(psutil.NoSuchProcess):
            listening += [each.laddr.ip for each in process.net_connections() if each.status == psutil.CONN_LISTEN]
    assert listening
    assert all(ipaddress.ip_address(address.removeprefix("::ffff:")).is_loopback for address in listening)
    assert not own_processes("dashboard.py")
    assert [each.environ()["RAY_USAGE_STATS_ENABLED"] for each in own_processes("gcs_server --")] == ["0"]


def test_a_killed_worker_loses_and_repeats_nothing(
    instance, tmp_path, structures, tiny_model, parser, monkeypatch, capsys
):
    # With blocks this small, most of the corpus is still unread when the first document comes back.
    monkeypatch.setattr("egraph.distributed.corpus._BLOCK_BYTES", {"cpu": 8192})
    monkeypatch.setattr("egraph.distributed.corpus._BLOCKS_A_WORKER", 8)
    source = write_corpus(tmp_path / "in.jsonl", structures, 3000)
    workers = []

    def kill_the_worker(graph):
        if graph.id in ("d0", "d2900"):
            [worker] = own_processes("MapWorker(MapBatches(ParseRows))")
            workers.append(worker.pid)
        if graph.id == "d0":
            worker.kill()

    parse_corpus(source, "-", RayParsing(tiny_model, precision="float32", workers=1, cores=1), on_graph=kill_the_worker)
    found = [graph_of(line) for line in capsys.readouterr().out.splitlines()]
    expected = list(parser.pipe(egraph.read(source)))
    assert len(set(workers)) == 2
    assert events_of(found) == events_of(expected)
    assert scores(found) == pytest.approx(scores(expected), abs=1e-3)


def test_the_command_stops_at_a_bad_record_and_resumes(
    instance, tmp_path, structures, tiny_model, parser, capfd, monkeypatch
):
    monkeypatch.setattr("egraph.distributed.corpus._BLOCK_BYTES", {"cpu": 8192})
    monkeypatch.chdir(tmp_path)
    source = write_corpus(tmp_path / "in.jsonl", structures, 1000)
    expected = events_of(parser.pipe(egraph.read(source)))
    source.write_text(source.read_text().replace('{"id": "d600"', '{broken\n{"id": "d600"'))
    command = ["parse", "in.jsonl", "-o", "out.parquet", "--model", str(tiny_model), "--precision", "float32", "--ray"]
    assert main([*command, "--workers", "1", "--cores", "1"]) == 2
    assert "in.jsonl, line 601: not valid JSON" in capfd.readouterr().err
    assert main([*command, "--resume", "--skip-bad", "--workers", "2"]) == 0
    printed = capfd.readouterr()
    assert (printed.out, "Resuming after 600 documents" in printed.err) == ("", True)
    assert events_of(Corpus("out.parquet").documents(Done())) == expected
    assert [each["line"] for each in records(tmp_path / "out.parquet.rejects")] == [601]


def test_a_stage_in_a_pipeline(instance, tmp_path, structures, tiny_model, parser):
    rows = [{"id": graph.id, "text": graph.text, "year": 2020} for graph in structures]
    dataset = ray.data.from_items([*rows, {"id": "null", "text": None, "year": 2020}], override_num_blocks=2)
    parsed = parse_dataset(dataset, Parsing(tiny_model, precision="float32")).materialize()
    assert [row["events"] for row in parsed.take_all() if row["text"] is None] == [None]
    parsed.write_parquet(tmp_path / "parquet")
    write_jsonl(parsed, tmp_path / "json")
    for folder in ("parquet", "json"):
        found = list(Corpus(tmp_path / folder, skip_bad=True).documents(Done()))
        assert dict(events_of(found)) == dict(events_of(parser.pipe(structures)))
        assert [graph.meta for graph in found] == [{"year": 2020}] * len(structures)


@pytest.mark.parametrize(
    ("nodes", "asked", "expected"),
    [
        ([{"CPU": 16, "memory": 64e9}], ("auto", None, None, 0), Pool(16, 1, 1, 0)),
        ([{"CPU": 16, "memory": 9e9}], ("auto", None, None, 0), Pool(4, 4, 4, 0)),
        ([{"CPU": 16}], ("auto", 5, None, 0), Pool(5, 3, 3, 0)),
        ([{"CPU": 3}, {"CPU": 3}], ("cpu", None, 2, 0), Pool(2, 2, 2, 0)),
        ([{"CPU": 2}], ("auto", None, None, 1), Pool(1, 1, 1, 0)),
        ([{"CPU": 1}], ("auto", None, None, 1), Pool(1, 1, 0, 0)),
        ([{"CPU": 8, "GPU": 4}, {"CPU": 64}], ("auto", None, None, 1), Pool(4, 1, 1, 1)),
        ([{"CPU": 8, "GPU": 4}], ("cpu", None, 4, 0), Pool(2, 4, 4, 0)),
        ([{}], ("cuda", 5, 2, 0), Pool(5, 2, 2, 1)),
    ],
)
def test_the_pool_fits_the_cluster(monkeypatch, nodes, asked, expected):
    monkeypatch.setattr(ray, "nodes", lambda: [{"Alive": True, "Resources": each} for each in nodes])
    assert Pool.fitting(*asked) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--text", "A.", "--cores", "3"], "no Ray node has 3 cores"),
        (["--text", "A.", "--device", "cuda"], "and a GPU"),
        (["--text", "A.", "--device", "cuda:1"], "Ray gives each worker its GPU"),
        (["--text", "A.", "--workers", "0"], "1 or more"),
        (["--text", "A.", "--model", "nothing"], "no model 'nothing'"),
        (["-"], "cannot read standard input"),
    ],
)
def test_mistakes(instance, tiny_model, capsys, arguments, message):
    assert main(["parse", "--ray", "--model", str(tiny_model), *arguments]) == 2
    assert message in capsys.readouterr().err
