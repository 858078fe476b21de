"""One optimizer step, on one process or several."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from egraph.model.backbones import Bert
from egraph.model.batch import Batch
from egraph.model.model import Model
from egraph.model.network import Network
from egraph.model.precision import has_bfloat16
from egraph.model.threads import keep_freed_memory
from egraph.training.examples import Example
from egraph.training.losses import Losses
from egraph.training.processes import Processes
from egraph.training.replay import Replayer
from egraph.training.settings import Settings
from egraph.training.targets import Targets

_AVERAGE_EVERY = 4  # steps


class Stepper:
    """AdamW with a warmed-up cosine schedule, and a running average of the weights."""

    def __init__(self, model: Model, settings: Settings, total_steps: int, processes: Processes) -> None:
        self.model, self.settings, self.total_steps, self.processes = model, settings, total_steps, processes
        network, backbone = model.network, model.network.encoder.backbone
        keep_freed_memory()
        is_auto = settings.precision == "auto"
        network.uses_bfloat16 = has_bfloat16(network.device) if is_auto else settings.precision == "bfloat16"
        if settings.gradient_checkpointing:
            backbone.recompute_activations()
        for name, parameter in backbone.named_parameters():
            if settings.frozen and backbone.depth_of(name) <= settings.frozen * backbone.depth:
                parameter.requires_grad_(False)
        self.parameters: list[Tensor] = [parameter for parameter in network.parameters() if parameter.requires_grad]
        self.average = [parameter.detach().clone() for parameter in self.parameters if settings.averaging]
        self.optimizer = torch.optim.AdamW(_groups(network, settings), betas=(0.9, settings.beta_2), fused=True)
        losses = Losses(network, settings)
        self.losses: nn.Module = losses
        self.replayer = None
        if processes.count > 1:  # A batch without events leaves the role classifiers unused.
            self.losses = DistributedDataParallel(self.losses, find_unused_parameters=True, broadcast_buffers=False)
        elif settings.cuda_graphs and network.device.type == "cuda" and _can_be_recorded(network, settings):
            self.replayer = Replayer(losses, 1 / settings.batch_size)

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
                total += self._learn(chosen or examples[:1], bool(chosen) * processes.count / settings.batch_size)
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * self._rate(number)
        norm = nn.utils.get_total_norm([each.grad for each in self.parameters if each.grad is not None], foreach=True)
        if settings.gradient_clip:  # The fused optimizer divides by this as it goes, which saves a pass.
            self.optimizer.grad_scale = (norm / settings.gradient_clip).clamp(min=1)  # type: ignore[attr-defined]
        self.optimizer.step()
        self.optimizer.zero_grad(set_to_none=self.replayer is None)
        if self.average and (self.total_steps - 1 - number) % _AVERAGE_EVERY == 0:
            decay = min(settings.averaging, (1 + number) / (10 + number))  # early weights are soon forgotten
            with torch.no_grad():
                torch._foreach_lerp_(self.average, self.parameters, 1 - decay**_AVERAGE_EVERY)
        return torch.stack([total, norm])

    @contextmanager
    def averaged(self) -> Iterator[None]:
        """The network has the averaged weights meanwhile. They are copied in place, for the CUDA graphs' sake."""

        def swap() -> None:
            for parameter, average in zip(self.parameters, self.average, strict=False):
                current = parameter.detach().clone()
                parameter.data.copy_(average)
                average.copy_(current)

        swap()
        try:
            yield
        finally:
            swap()

    def _learn(self, examples: Sequence[Example], scale: float) -> Tensor:
        network, replays = self.model.network, self.replayer is not None
        batch = Batch.of([example.window for example in examples], self.model.subwords, 16 if replays else 1)
        targets = Targets.of(examples, network.ontology, batch.word_mask.shape[1], few_shapes=replays)
        if self.replayer is not None:
            return self.replayer(batch, targets) if scale else torch.zeros((), device=network.device)
        loss = self.losses(batch.to(network.device), targets.to(network.device)) * scale
        loss.backward()
        return loss.detach()

    def _rate(self, step: int) -> float:
        warmup = min(self.settings.warmup_steps, self.total_steps // 4)
        if step < warmup:
            return (step + 1) / warmup
        cosine = 0.5 + 0.5 * math.cos(math.pi * (step - warmup) / (self.total_steps - warmup))
        return self.settings.final_rate + (1 - self.settings.final_rate) * cosine


def _can_be_recorded(network: Network, settings: Settings) -> bool:
    """Other encoders may look at their input on the host, and padding must not pass the last position."""
    is_ours = isinstance(network.encoder.backbone, Bert)
    return is_ours and not settings.gradient_checkpointing and network.architecture.window % 16 == 0


def _groups(network: Network, settings: Settings) -> list[dict]:
    backbone = network.encoder.backbone
    depths = {id(parameter): backbone.depth_of(name) for name, parameter in backbone.named_parameters()}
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
