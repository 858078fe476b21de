"""`train`: from labelled documents to a model folder."""

import copy
import hashlib
import logging
import math
import os
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch

from egraph.errors import DataError, EgraphError
from egraph.evaluation import evaluate
from egraph.files import StrPath
from egraph.formats import read
from egraph.graph import EventGraph
from egraph.model.card import in_words
from egraph.model.model import Model
from egraph.model.precision import choose_device, has_int8
from egraph.model.storage import load_model, save_model
from egraph.ontology import Ontology
from egraph.parser import EventParser
from egraph.pretrained import CARD, DESCRIPTION, TOKENIZER, WEIGHTS
from egraph.training import start
from egraph.training.calibration import calibrate
from egraph.training.checkpoint import CHECKPOINT, Progress, load_checkpoint, save_checkpoint
from egraph.training.examples import Example, decoded, examples_of
from egraph.training.loop import headline_scores, run_epochs
from egraph.training.processes import join_processes
from egraph.training.settings import Settings, chosen_settings, preset_settings
from egraph.training.stepper import Stepper

log = logging.getLogger(__name__)

Documents = StrPath | Iterable[StrPath | EventGraph]

_FILES = (DESCRIPTION, WEIGHTS, TOKENIZER, CARD)
_FEWEST_TO_HOLD_OUT = 20
_EPOCHS = (3, 40)  # the range of the automatic number
_FEWEST_STEPS = 300
_INT8_TOLERANCE = 0.4  # F1 points


def train(
    train: Documents,
    dev: Documents | None = None,
    output: StrPath | None = None,
    preset: str = "fast",
    *,
    config: StrPath | None = None,
    init: StrPath | None = None,
    device: str | torch.device = "auto",
    resume: bool = False,
    overwrite: bool = False,
    **overrides: Any,
) -> EventParser:
    """Trains a model on the ontology of `train`, and returns a parser with its best epoch.

    Args:
        train, dev: paths or graphs. Without `dev`, a tenth of `train` is held out.
        output: the model folder to write.
        preset: "fast", "base" or "paper".
        config: a TOML file of settings, which override the preset's.
        init: a trained model to continue from, of any ontology.
        resume: continue the run in `output` from its checkpoint.
        overwrite: replace a model or a stopped run in `output`.
        overrides: settings, such as `epochs`, `seed` and `encoder`, which override the file's.
    """
    chosen = chosen_settings(config, overrides)
    settings = Settings(**preset_settings(preset) | chosen)
    folder = None if output is None else Path(output)
    processes = join_processes(choose_device(device))
    if folder and resume and (folder / DESCRIPTION).exists() and not (folder / CHECKPOINT).exists():
        log.warning("%s is already finished, so nothing was trained; --overwrite trains it again", folder)
        return EventParser(folder, device=processes.device)
    _check_output(folder, resume, overwrite)
    if processes.count > 1 and folder is None:
        raise EgraphError("training on several processes needs an output folder")

    training, held_out = _documents(train), None if dev is None else _documents(dev)
    ontology = Ontology.learn(training)
    if not ontology.types:
        raise DataError("the training data has no events", train if isinstance(train, str | os.PathLike) else None)
    training, held_out = _hold_out(training) if held_out is None else (training, held_out)
    if not any(graph.events for graph in held_out):
        raise DataError("the dev data has no events, so no epoch could be chosen by it")
    if folder:  # now, so that a folder that cannot be made is not found out after an epoch
        folder.mkdir(parents=True, exist_ok=True)
    earlier = None if init is None else load_model(init)
    settings = _fit_to_data(settings, chosen, training, earlier)

    with torch.random.fork_rng([processes.device] if processes.device.type == "cuda" else []):
        model = start.new_model(settings, ontology, earlier)
        examples = _examples(model, training)
        start.set_priors(model.network, examples)
        if earlier is not None:
            start.inherit(model.network, earlier.network)
        model.network.to(processes.device)
        steps_an_epoch = math.ceil(len(examples) / settings.batch_size)
        settings = replace(settings, epochs=settings.epochs or _automatic_epochs(settings, examples, steps_an_epoch))
        stepper = Stepper(model, settings, settings.epochs * steps_an_epoch, processes)
        size = sum(parameter.numel() for parameter in stepper.parameters)
        log.info("Training %.1fM weights for %d epochs on %s", size / 1e6, settings.epochs, processes.device)
        progress = Progress(_identity(settings, [*training, *held_out]) | {"init": init is not None})
        if folder and resume and (folder / CHECKPOINT).exists():
            progress = load_checkpoint(folder / CHECKPOINT, stepper, progress.identity)
        elif folder and overwrite and processes.leads:  # Or a resume would find the run that this one replaces.
            save_checkpoint(folder / CHECKPOINT, stepper, progress)
        run_epochs(stepper, examples, held_out, progress, folder)
    del stepper  # and with it the optimizer's state

    if processes.leads:
        _finish(model, settings, training, held_out, progress.best_epoch)
        if folder:
            save_model(model, folder)
            (folder / CHECKPOINT).unlink(missing_ok=True)
    processes.wait()
    return EventParser(model if processes.leads or folder is None else folder, device=processes.device)


