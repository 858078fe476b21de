"""Draw each document's graph, or its predicted graph against gold."""

import argparse
import logging

from egraph.cli.evaluate import read_paired
from egraph.cli.options import add_reading_options, read_graphs
from egraph.errors import EgraphError

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", metavar="GOLD", help="any documents with events")
    add("predicted", metavar="PRED", nargs="?", help="predictions to compare with them")
    add("-o", "--output", metavar="DIR", required=True, help="the folder for the pictures, one a document")
    add("--to", choices=("svg", "png", "pdf", "dot"), default="svg", type=str.lower, help="(default: %(default)s)")
    add("--side-by-side", action="store_true", help="draw the two graphs apart, not overlaid")
    add("--errors-only", action="store_true", help="leave out documents whose prediction has no differences")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from egraph.viz import SvgFolder, compare, draw

    if arguments.predicted is None:
        if arguments.side_by_side or arguments.errors_only:
            raise EgraphError("--side-by-side and --errors-only need a file of predictions after the gold file")
        drawings = (draw(graph) for graph in read_graphs(arguments.gold, arguments))
    else:
        gold, [predicted] = read_paired(arguments.gold, [arguments.predicted], arguments)
        comparisons = (each for each in map(compare, gold, predicted) if not arguments.errors_only or each.differences)
        drawings = (each.side_by_side() if arguments.side_by_side else each for each in comparisons)
    folder = SvgFolder(arguments.output, arguments.to)
    written = sum(1 for _ in map(folder.write, drawings))
    log.info("wrote %d %s to %s", written, "picture" if written == 1 else "pictures", arguments.output)
