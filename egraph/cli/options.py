"""The options of every command that reads documents."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from egraph.files import StrPath
from egraph.formats import READABLE, read
from egraph.formats.options import ACE_VARIANTS, Options

if TYPE_CHECKING:
    from egraph.graph import EventGraph


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading").add_argument
    add(
        "--from",
        dest="input_format",
        type=str.lower,
        choices=READABLE,
        metavar="FORMAT",
        help=f"{', '.join(READABLE)} (default: recognised from the content)",
    )
    add("--skip-bad", action="store_true", help="skip and count bad records instead of stopping")
    add("--lines", action="store_true", help="plain text has one document a line")
    add("--text-column", metavar="NAME", help="the CSV column or JSON field with the text (default: text)")
    add("--id-column", metavar="NAME", help="the column or field with the id (default: id)")
    add("--no-quoting", dest="quoting", action="store_false", help="quotation marks in CSV or TSV are plain text")
    add("--encoding", default=Options.encoding, metavar="NAME", help="of the input (default: %(default)s)")
    add(
        "--trigger-labels",
        type=lambda labels: [label.strip() for label in labels.split(",")],
        action="extend",
        default=[],
        metavar="A,B",
        help="the doccano or Label Studio labels that mark triggers",
    )
    add("--merge-numbered-roles", action="store_true", help="read standoff's Theme2 as Theme")
    add(
        "--gold-events",
        dest="predicted",
        action="store_false",
        default=None,
        help="read DyGIE++'s events even where there are predicted_events",
    )
    add(
        "--variant", type=str.lower, choices=ACE_VARIANTS, default=Options.variant, help="of ACE (default: %(default)s)"
    )


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    chosen = {field.name: getattr(arguments, field.name) for field in fields(Options) if field.init}
    return {"format": arguments.input_format, "skip_bad": arguments.skip_bad, **chosen}


def read_graphs(path: StrPath, arguments: argparse.Namespace, **overrides: Any) -> Iterator[EventGraph]:
    """`egraph.read` as the command line asks for it. `overrides` are its keyword arguments, and take precedence."""
    return read(path, **reading_options(arguments) | overrides)
