"""Find the events in text."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable
from dataclasses import fields
from typing import TYPE_CHECKING

from egraph.cli.options import add_reading_options, reading_options
from egraph.errors import EgraphError
from egraph.formats import WRITABLE
from egraph.pretrained import DEFAULT_MODEL

if TYPE_CHECKING:
    from egraph.bulk import Corpus, Parsing
    from egraph.graph import EventGraph

_OUTPUTS = ("table", *WRITABLE, "parquet")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", metavar="FILE|DIR|-", nargs="*", help="what to parse (default: standard input)")
    add("--text", action="append", default=[], help="a document to parse; may be repeated")
    add(
        "--model",
        default=DEFAULT_MODEL,
        metavar="M",
        help="bundled, a folder or a Hugging Face id (default: %(default)s)",
    )
    add("--threshold", type=float, metavar="T", help="the least score to keep, from 0 to 1 (default: the model's own)")
    add("--given-triggers", action="store_true", help="keep the input's typed triggers, and find only their arguments")
    add("--precision", default="auto", metavar="P", help="float32, bfloat16 or int8 (default: by the hardware)")
    add("--device", default="auto", metavar="D", help="such as cpu or cuda:1 (default: a GPU if there is one)")
    writing = parser.add_argument_group("writing")
    add = writing.add_argument
    add("-o", "--output", default="-", metavar="OUT", help="the file to write (default: standard output)")
    add(
        "--to",
        type=str.lower,
        choices=_OUTPUTS,
        metavar="FORMAT",
        help=f"{', '.join(_OUTPUTS)} (default: by the extension of OUT; a table on a terminal, and otherwise jsonl)",
    )
    add("--svg", metavar="DIR", help="also draw each document's graph into this folder")
    add = writing.add_mutually_exclusive_group().add_argument
    add("--resume", action="store_true", help="finish the stopped run that was writing OUT")
    add("--overwrite", action="store_true", help="discard that run, and start again")
    add_reading_options(parser)
    add = parser.add_argument_group("parsing on Ray").add_argument
    add("--ray", action="store_true", help="parse with several workers, on a private Ray instance or at RAY_ADDRESS")
    add("--ray-address", metavar="ADDRESS", help="parse on this running cluster: HOST:PORT, or auto")
    add("--workers", type=int, metavar="N", help="(default: one a GPU, or one a core as far as memory allows)")
    add("--cores", type=int, metavar="N", help="for each worker (default: an equal share, or 1 beside a GPU)")


def run(arguments: argparse.Namespace) -> None:
    from egraph.bulk import parse_corpus

    corpus, parsing = _corpus(arguments), _parsing(arguments)
    on_terminal = arguments.output == "-" and sys.stdout.isatty()
    as_table = arguments.to == "table" or (arguments.to is None and on_terminal)
    if as_table and arguments.output != "-":
        raise EgraphError("a table is only printed; leave out -o, or choose another format")
    views = [_pictures(arguments.svg)] if arguments.svg else []
    if as_table:
        views.append(_tables())
    parse_corpus(
        corpus,
        os.devnull if as_table else arguments.output,
        parsing,
        format=None if as_table else arguments.to,
        resume=arguments.resume,
        overwrite=arguments.overwrite,
        on_graph=(lambda graph: [view(graph) for view in views]) if views else None,
        progress=not on_terminal,
    )


def _corpus(arguments: argparse.Namespace) -> Corpus:
    from egraph.bulk import Corpus

    paths = arguments.inputs
    if not paths and not arguments.text:
        if sys.stdin.isatty():
            raise EgraphError("nothing to parse; name a file or a folder, or use --text 'A sentence.'")
        paths = ["-"]
    if arguments.text and arguments.given_triggers:
        raise EgraphError("--given-triggers needs documents with events, and --text has none")
    return Corpus(*paths, texts=arguments.text, **reading_options(arguments))


def _parsing(arguments: argparse.Namespace) -> Parsing:
    from egraph.bulk import Parsing

    settings = {field.name: getattr(arguments, field.name) for field in fields(Parsing)}
    if arguments.ray or arguments.ray_address:
        from egraph.distributed import RayParsing

        return RayParsing(**settings, address=arguments.ray_address, workers=arguments.workers, cores=arguments.cores)
    if arguments.workers is not None or arguments.cores is not None:
        raise EgraphError("--workers and --cores need --ray")
    return Parsing(**settings)


def _pictures(folder: str) -> Callable[[EventGraph], object]:
    from egraph.viz import SvgFolder

    return SvgFolder(folder).write


def _tables() -> Callable[[EventGraph], object]:
    from rich.console import Console

    from egraph.cli.table import print_graph

    console = Console()
    return lambda graph: print_graph(graph, console)
