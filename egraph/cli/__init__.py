"""The command line. Each command is a module with `add_arguments` and `run`, which does its own heavy imports."""

import argparse
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from egraph import __version__
from egraph.errors import EgraphError

COMMANDS = ("parse", "train", "evaluate", "convert", "render", "report", "stats", "corpus", "models")


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    arguments = _argument_parser(argv).parse_args(argv)
    log = logging.getLogger("egraph")
    handler = logging.StreamHandler()
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (EgraphError, OSError) as error:
        print(f"egraph: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("egraph: interrupted", file=sys.stderr)
        return 130
    finally:
        log.removeHandler(handler)
    return 0


def _argument_parser(argv: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="egraph", description="Parse text into event graphs.")
    parser.add_argument("--version", action="version", version=f"egraph {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in argv[:1] if argv and argv[0] in COMMANDS else COMMANDS:
        module = import_module(f"egraph.cli.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser
