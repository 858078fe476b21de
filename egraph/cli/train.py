"""Train a model on labelled documents."""

import argparse
import logging
import statistics
from pathlib import Path

from egraph.cli.options import add_reading_options, read_graphs
from egraph.errors import DataError, EgraphError

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("train", metavar="TRAIN", help="labelled documents, in any format that egraph reads")
    add("--dev", help="documents that choose the epoch and the thresholds (default: a tenth of TRAIN)")
    add("-o", "--output", required=True, metavar="DIR", type=Path, help="the model folder to write")
    add("--preset", default="fast", choices=("fast", "base", "paper"), help="default: %(default)s")
    add("--config", metavar="TOML", help="settings that override the preset's")
    add("--encoder", metavar="NAME", help="a Hugging Face encoder, or a folder with one")
    add("--epochs", type=int, metavar="N")
    add("--seed", type=int, metavar="N")
    add("--seeds", type=int, metavar="N", help="train N models, into DIR/seed-*, and report their mean and deviation")
    add("--init", metavar="MODEL", help="continue from a trained model, of any ontology")
    add("--device", default="auto", metavar="D", help="such as cpu or cuda:1 (default: a GPU if there is one)")
    add("--tensorboard", action="store_true", default=None, help="also write the metrics for TensorBoard")
    existing = parser.add_mutually_exclusive_group().add_argument
    existing("--resume", action="store_true", help="continue the stopped run in DIR")
    existing("--overwrite", action="store_true", help="replace the model or the stopped run in DIR")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from egraph.training import Settings, train
    from egraph.training.settings import chosen_settings

    if arguments.seeds is not None and arguments.seeds < 2:
        raise EgraphError("--seeds must be 2 or more")
    names = ("preset", "config", "encoder", "epochs", "init", "device", "tensorboard", "resume", "overwrite")
    options = {name: getattr(arguments, name) for name in names}
    first = chosen_settings(arguments.config, {"seed": arguments.seed}).get("seed", Settings.seed)
    training = list(read_graphs(arguments.train, arguments))
    if not any(graph.events for graph in training):
        raise DataError("there are no events to learn from", arguments.train)
    dev = None if arguments.dev is None else list(read_graphs(arguments.dev, arguments))
    if arguments.seeds is None:
        train(training, dev, arguments.output, seed=first, **options)
        log.info("Parse with it: egraph parse --model %s --text '...'", arguments.output)
        return
    runs = [
        train(training, dev, arguments.output / f"seed-{seed}", seed=seed, **options).model.facts["scores"]["dev"]
        for seed in range(first, first + arguments.seeds)
    ]
    print(f"Dev F1 over {len(runs)} seeds: mean ± standard deviation")
    for name in runs[0]:
        values = [scores[name] for scores in runs]
        print(f"{name:16}{statistics.mean(values):5.1f} ± {statistics.stdev(values):.1f}")