def _check_output(folder: Path | None, resume: bool, overwrite: bool) -> None:
    if folder is None:
        if resume:
            raise EgraphError("resuming needs the output folder of the stopped run")
        return
    if (folder / CHECKPOINT).exists():
        if not (resume or overwrite):
            raise EgraphError(f"{folder} holds a stopped run; continue it with --resume, or use --overwrite")
    elif not overwrite and (taken := [name for name in _FILES if (folder / name).exists()]):
        raise EgraphError(f"{folder} has {', '.join(taken)}; choose another folder, or replace them with --overwrite")


def _documents(source: Documents) -> list[EventGraph]:
    sources = [source] if isinstance(source, str | os.PathLike) else source
    graphs = (graph for each in sources for graph in (read(each) if isinstance(each, str | os.PathLike) else [each]))
    # Ids are only for pairing dev predictions here, and users' need not be distinct.
    return [graph.replace(id=str(number)) for number, graph in enumerate(graphs)]


def _hold_out(graphs: list[EventGraph]) -> tuple[list[EventGraph], list[EventGraph]]:
    """A tenth, drawn apart from documents with and without events. It is the same for every seed."""
    eventful, quiet = [graph for graph in graphs if graph.events], [graph for graph in graphs if not graph.events]
    if len(eventful) < _FEWEST_TO_HOLD_OUT:
        log.warning("Too few documents to hold any out: the dev scores are on the training data itself")
        return graphs, graphs
    share = min(0.1, 2000 / len(graphs))
    draw = random.Random(0).sample
    held = {graph.id for part in (eventful, quiet) for graph in draw(part, math.ceil(share * len(part)))}
    log.info("Holding out %d of %d documents as dev data", len(held), len(graphs))
    return [graph for graph in graphs if graph.id not in held], [graph for graph in graphs if graph.id in held]


