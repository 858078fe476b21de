"""Training passes as CUDA graphs. At batch size 16, launching kernels one by one takes three times their work."""

from dataclasses import dataclass

import torch
from torch import Tensor

from egraph.model.batch import Batch
from egraph.training.losses import Losses
from egraph.training.matching import match
from egraph.training.targets import Targets


@dataclass
class _Recording:
    """Two graphs with the matching between them, and the tensors that they read and write."""

    inputs: list[Tensor]
    before: torch.cuda.CUDAGraph
    costs: Tensor
    matched: Tensor
    after: torch.cuda.CUDAGraph
    loss: Tensor


class Replayer:
    """Adds a batch's gradients to the parameters' `grad`, which must stay in place between steps."""

    def __init__(self, losses: Losses, scale: float) -> None:
        self.losses, self.scale = losses, scale
        self.recordings: dict[tuple[torch.Size, ...], _Recording] = {}
        self.memory = torch.cuda.graph_pool_handle()  # One pass runs at a time, so all can share it.
        self.stream = torch.cuda.Stream(losses.network.device)

    def __call__(self, batch: Batch, targets: Targets) -> Tensor:
        inputs = [*batch.tensors(), *targets.tensors()]
        shapes = tuple(tensor.shape for tensor in inputs)
        with torch.cuda.device(self.stream.device):
            if shapes not in self.recordings:
                self.recordings[shapes] = self._record(batch.to(self.stream.device), targets.to(self.stream.device))
            recording = self.recordings[shapes]
            for place, tensor in zip(recording.inputs, inputs, strict=True):
                place.copy_(tensor, non_blocking=True)
            recording.before.replay()
            recording.matched.copy_(match(recording.costs), non_blocking=True)
            recording.after.replay()
        return recording.loss.clone()

    def _record(self, batch: Batch, targets: Targets) -> _Recording:
        matched = torch.zeros_like(targets.kind)
        before, after = torch.cuda.CUDAGraph(), torch.cuda.CUDAGraph()
        torch.cuda.synchronize()
        with torch.cuda.stream(self.stream), torch.random.fork_rng([self.stream.device]):
            if not self.recordings:  # Libraries set themselves up, and gradients get their place, outside a recording.
                (self.losses(batch, targets) * 0).backward()
                torch.cuda.synchronize()
            before.capture_begin(self.memory)
            proposal = self.losses.propose(batch, targets)
            before.capture_end()
            after.capture_begin(self.memory)
            loss = self.losses.total(proposal, matched, batch, targets) * self.scale
            loss.backward()
            after.capture_end()
        inputs = [*batch.tensors(), *targets.tensors()]
        return _Recording(inputs, before, proposal.costs, matched, after, loss.detach())
