from egraph.cli import main


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_one_picture_a_document(cases, tmp_path):
    assert main(["render", str(cases / "scoring/gold.jsonl"), "-o", str(tmp_path)]) == 0
    assert names(tmp_path) == [f"s{number}.svg" for number in range(1, 9)]
    assert ">Arrest-Jail<" in (tmp_path / "s2.svg").read_text(encoding="utf-8")


def test_comparisons(cases, tmp_path):
    command = ["render", str(cases / "scoring/gold.jsonl"), str(cases / "scoring/pred.jsonl"), "-o"]
    assert main([*command, str(tmp_path / "overlaid")]) == 0
    assert ">gold: Die<" in (tmp_path / "overlaid/s1.svg").read_text(encoding="utf-8")
    assert main([*command, str(tmp_path / "apart"), "--side-by-side", "--errors-only", "--to", "dot"]) == 0
    assert names(tmp_path / "apart") == [f"s{number}.dot" for number in (1, 2, 3, 5, 6)]
    assert "label=Predicted" in (tmp_path / "apart/s1.dot").read_text(encoding="utf-8")


def test_mistakes_in_the_command(cases, tmp_path, capsys):
    command = ["render", str(cases / "scoring/gold.jsonl"), "-o"]
    assert main([*command, str(tmp_path), "--side-by-side"]) == 2
    assert "need a file of predictions" in capsys.readouterr().err
    (tmp_path / "file").touch()
    assert main([*command, str(tmp_path / "file")]) == 2
    assert "name a folder" in capsys.readouterr().err
