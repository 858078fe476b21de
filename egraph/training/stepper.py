"""One optimizer step, on one process or several."""

import math
from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from egraph.model.batch import Batch
from egraph.model.model import Model
from egraph.model.network import Network
from egraph.model.precision import has_bfloat16
from egraph.training.examples import Example
from egraph.training.losses import Losses
from egraph.training.processes import Processes
from egraph.training.settings import Settings
from egraph.training.targets import Targets


class Stepper:
    """AdamW with a warmed-up cosine schedule."""

    def __init__(self, model: Model, settings: Settings, total_steps: int, processes: Processes) -> None:
        self.model, self.settings, self.total_steps, self.processes = model, settings, total_steps, processes
        network = model.network
        is_auto = settings.precision == "auto"
        network.uses_bfloat16 = has_bfloat16(network.device) if is_auto else settings.precision == "bfloat16"
        if settings.gradient_checkpointing:
            network.encoder.backbone.recompute_activations()
        for name, parameter in network.encoder.backbone.named_parameters():
            if settings.frozen_layers and network.encoder.backbone.depth_of(f".{name}") <= settings.frozen_layers:
                parameter.requires_grad_(False)
        self.parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
        self.optimizer = torch.optim.AdamW(_groups(network, settings), betas=(0.9, settings.beta_2), fused=True)
        self.losses: nn.Module = Losses(network, settings)
        if processes.count > 1:  # A batch without events leaves the role classifiers unused.
            self.losses = DistributedDataParallel(self.losses, find_unused_parameters=True, broadcast_buffers=False)

    def step(self, number: int, examples: Sequence[Example]) -> Tensor:
        """Learns from one batch, of which this process takes its share. Returns its loss and gradient norm."""
        settings, processes, network = self.settings, self.processes, self.model.network
        # Seeded by the step, so that a resumed run draws what an unbroken one would.
        torch.manual_seed(int(np.random.SeedSequence([settings.seed, number, processes.rank]).generate_state(1)[0]))
        if not network.training:
            network.train()
        share = examples[processes.rank :: processes.count]
        total = torch.zeros((), device=network.device)
        for part in range(settings.accumulation):
            chosen = share[part :: settings.accumulation]
            is_last = part == settings.accumulation - 1
            waits = isinstance(self.losses, DistributedDataParallel) and not is_last
            with self.losses.no_sync() if waits else nullcontext():  # type: ignore[operator]
                # With nothing of its own, a process must still take part in the exchange of gradients.
                loss = self._loss(chosen or examples[:1]) * (bool(chosen) * processes.count / settings.batch_size)
                loss.backward()
            total += loss.detach()
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * self._rate(number)
        norm = nn.utils.get_total_norm([each.grad for each in self.parameters if each.grad is not None], foreach=True)
        if settings.gradient_clip:  # The fused optimizer divides by this as it goes, which saves a pass.
            self.optimizer.grad_scale = (norm / settings.gradient_clip).clamp(min=1)  # type: ignore[attr-defined]
        self.optimizer.step()
        self.optimizer.zero_grad()
        if settings.averaging:
            with torch.no_grad():
                if number == 0:
                    self.average = [p.clone() for p in self.parameters]
                torch._foreach_lerp_(self.average, self.parameters, max(1 - settings.averaging, 9 / (10 + number)))
                if number == self.total_steps - 1:
                    torch._foreach_copy_(self.parameters, self.average)
        return torch.stack([total, norm])

    def _loss(self, examples: Sequence[Example]) -> Tensor:
        network = self.model.network
        batch = Batch.of([example.window for example in examples], self.model.subwords, network.device)
        return sum(self.losses(batch, Targets.of(examples, network.ontology, network.device)).values())

    def _rate(self, step: int) -> float:
        warmup = min(self.settings.warmup_steps, self.total_steps // 4)
        if step < warmup:
            return (step + 1) / warmup
        if self.settings.averaging:
            return 1 - 0.6 * step / self.total_steps
        return 0.5 + 0.5 * math.cos(math.pi * (step - warmup) / (self.total_steps - warmup))


def _groups(network: Network, settings: Settings) -> list[dict]:
    backbone = network.encoder.backbone
    depths = {id(parameter): backbone.depth_of(f".{name}") for name, parameter in backbone.named_parameters()}
    groups = defaultdict(list)
    for parameter in network.parameters():
        rate, decay = settings.decoder_learning_rate, settings.decoder_weight_decay
        if id(parameter) in depths:
            rate = settings.encoder_learning_rate * settings.layer_decay ** (backbone.depth - depths[id(parameter)])
            decay = settings.encoder_weight_decay
        if parameter.requires_grad:
            groups[rate, decay if parameter.dim() > 1 else 0.0].append(parameter)
    return [{"params": members, "peak": rate, "weight_decay": decay} for (rate, decay), members in groups.items()]


def shuffled_batches(examples: Sequence[Example], settings: Settings, epoch: int) -> list[list[Example]]:
    """Batches of like length, in random order. The noise lets them differ from epoch to epoch."""
    random = np.random.default_rng([settings.seed, epoch])
    sizes = np.array([example.window.size for example in examples]) * random.uniform(0.9, 1.1, len(examples))
    order = sizes.argsort()
    starts = random.permutation(np.arange(0, len(order), settings.batch_size))
    return [[examples[index] for index in order[start : start + settings.batch_size]] for start in starts]
