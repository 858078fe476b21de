"""What the recipes share: their options, and storing a trained model in the package."""

import argparse
import logging
from collections.abc import Callable
from pathlib import Path

import egraph
from egraph.model.storage import load_model, save_model
from egraph.training.loop import headline_scores
from egraph.training.run import int8_is_accurate

Scorer = Callable[[egraph.EventParser], dict[str, dict[str, float]]]


def options(name: str) -> argparse.ArgumentParser:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("egraph").setLevel(logging.INFO)
    parser = argparse.ArgumentParser(description=f"Train the bundled model {name}. A stopped run continues.")
    parser.add_argument("--source", help="a folder that holds the public corpora (default: download them)")
    parser.add_argument("--run", type=Path, default=Path("runs", name), help="for the full-size model")
    parser.add_argument("--bundle", type=Path, default=Path(egraph.__file__).parent / "pretrained" / name)
    return parser


def bundle(arguments: argparse.Namespace, dev: list[egraph.EventGraph], test: Scorer, **facts: str) -> None:
    """Stores the run compactly, then scores the weights as stored, which are the ones that users get."""
    model = load_model(arguments.run)
    save_model(model, arguments.bundle, as_differences=True)
    stored = load_model(arguments.bundle)
    parser = egraph.EventParser(stored, device="cpu", precision="float32")
    on_dev = headline_scores(parser, dev)
    model.facts |= facts | {"scores": {"dev": on_dev, **test(parser)}}
    model.facts["int8_is_accurate"] = int8_is_accurate(stored, dev, on_dev)
    save_model(model, arguments.bundle, as_differences=True)
    print(model.facts["scores"])
