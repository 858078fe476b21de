"""The README's examples run as they are written, in order, and the docs' links lead somewhere."""

import re
import shlex
from dataclasses import fields
from pathlib import Path

from egraph.cli import main
from egraph.training import Settings

ROOT = Path(__file__).parents[1]


def test_the_examples_run(tmp_path, monkeypatch, capsys):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S):
        if language == "python":
            exec(code, {})
        for command in re.findall(r"(?:^|&& )egraph (.*)", code, re.M):
            assert main(shlex.split(command, comments=True)) == 0, command
    printed = capsys.readouterr().out
    assert '"type": "Attack"' in printed.replace('":"', '": "') and "arg_c" in printed
    assert list(tmp_path.glob("pictures/*.svg")) and (tmp_path / "report.html").exists()


def test_links_lead_to_files_and_headings():
    links = [
        (page.parent / file if file else page, heading)
        for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("data/*.md"))
        for file, heading in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8"))
    ]
    assert links and [target for target, _ in links if not target.exists()] == []
    for target, heading in links:
        if heading:
            assert re.search(rf"^#+ {heading.replace('-', '.')}$", target.read_text("utf-8"), re.I | re.M), heading


def test_every_setting_is_documented():
    page = (ROOT / "docs" / "training.md").read_text("utf-8")
    assert [each.name for each in fields(Settings) if f"`{each.name}`" not in page] == []