def _fit_to_data(
    settings: Settings, chosen: dict[str, Any], graphs: Sequence[EventGraph], earlier: Model | None
) -> Settings:
    if earlier is not None:
        inherited = asdict(earlier.network.architecture)
        if chosen.get("encoder", inherited["encoder"]) != inherited["encoder"]:
            raise EgraphError(f"the model to continue from is on {inherited['encoder']}; its encoder cannot change")
        del inherited["context"]  # which the new data decides
        settings = replace(settings, **inherited | chosen)
    elif "encoder" not in chosen and not start.is_english(graphs):
        log.info("The text is not English, so the encoder is %s", settings.multilingual_encoder)
        settings = replace(settings, encoder=settings.multilingual_encoder)
    if settings.context < 0:
        settings = replace(settings, context=start.needed_context(graphs))
        if settings.context:
            log.info("Arguments often lie in other sentences: reading %d more on either side", settings.context)
    if settings.context and "batch_size" not in chosen:  # A window's core is then several sentences.
        settings = replace(settings, batch_size=max(2, settings.batch_size // (2 * settings.context)))
    return settings


def _examples(model: Model, graphs: Sequence[EventGraph]) -> list[Example]:
    lost: Counter[str] = Counter()
    by_document = [examples_of(graph, model, lost) for graph in graphs]
    examples = [example for each in by_document for example in each]
    if not any(example.events for example in examples):
        raise DataError("no trigger of the training data is on a word")
    if (unknown := start.unknown_share(model, examples)) > 0.2:
        raise EgraphError(
            f"{model.network.architecture.encoder} has no subwords for {unknown:.0%} of the words; "
            "choose an encoder for this language with --encoder"
        )
    perfect = (decoded(graph, each, model.network.ontology) for graph, each in zip(graphs, by_document, strict=True))
    ceiling = evaluate(graphs, perfect)
    log.info(
        "The model can express %.1f%% of triggers, %.1f%% of arguments and %.1f%% of whole events",
        *(ceiling[name].recall for name in ("trg_c", "arg_c_attached", "event_exact")),
    )
    for reason, count in lost.most_common():
        log.info("  %d %s", count, reason)
    if not lost and ceiling["event_exact"].recall < 100:
        log.info("  some events on one trigger differ only by an argument left out, or by which inner event they take")
    return examples


def _automatic_epochs(settings: Settings, examples: Sequence[Example], steps_an_epoch: int) -> int:
    subwords = sum(len(example.window.subwords[word]) for example in examples for word in example.window.core)
    affordable = round(settings.subword_budget / subwords)
    return max(min(affordable, _EPOCHS[1]), _EPOCHS[0], math.ceil(_FEWEST_STEPS / steps_an_epoch))


def _identity(settings: Settings, graphs: Sequence[EventGraph]) -> dict[str, Any]:
    digest = hashlib.sha256()
    for graph in graphs:
        digest.update(ascii((graph.text, graph.events, graph.tokens, graph.sentences)).encode())
    free = ("checkpoint_seconds", "tensorboard", "accumulation", "cuda_graphs", "gradient_checkpointing")
    return {name: value for name, value in asdict(settings).items() if name not in free} | {"data": digest.hexdigest()}


def _finish(
    model: Model, settings: Settings, training: Sequence[EventGraph], dev: Sequence[EventGraph], best_epoch: int
) -> None:
    """Calibrates the best epoch, and records what the model card and `precision="auto"` need."""
    model.network.uses_bfloat16 = False
    calibrate(model, dev)
    scores = headline_scores(EventParser(model, device=model.network.device, precision="float32"), dev)
    log.info("Kept epoch %d; calibrated, dev %s", best_epoch, in_words(scores))
    model.facts = {
        "data": {"train": _counts(training), "dev": _counts(dev)},
        "settings": asdict(settings) | asdict(model.network.architecture) | {"best_epoch": best_epoch},
        "scores": {"dev": scores},
        "int8_is_accurate": int8_is_accurate(model, dev, scores),
    }


def int8_is_accurate(model: Model, dev: Sequence[EventGraph], scores: dict[str, float]) -> bool:
    """Whether int8 keeps the float32 `scores` on dev data. It is never assumed: some encoders' outliers break it."""
    if not has_int8(torch.device("cpu")):
        return False
    twin = replace(model, network=copy.deepcopy(model.network).cpu())
    quantized = headline_scores(EventParser(twin, device="cpu", precision="int8"), dev)
    log.info("In int8, dev %s", in_words(quantized))
    return all(quantized[name] >= scores[name] - _INT8_TOLERANCE for name in ("trg_c", "arg_c"))


def _counts(graphs: Sequence[EventGraph]) -> dict[str, int]:
    events = [event for graph in graphs for event in graph.events]
    return {"documents": len(graphs), "events": len(events), "arguments": sum(len(e.arguments) for e in events)}
