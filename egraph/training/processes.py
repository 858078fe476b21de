"""The processes of a run under `torchrun` or `accelerate launch`."""

import atexit
import os
from dataclasses import dataclass
from datetime import timedelta

import torch
import torch.distributed as distributed


@dataclass(frozen=True)
class Processes:
    device: torch.device
    rank: int = 0
    count: int = 1

    @property
    def leads(self) -> bool:
        """Only the leader scores, logs and writes files."""
        return self.rank == 0

    def wait(self) -> None:
        if self.count > 1:
            distributed.barrier()


def join_processes(device: torch.device) -> Processes:
    """Joins the group that the launcher's environment describes, if there is one."""
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        return Processes(device)
    if device.type == "cuda":
        device = torch.device("cuda", int(os.environ["LOCAL_RANK"]))
        torch.cuda.set_device(device)
    if not distributed.is_initialized():  # The others wait while the leader scores the dev data.
        distributed.init_process_group("nccl" if device.type == "cuda" else "gloo", timeout=timedelta(hours=2))
        atexit.register(distributed.destroy_process_group)
    return Processes(device, distributed.get_rank(), distributed.get_world_size())
