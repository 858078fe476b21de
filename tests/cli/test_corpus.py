import json

import pytest

import egraph
from egraph.cli import main
from tests.formats.examples import sample, write_ace


def ids(folder):
    return [[graph.id for graph in egraph.read(folder / f"{part}.jsonl")] for part in ("train", "dev", "test")]


def test_phee_is_pooled_and_split_by_the_lists(tmp_path):
    (tmp_path / "phee/eeqa").mkdir(parents=True)
    (tmp_path / "phee/splits/split2").mkdir(parents=True)
    for part, holds, lists in zip(("train", "dev", "test"), "abc", "cab", strict=True):
        (tmp_path / f"phee/eeqa/{part}.json").write_text(json.dumps(sample("phee") | {"id": holds}))
        (tmp_path / f"phee/splits/split2/{part}.txt").write_text(f"{lists}\r\n")
    for source in (tmp_path, tmp_path / "phee"):
        assert main(["corpus", "phee", "--split", "2", "--source", str(source), "-o", str(tmp_path / "out")]) == 0
        assert ids(tmp_path / "out") == [["c"], ["a"], ["b"]]


@pytest.fixture
def ace_command(tmp_path):
    data = tmp_path / "ace_2005/data"
    for id, genre in {"a": "nw", "b": "bn", "c": "un", "stray": "wl"}.items():
        write_ace(data / "English" / genre / "timex2norm", id, genre)
    write_ace(data / "English/nw/fp1", "first-pass")
    write_ace(data / "Chinese/nw/timex2norm", "other-language")
    for part, id in {"train": "a", "dev": "b", "test": "c"}.items():
        (tmp_path / f"{part}.filelist").write_text(id)
    return ["corpus", "ace05", "--source", str(data.parent), "--lists", str(tmp_path), "-o", str(tmp_path / "out")]


def test_ace_counts_stand_beside_the_papers_and_unlisted_documents_are_named(ace_command, tmp_path, capsys):
    assert main([*ace_command, "--variant", "e+"]) == 0
    printed = capsys.readouterr()
    assert ids(tmp_path / "out") == [["a"], ["b"], ["c"]]
    assert " ".join(printed.out.splitlines()[1].split()) == "train 1 4 2 4 19,216 / 4,419 / 6,607"
    assert "in no list, and so left out (1): stray\n" in printed.err


def test_a_listed_document_that_is_missing_is_an_error(ace_command, tmp_path, capsys):
    (tmp_path / "dev.filelist").write_text("b\nlost\n")
    assert main(ace_command) == 2
    assert "1 of the 2 documents listed are not in the corpus, such as lost" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("ace05", "--source"),
        ("geneva --split 2", "--split is for phee"),
        ("phee --split 6", "splits 1 to 5"),
        ("fewfc --source .", "there is no fewfc/train_base.json"),
    ],
)
def test_mistakes_say_what_is_wrong(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["corpus", *arguments.split(), "-o", "out"]) == 2
    assert message in capsys.readouterr().err
