"""The epochs of a run: steps, dev scores, the metrics log and checkpoints."""

import json
import logging
import math
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from tqdm import tqdm

from egraph.errors import EgraphError
from egraph.evaluation import evaluate
from egraph.files import atomic_text
from egraph.graph import EventGraph
from egraph.model.card import in_words
from egraph.parser import EventParser
from egraph.training.checkpoint import CHECKPOINT, Progress, save_checkpoint
from egraph.training.examples import Example
from egraph.training.stepper import Stepper, shuffled_batches

log = logging.getLogger(__name__)

METRICS = "metrics.jsonl"
HEADLINE = ("trg_c", "arg_c", "arg_c_attached", "event_exact")


def headline_scores(parser: EventParser, gold: Sequence[EventGraph]) -> dict[str, float]:
    scores = evaluate(gold, parser.pipe(gold))
    return {name: round(scores[name].f1, 2) for name in HEADLINE}


def run_epochs(
    stepper: Stepper, examples: Sequence[Example], dev: Sequence[EventGraph], progress: Progress, output: Path | None
) -> None:
    """Trains to the last step, and leaves the leader's network with the weights of the best epoch."""
    settings, leads = stepper.settings, stepper.processes.leads
    steps_an_epoch = stepper.total_steps // settings.epochs
    saved_at = time.monotonic()
    unread: list[Tensor] = []
    steps_a_reading = 1 if stepper.processes.device.type == "cpu" else 16  # Reading a loss makes Python wait for a GPU.
    with ExitStack() as stack:
        bar = stack.enter_context(
            tqdm(total=stepper.total_steps, initial=progress.step, unit="step", disable=None if leads else True)
        )
        board = stack.enter_context(_tensorboard(output)) if settings.tensorboard and output and leads else None
        for epoch in range(progress.step // steps_an_epoch, settings.epochs):
            for batch in shuffled_batches(examples, settings, epoch)[progress.step % steps_an_epoch :]:
                unread.append(stepper.step(progress.step, batch))
                progress.step += 1
                bar.update()
                ends_epoch = progress.step % steps_an_epoch == 0
                if not ends_epoch and progress.step % steps_a_reading:
                    continue
                _read_losses(unread, progress)
                if leads and ends_epoch:
                    bar.clear()
                    with stepper.averaged():
                        _close_epoch(stepper, dev, progress, output, board)
                if leads and output and time.monotonic() - saved_at >= settings.checkpoint_seconds:
                    save_checkpoint(output / CHECKPOINT, stepper, progress)
                    saved_at = time.monotonic()
    if leads:
        for parameter, best in zip(stepper.parameters, progress.best_weights, strict=True):
            parameter.data.copy_(best)


def _read_losses(unread: list[Tensor], progress: Progress) -> None:
    for step, (loss, gradient) in enumerate(torch.stack(unread).tolist(), progress.step - len(unread) + 1):
        if not math.isfinite(loss + gradient):
            raise EgraphError(
                f"training stopped at step {step}: the loss or its gradient is not finite. "
                'Lower the learning rates, or set precision = "float32"'
            )
        progress.loss += loss
    unread.clear()


def _close_epoch(
    stepper: Stepper, dev: Sequence[EventGraph], progress: Progress, output: Path | None, board: Any
) -> None:
    model, epochs = stepper.model, stepper.settings.epochs
    epoch, loss = len(progress.epochs) + 1, progress.loss * epochs / stepper.total_steps
    scores = headline_scores(EventParser(model, device=model.network.device, precision="float32"), dev)
    progress.epochs.append({"epoch": epoch, "step": progress.step, "loss": round(loss, 4), **scores})
    progress.loss = 0.0
    if _quality(scores) >= max(map(_quality, progress.epochs)):
        progress.best_epoch = epoch
        progress.best_weights = [parameter.detach().to("cpu", copy=True) for parameter in stepper.parameters]
    log.info("Epoch %d/%d  loss %.3f  dev %s", epoch, epochs, loss, in_words(scores))
    if output:
        with atomic_text(output / METRICS) as stream:
            stream.writelines(json.dumps(row) + "\n" for row in progress.epochs)
    if board:
        for name, value in {"loss": loss, **scores}.items():
            board.add_scalar(name, value, progress.step)


def _quality(scores: dict[str, Any]) -> float:
    return sum(scores[name] for name in HEADLINE)


def _tensorboard(output: Path) -> Any:
    try:
        from torch.utils.tensorboard import SummaryWriter
    except ImportError:
        raise EgraphError("the tensorboard setting needs TensorBoard: pip install tensorboard") from None
    return SummaryWriter(str(output / "tensorboard"))
