import json
import shutil
from pathlib import Path

import pytest
import torch

from egraph import EventParser, ModelError
from egraph.model import hub
from egraph.model.storage import load_model, save_model


@pytest.fixture
def folder(tiny_model, tmp_path):
    return Path(shutil.copytree(tiny_model, tmp_path / "model"))


@pytest.fixture
def offline(monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError("no network")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)


def edit(folder, change):
    description = json.loads((folder / "egraph.json").read_text())
    change(description)
    (folder / "egraph.json").write_text(json.dumps(description))


def test_a_folder_is_self_contained_and_has_a_card(folder, offline):
    edit(folder, lambda description: description["architecture"].update(encoder="gone/for-good"))
    assert EventParser(folder)("A gunman murdered the judge.").events
    assert {path.suffix for path in folder.iterdir()} == {".json", ".jsonl", ".md", ".safetensors"}
    card = (folder / "README.md").read_text()
    assert "| Die | Agent, Victim |" in card and "| train | 9 | 12 |" in card and "| epochs | 60 |" in card


@pytest.mark.parametrize("file", ["egraph.json", "model.safetensors", "tokenizer.json"])
def test_a_truncated_file_is_explained(folder, file):
    (folder / file).write_bytes((folder / file).read_bytes()[:-50])
    with pytest.raises(ModelError, match=r"damaged or incomplete.*again"):
        load_model(folder)


def test_a_newer_format_is_explained(folder):
    edit(folder, lambda description: description.update(format=99))
    with pytest.raises(ModelError, match="upgrade egraph"):
        load_model(folder)


@pytest.mark.parametrize(
    ("name", "message"), [("farma", "bundled model .*pharma"), ("somebody/model", "no network.*Check the name")]
)
def test_a_model_that_cannot_be_had_is_explained(offline, name, message):
    with pytest.raises(ModelError, match=message):
        load_model(name)


def test_a_missing_encoder_with_no_network_is_explained(offline):
    with pytest.raises(ModelError, match=r"all-MiniLM-L6-v2.*connected machine"):
        load_model("pharma")


def test_a_hub_id_is_fetched_file_by_file(folder, monkeypatch):
    asked = []
    monkeypatch.setattr(hub, "download", lambda name, file, revision=None: asked.append(file) or folder / file)
    assert "Die" in EventParser("somebody/model").ontology.types
    assert asked == ["egraph.json", "model.safetensors", "tokenizer.json"]


def test_a_folder_cannot_name_code_to_run(folder):
    marker = folder / "ran"
    (folder / "custom.py").write_text(f"open({str(marker)!r}, 'w')")
    remote = {"model_type": "custom", "auto_map": {"AutoConfig": "custom.Config", "AutoModel": "custom.Model"}}
    edit(folder, lambda description: description["encoder"].update(remote, _name_or_path=str(folder)))
    with pytest.raises(ModelError):
        load_model(folder)
    assert not marker.exists()


def test_differences_are_small_and_restore_the_model(tiny_model, tiny_settings, tmp_path, monkeypatch):
    monkeypatch.setattr(hub, "download", lambda name, file, revision=None: Path(tiny_settings["encoder"], file))
    model = load_model(tiny_model)
    save_model(model, tmp_path, as_differences=True)
    assert (tmp_path / "model.safetensors").stat().st_size < (tiny_model / "model.safetensors").stat().st_size / 3
    restored = load_model(tmp_path).network.state_dict()
    for name, weight in model.network.state_dict().items():
        assert torch.dist(restored[name], weight) <= 0.1 * weight.norm(), name
