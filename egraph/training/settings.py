"""Every setting, and the presets. docs/training.md explains each."""

import difflib
import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from egraph.errors import DataError, EgraphError
from egraph.files import StrPath
from egraph.model.architecture import Architecture


@dataclass(frozen=True)
class Settings(Architecture):
    multilingual_encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    seed: int = 1
    epochs: int = 0
    subword_budget: int = 1_200_000
    batch_size: int = 16
    accumulation: int = 1
    gradient_checkpointing: bool = False
    cuda_graphs: bool = True
    precision: str = "auto"

    encoder_learning_rate: float = 2e-4
    decoder_learning_rate: float = 1e-3
    layer_decay: float = 1.0
    encoder_weight_decay: float = 0.01
    decoder_weight_decay: float = 0.01
    beta_2: float = 0.98
    warmup_steps: int = 200
    gradient_clip: float = 1.0
    final_rate: float = 0.3
    frozen: float = 0.34
    averaging: float = 0.998

    focal_gamma: float = 0.0
    false_triggers: int = 4
    false_arguments: int = 12
    lead_bias: float = 5.0

    checkpoint_seconds: int = 120
    tensorboard: bool = False

    def __post_init__(self) -> None:
        for each in fields(self):
            value, kind = getattr(self, each.name), type(each.default)
            if type(value) is not kind and not (kind is float and type(value) is int):
                raise EgraphError(f"setting {each.name} must be {kind.__name__}, not {value!r}")
            least = _LEAST.get(each.name, 0)
            limit = 1 if each.name.endswith("dropout") or each.name in ("beta_2", "averaging") else math.inf
            if isinstance(value, int | float) and not least <= value < limit:
                bound = f" and below {limit}" if limit == 1 else ""
                raise EgraphError(f"setting {each.name} must be at least {least}{bound}, not {value}")
            if each.name in _CHOICES and value not in _CHOICES[each.name]:
                raise EgraphError(f"setting {each.name} must be one of {', '.join(_CHOICES[each.name])}, not {value!r}")
        if self.width % self.decoder_heads:
            raise EgraphError(f"width {self.width} must be a multiple of decoder_heads {self.decoder_heads}")

    @property
    def architecture(self) -> Architecture:
        return Architecture(**{each.name: getattr(self, each.name) for each in fields(Architecture)})


_SIZES = ("width", "queries", "decoder_heads", "decoder_feedforward", "anchor_width", "edge_width")
_COUNTS = ("batch_size", "accumulation", "false_triggers", "false_arguments")
_LEAST = {"context": -1, "window": 16} | dict.fromkeys(_SIZES + _COUNTS, 1)
_CHOICES = {"decoding": ("spans", "paper"), "precision": ("auto", "float32", "bfloat16")}

PRESETS: dict[str, dict[str, Any]] = {
    "fast": {},
    "base": {
        "encoder": "FacebookAI/roberta-base",
        "multilingual_encoder": "FacebookAI/xlm-roberta-base",
        "encoder_learning_rate": 6e-5,
        "decoder_learning_rate": 7e-4,
        "frozen": 0.25,
        "averaging": 0.997,
        "subword_budget": 1_000_000,
    },
    "paper": {
        "encoder": "FacebookAI/xlm-roberta-large",
        "multilingual_encoder": "FacebookAI/xlm-roberta-large",
        "epochs": 180,
        "encoder_learning_rate": 4e-6,
        "decoder_learning_rate": 1e-4,
        "layer_decay": 0.9,
        "encoder_weight_decay": 0.1,
        "decoder_weight_decay": 1.2e-6,
        "warmup_steps": 1000,
        "final_rate": 0.0,
        "frozen": 0.0,
        "averaging": 0.0,
        "focal_gamma": 2.0,
        "lead_bias": 0.0,
        "context": 0,
        "width": 1024,
        "word_lstm": 0,
        "event_lstm": 0,
        "decoder_layers": 3,
        "decoder_heads": 8,
        "decoder_feedforward": 3072,
        "anchor_width": 256,
        "full_biaffine": True,
        "layer_dropout": 0.1,
        "attention_dropout": 0.1,
        "decoder_dropout": 0.25,
        "node_dropout": 0.85,
        "anchor_dropout": 0.4,
        "edge_dropout": 0.5,
        "checkpoint_seconds": 600,
    },
}


def chosen_settings(config: StrPath | None, overrides: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that the user named, in a TOML file or directly. The latter win."""
    try:
        written = {} if config is None else tomllib.loads(Path(config).read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise DataError(f"not TOML: {error}", config) from None
    named = {name: str(value) if isinstance(value, Path) else value for name, value in overrides.items()}
    chosen = written | {name: value for name, value in named.items() if value is not None}
    known = [each.name for each in fields(Settings)]
    for name in chosen.keys() - known:
        hint = "".join(f"; did you mean {close!r}?" for close in difflib.get_close_matches(name.lower(), known, 1))
        raise DataError(f"unknown setting {name!r}{hint}", config if name in written else None)
    return chosen


def preset_settings(preset: str) -> dict[str, Any]:
    if preset not in PRESETS:
        raise EgraphError(f"unknown preset {preset!r}; choose one of {', '.join(PRESETS)}")
    return PRESETS[preset]
