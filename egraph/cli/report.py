"""Write an error analysis as one self-contained web page."""

import argparse
import logging
from pathlib import Path

from egraph.cli.evaluate import read_paired
from egraph.cli.options import add_reading_options
from egraph.errors import EgraphError

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", metavar="GOLD")
    add("predicted", metavar="PRED", nargs="+", help="each after the first is also compared with the first")
    add("-o", "--output", metavar="FILE", default="report.html", help="(default: %(default)s)")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from egraph.viz import error_report

    paths = arguments.predicted
    if Path(arguments.output).resolve() in [Path(path).resolve() for path in [arguments.gold, *paths]]:
        raise EgraphError(f"{arguments.output} is one of the inputs; name another file for the report")
    gold, predictions = read_paired(arguments.gold, paths, arguments)
    systems = dict(zip(_names(paths), predictions, strict=True))
    error_report(gold, systems, arguments.output, title=Path(arguments.gold).name)
    log.info("wrote %s", arguments.output)


def _names(paths: list[str]) -> list[str]:
    """The shortest names that tell the files apart."""
    for names in [Path(path).name for path in paths], paths:
        if len(set(names)) == len(names):
            return names
    return [f"{number}: {path}" for number, path in enumerate(paths, 1)]
