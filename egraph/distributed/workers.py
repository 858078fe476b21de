"""How many workers a cluster has room for, and what each one holds."""

import math
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import ray
import ray.data
import torch

from egraph.bulk import Parsing
from egraph.errors import EgraphError
from egraph.model.storage import find_model
from egraph.pretrained import bundled_models

_WORKER_BYTES = 2e9


class Worker:
    """The base of a Ray Data actor. It loads the model with its first batch, where an error can be handled."""

    def __init__(self, parsing: Parsing, cores: int) -> None:
        torch.set_num_threads(cores)
        self.parsing = parsing


@dataclass(frozen=True)
class Pool:
    workers: int
    cores: int
    reserved_cores: int
    gpus: int

    @classmethod
    def fitting(cls, device: str, workers: int | None, cores: int | None, spare_cores: int) -> "Pool":
        """By default, as many workers as fit beside `spare_cores`. An autoscaling cluster may be asked for more."""
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        gpus = int(device == "cuda" or (device == "auto" and any(node.get("GPU") for node in nodes)))
        free = sorted(int(node.get("CPU", 0)) for node in nodes if node.get("GPU", 0) >= gpus) or [0]
        most = free[-1]
        free[-1] = max(0, most - spare_cores)
        if gpus:
            cores = cores or 1
            room = sum(min(int(node.get("GPU", 0)), int(node.get("CPU", 0)) // cores) for node in nodes)
        else:
            # Processes use cores better than threads do, so by default there are as many as the memory holds.
            held = max(1, sum(node.get("memory", 0) for node in nodes) // _WORKER_BYTES)
            share = sum(free) // workers if workers else math.ceil(sum(free) / held)
            cores = cores or max(1, min(share, free[-1]))
            room = sum(each // cores for each in free)
        if cores > most and (workers is None or any(node.get("CPU") for node in nodes)):
            raise EgraphError(f"no Ray node has {cores} cores{' and a GPU' * gpus} for a worker; ask for less")
        # A worker that would take the last core reserves less than it uses, or the other stages could never run.
        return cls(workers or max(1, room), cores, cores if room or not most else free[-1], gpus)

    def map(self, dataset: Any, worker: type[Worker], parsing: Parsing, batch_size: int | None, **more: Any) -> Any:
        return dataset.map_batches(
            worker,
            fn_constructor_kwargs={"parsing": _portable(parsing), "cores": self.cores, **more},
            compute=ray.data.ActorPoolStrategy(size=self.workers),
            batch_size=batch_size,
            batch_format="pyarrow",
            num_cpus=self.reserved_cores,
            num_gpus=self.gpus,
        )


def check_request(device: str, workers: int | None, cores: int | None) -> None:
    if device not in ("auto", "cpu", "cuda"):
        raise EgraphError(f"on Ray the device is auto, cpu or cuda, not {device!r}; Ray gives each worker its GPU")
    for name, count in (("workers", workers), ("cores", cores)):
        if count is not None and count < 1:
            raise EgraphError(f"the number of {name} must be 1 or more, not {count}")


def _portable(parsing: Parsing) -> Parsing:
    """A copy with no loaded model, and with a name for it that means the same in any working directory."""
    settings = {field.name: getattr(parsing, field.name) for field in fields(Parsing)}
    folder = find_model(parsing.model)
    if parsing.model not in bundled_models() and folder == Path(parsing.model).expanduser():
        settings["model"] = folder.absolute()
    return Parsing(**settings)
