import json
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from torch_geometric.loader import DataLoader

import egraph
from egraph import DataError, EgraphError
from egraph.corpora import fetching, load, origins
from egraph.corpora.dataset import EventDataset

FEWFC = {"content": "It fell.", "events": [{"type": "Fall", "mentions": [{"span": [3, 7], "role": "trigger"}]}]}


def counts(graphs):
    events = [event for graph in graphs for event in graph.events]
    return len(graphs), len(events), sum(len(event.arguments) for event in events)


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A folder on a loopback server that stands in for GitHub, with an empty cache."""
    folder = tmp_path / "served"
    folder.mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setattr(fetching, "FILE_URL", f"http://127.0.0.1:{server.server_port}/{{path}}")
    monkeypatch.setattr(fetching, "ARCHIVE_URL", f"http://127.0.0.1:{server.server_port}/archive.zip")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield folder
    server.shutdown()
    server.server_close()


@pytest.fixture
def fewfc(served, monkeypatch):
    folder = served / origins.FEWFC.path
    folder.mkdir()
    for name, size in (("train_base.json", 20), ("test_base.json", 3)):
        (folder / name).write_text(f"{json.dumps(FEWFC)}\n" * size)
        monkeypatch.setitem(origins.FEWFC.checksums, name, fetching.checksum(folder / name))
    return folder


def test_a_checksum_is_the_git_blob_id(tmp_path):
    (tmp_path / "a").write_bytes(b"hello\n")
    assert fetching.checksum(tmp_path / "a") == "ce013625030ba8dba906f756967f9e9ca394464a"


def test_a_corpus_is_downloaded_once_and_a_tenth_becomes_dev(fewfc):
    parts = load("fewfc")
    assert ([graph.id for graph in parts["dev"]], len(parts["train"]), len(parts["test"])) == (["10", "20"], 18, 3)
    (fewfc / "train_base.json").unlink()
    assert load("fewfc") == parts


def test_a_damaged_cache_is_fetched_again(fewfc, tmp_path):
    parts = load("fewfc")
    next((tmp_path / "cache").rglob("test_base.json")).write_text("")
    assert load("fewfc") == parts


def test_a_download_with_the_wrong_checksum_is_not_kept(fewfc, tmp_path):
    (fewfc / "train_base.json").write_text(json.dumps(FEWFC))
    with pytest.raises(DataError, match=r"train_base\.json: the download's checksum"):
        load("fewfc")
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_a_failed_download_says_what_to_do(served):
    with pytest.raises(EgraphError, match=r"cannot download .*404.*--source"):
        load("phee")


def test_a_standoff_corpus_comes_from_an_archive(served, tmp_path, monkeypatch):
    files = {"a.txt": "It fell.", "a.a1": "", "a.a2": "T1\tFall 3 7\tfell\nE1\tFall:T1\n"}
    with zipfile.ZipFile(served / "archive.zip", "w") as archive:
        for part in ("train/", "devel/"):
            for name, content in files.items():
                (served / name).write_text(content)
                archive.writestr(f"top/original-data/{part}{name}", content)
            archive.writestr(f"top/original-data/{part}../../escaped.txt", "")
            monkeypatch.setitem(origins.BIONLP_CG.checksums, part, fetching.checksum(served))
    assert counts(load("bionlp-cg")["test"]) == (1, 1, 0)
    assert not list(tmp_path.rglob("escaped.txt"))


def test_a_local_copy_that_differs_is_used_with_a_warning(fewfc, caplog):
    (fewfc / "test_base.json").write_text(json.dumps(FEWFC))
    assert len(load("fewfc", source=fewfc.parent)["test"]) == 1
    assert "test_base.json differs from the published version" in caplog.text


def test_a_corpus_is_a_pyg_dataset_that_transforms_do_not_change(fewfc):
    def double(graph):
        graph.x = graph.x * 2
        return graph

    dataset = EventDataset.from_corpus("fewfc", "test", double)
    assert [batch.num_graphs for batch in DataLoader(dataset.shuffle(), batch_size=2)] == [2, 1]
    assert (dataset[0].x.max(), dataset[0].x.max(), len(dataset[1:]), dataset.num_features) == (2, 2, 2, 3)
    assert dataset[0].events[0].type == "Fall"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("phee", [(2897, 3003, 15482), (965, 1011, 5123), (965, 1005, 5155)]),
        ("geneva", [(1962, 4056, 6598), (783, 1442, 2383), (933, 1893, 3109)]),
        ("bionlp-cg", [(270, 7862, 10256), (30, 941, 1180), (100, 2915, 3884)]),
        ("fewfc", [(2459, 4145, 13905), (273, 537, 1702), (1821, 3320, 10331)]),
    ],
)
def test_public_corpora_have_their_known_counts_and_checksums(name, expected, corpora, caplog):
    assert [counts(part) for part in load(name, source=corpora).values()] == expected
    assert "differs from the published" not in caplog.text
    assert ("195_23771_4106156" in caplog.text) == (name == "geneva")


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("m2e2/dev.json", (3132, 597, 885)),
        ("phee/brat-dev", (961, 1155)),
        ("geneva/data_time_place/val.json", (783, 1466)),
        ("geneva/data_time_place/test.json", (933, 1921)),
        ("formats/brat/news", (13, 23)),
        ("formats/wikievents", (2, 52)),
        ("formats/rams", (10, 10)),
        ("formats/textee-phee-head.jsonl", (20, 20)),
        ("formats/doccano-relations.jsonl", (1, 1, 3)),
        ("formats/label-studio-export.json", (1, 1, 1)),
    ],
)
def test_other_peoples_files_are_recognised(path, expected, corpora):
    assert counts(list(egraph.read(corpora / path)))[: len(expected)] == expected
