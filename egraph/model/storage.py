"""Model folders: versioned JSON, safetensors, the tokenizer and a model card. Nothing in one is ever run."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer

from egraph.errors import ModelError
from egraph.files import StrPath, atomic_path
from egraph.model import compact, hub
from egraph.model.architecture import Architecture
from egraph.model.backbones import Bert, build_backbone
from egraph.model.card import model_card
from egraph.model.model import Model
from egraph.model.network import Network
from egraph.ontology import Ontology
from egraph.pretrained import CARD, DESCRIPTION, TOKENIZER, WEIGHTS, bundled_models
from egraph.text.subwords import Subwords

FORMAT = 1


def find_model(name: StrPath) -> Path:
    """The folder of a bundled model, of a path, or of a Hugging Face id, in that order."""
    bundled, path = bundled_models(), Path(name).expanduser()
    if isinstance(name, str) and name in bundled:
        if (path / DESCRIPTION).exists():
            raise ModelError(f"{name!r} is both a bundled model and a folder here; write './{name}' for the folder")
        return bundled[name]
    if path.is_dir():
        return path
    is_hub_id = isinstance(name, str) and name.count("/") == 1 and name[0].isalnum() and not path.parent.is_dir()
    if not is_hub_id:
        raise ModelError(
            f"no model {str(name)!r}: name a bundled model ({', '.join(bundled)}), a model folder or a Hugging Face id"
        )
    folder = hub.download(str(name), DESCRIPTION).parent
    for file in (WEIGHTS,) if "base" in read_description(folder) else (WEIGHTS, TOKENIZER):
        hub.download(str(name), file, revision=folder.name)
    return folder


def read_description(folder: Path) -> dict[str, Any]:
    try:
        description = json.loads((folder / DESCRIPTION).read_bytes())
        is_newer = description["format"] > FORMAT
    except FileNotFoundError:
        raise ModelError(
            f"{folder} is not a finished model: it has no {DESCRIPTION}. If its training stopped, add --resume to it"
        ) from None
    except (ValueError, KeyError, TypeError) as error:
        raise _damaged(folder / DESCRIPTION, error) from error
    if is_newer:
        raise ModelError(f"{folder} has model format {description['format']}, newer than {FORMAT}; upgrade egraph")
    return description


def load_model(name: StrPath) -> Model:
    """The model in float32 on the CPU, ready to parse."""
    folder = find_model(name)
    description = read_description(folder)
    try:
        architecture = Architecture(**description["architecture"])
        backbone = build_backbone(description["encoder"], architecture)
        network = Network(backbone, architecture, Ontology(**description["ontology"]))
        weights = load_file(folder / WEIGHTS)
        if base := description.get("base"):
            original = load_file(hub.download(base["name"], "model.safetensors", base["revision"]))
            weights = compact.restore(weights, backbone.renamed(original))
        # Copied, because the tensors read are views of a file that a later training run may replace.
        network.load_state_dict(weights)
        facts = dict(description["facts"])
    except (OSError, SafetensorError, ValueError, LookupError, TypeError, RuntimeError) as error:
        raise _damaged(folder, error) from error
    tokenizer = hub.download(base["name"], TOKENIZER, base["revision"]) if base else folder / TOKENIZER
    try:
        subwords = Subwords(Tokenizer.from_file(str(tokenizer)))
    except Exception as error:  # `tokenizers` raises nothing narrower.
        raise _damaged(tokenizer, error) from error
    return Model(network.eval(), subwords, facts)


def save_model(model: Model, folder: StrPath, *, as_differences: bool = False) -> None:
    """Writes a self-contained folder or, `as_differences`, a small one that needs its encoder from the hub."""
    folder, network = Path(folder), model.network
    if network.precision != "float32":
        raise ModelError(f"a model converted to {network.precision} cannot be saved; give `train` an output folder")
    backbone = network.encoder.backbone
    weights = {name: tensor.detach().cpu().contiguous() for name, tensor in network.state_dict().items()}
    description = {
        "format": FORMAT,
        "architecture": asdict(network.architecture),
        "ontology": asdict(network.ontology),
        "encoder": {key: value for key, value in backbone.config.items() if not key.startswith("_")},
        "facts": model.facts,
    }
    if as_differences:
        if not isinstance(backbone, Bert):
            raise ModelError("only a model on BERT, RoBERTa or XLM-R can be stored as differences")
        original = hub.download(network.architecture.encoder, "model.safetensors")
        description["base"] = {"name": network.architecture.encoder, "revision": original.parent.name}
        weights = compact.shrink(weights, backbone.renamed(load_file(original)))

    # The description goes first and comes back last, so a half-written folder is never taken for a model.
    with atomic_path(folder / WEIGHTS) as partial:
        save_file(weights, partial)
        (folder / DESCRIPTION).unlink(missing_ok=True)
    if not as_differences:
        _write(folder / TOKENIZER, model.subwords.tokenizer.to_str())
    _write(folder / CARD, model_card(model))
    shutil.copymode(folder / CARD, folder / WEIGHTS)  # safetensors makes its files readable by their owner alone.
    _write(folder / DESCRIPTION, json.dumps(description, indent=1) + "\n")


def _write(path: Path, text: str) -> None:
    with atomic_path(path) as partial:
        partial.write_text(text, encoding="utf-8", errors="backslashreplace")


def _damaged(path: Path, error: Exception) -> ModelError:
    cause = " ".join(str(error).split())[:200]
    return ModelError(f"{path} is damaged or incomplete ({cause}); copy or download the model again")
