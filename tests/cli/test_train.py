import json
import subprocess
import sys

from egraph.cli import COMMANDS, main


def test_several_seeds_report_a_mean_and_deviation(cases, tiny_settings, tmp_path, capsys):
    settings = {name: value for name, value in tiny_settings.items() if name != "device"} | {"seed": 7}
    (tmp_path / "tiny.toml").write_text("".join(f"{name} = {json.dumps(v)}\n" for name, v in settings.items()))
    command = ["train", cases / "structures.jsonl", "-o", tmp_path / "runs", "--config", tmp_path / "tiny.toml"]
    assert main([*map(str, command), "--epochs", "2", "--seeds", "2"]) == 0
    assert sorted(path.parent.name for path in tmp_path.glob("runs/*/egraph.json")) == ["seed-7", "seed-8"]
    printed = capsys.readouterr()
    assert printed.out.count("±") == 5 and "Epoch 2/2" in printed.err


def test_a_missing_file_is_one_message(tmp_path, capsys):
    assert main(["train", str(tmp_path / "absent.jsonl"), "-o", str(tmp_path / "model")]) == 2
    [message] = capsys.readouterr().err.splitlines()
    assert "absent.jsonl" in message


def test_help_does_not_import_torch():
    run = subprocess.run([sys.executable, "-X", "importtime", "-m", "egraph", "--help"], capture_output=True, text=True)
    assert run.returncode == 0 and all(command in run.stdout for command in COMMANDS)
    assert "egraph.cli" in run.stderr and "torch" not in run.stderr
