"""Convert annotated documents from one format to another."""

import argparse
from pathlib import Path

from egraph.cli.options import add_reading_options, read_graphs
from egraph.errors import EgraphError
from egraph.formats import WRITABLE, write


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", help="a file, a folder, or - for standard input")
    parser.add_argument("output", metavar="OUT", help="a file, a new folder for standoff, or - for standard output")
    parser.add_argument(
        "--to",
        type=str.lower,
        choices=WRITABLE,
        metavar="FORMAT",
        help=f"{', '.join(WRITABLE)} (default: by the extension of OUT)",
    )
    parser.add_argument(
        "--spacing-from",
        metavar="GOLD",
        help="give each document the white space it has in GOLD, to be scored against it",
    )
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from egraph.formats.spacing import respace_all

    if _same_file(arguments.input, arguments.output):
        raise EgraphError(f"{arguments.output} is also the input; write to another file, so that nothing is lost")
    graphs = read_graphs(arguments.input, arguments)
    if arguments.spacing_from:
        graphs = respace_all(graphs, read_graphs(arguments.spacing_from, arguments, format=None))
    write(graphs, arguments.output, arguments.to)


def _same_file(one: str, other: str) -> bool:
    return "-" not in (one, other) and Path(one).resolve() == Path(other).resolve()
