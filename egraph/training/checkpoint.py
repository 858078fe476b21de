"""A run's state in one safetensors file, replaced atomically."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from egraph.errors import EgraphError
from egraph.files import atomic_path
from egraph.training.stepper import Stepper

CHECKPOINT = "checkpoint.safetensors"


@dataclass
class Progress:
    """`identity` is what must be the same for a run to be resumed: the settings and a digest of the data."""

    identity: dict[str, Any]
    step: int = 0
    loss: float = 0.0  # summed over the epoch so far
    epochs: list[dict[str, Any]] = field(default_factory=list)
    best_epoch: int = 0
    best_weights: list[Tensor] = field(default_factory=list)


def save_checkpoint(path: Path, stepper: Stepper, progress: Progress) -> None:
    tensors = {f"weight.{index}": parameter for index, parameter in enumerate(stepper.parameters)}
    tensors |= {f"average.{index}": weight for index, weight in enumerate(stepper.average)}
    tensors |= {f"best.{index}": weight for index, weight in enumerate(progress.best_weights)}
    for index, state in stepper.optimizer.state_dict()["state"].items():
        tensors |= {f"{name}.{index}": tensor for name, tensor in state.items()}
    notes = {name: value for name, value in vars(progress).items() if name != "best_weights"}
    with atomic_path(path) as partial:
        on_host = {name: tensor.detach().cpu() for name, tensor in tensors.items()}
        save_file(on_host, partial, {"progress": json.dumps(notes)})


def load_checkpoint(path: Path, stepper: Stepper, identity: dict[str, Any]) -> Progress:
    tensors: dict[str, dict[int, Tensor]] = defaultdict(dict)
    try:
        with safe_open(path, "pt") as file:
            progress = Progress(**json.loads(file.metadata()["progress"]))
            for key in file.keys():  # noqa: SIM118 (not a dictionary)
                name, index = key.split(".")
                tensors[name][int(index)] = file.get_tensor(key).clone()
    except (SafetensorError, ValueError, KeyError, TypeError) as error:
        raise EgraphError(f"{path} is damaged ({error}); start again with --overwrite") from error
    if changed := [name for name, value in identity.items() if progress.identity.get(name) != value]:
        raise EgraphError(f"cannot resume {path.parent}: changed since it started: {', '.join(changed)}")
    for index, weight in tensors.pop("weight").items():
        stepper.parameters[index].data.copy_(weight)
    for index, weight in tensors.pop("average", {}).items():
        stepper.average[index].copy_(weight)
    progress.best_weights = [weight for _, weight in sorted(tensors.pop("best", {}).items())]
    state = {index: {name: tensors[name][index] for name in tensors} for index in tensors.get("step", {})}
    stepper.optimizer.load_state_dict(stepper.optimizer.state_dict() | {"state": state})
    return progress
