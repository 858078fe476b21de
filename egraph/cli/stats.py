"""Count the documents, events, types, roles and span lengths of a file."""

import argparse
import json
from typing import Any

from egraph.cli.options import add_reading_options, read_graphs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="FILE", help="a file, a folder, or - for standard input")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from egraph.corpora.statistics import statistics

    found = statistics(read_graphs(arguments.input, arguments))
    if arguments.json:
        print(json.dumps(found, indent=2))
        return
    tallies = {name: found.pop(name) for name in ("event_types", "roles")}
    _print_rows({name.replace("_percent", ", %").replace("_", " "): value for name, value in found.items()})
    for name, tally in tallies.items():
        print(f"\n{name.replace('_', ' ')} ({len(tally)})")
        # A label is the file's text, and must not reach the terminal as a control sequence.
        _print_rows({f"  {label if label.isprintable() else ascii(label)}": count for label, count in tally.items()})


def _print_rows(rows: dict[str, Any]) -> None:
    for name, value in rows.items():
        shown = "-" if value is None else f"{value:,.2f}" if isinstance(value, float) else f"{value:,}"
        print(f"{name:<40} {shown:>11}")
