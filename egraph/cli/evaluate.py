"""Score predictions against gold."""

from __future__ import annotations

import argparse
import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from egraph.cli.options import add_reading_options, read_graphs
from egraph.errors import DataError, EgraphError

if TYPE_CHECKING:
    from egraph.evaluation.summary import Section
    from egraph.graph import EventGraph


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD")
    parser.add_argument("predicted", metavar="PRED", nargs="+", help="several give a mean and standard deviation")
    styles = parser.add_mutually_exclusive_group()
    for style, help in ("json", "one JSON object"), ("markdown", "Markdown tables"), ("latex", "LaTeX tables"):
        styles.add_argument(f"--{style}", dest="style", action="store_const", const=style, help=f"print {help}")
    parser.set_defaults(style="text")
    add = parser.add_argument_group("further results").add_argument
    add(
        "--by", choices=("type", "role", "length"), action="append", default=[], help="scores by label; may be repeated"
    )
    add("--errors", action="store_true", help="kinds of error, ranked by the F1 that fixing each would gain")
    add("--structures", action="store_true", help="recall on nested events, shared triggers and other hard structures")
    add("--calibration", action="store_true", help="expected calibration error of events and of arguments")
    add("--bootstrap", action="store_true", help="95%% intervals, from resampling documents")
    add("--paired", action="store_true", help="test whether two predictions differ")
    add("--samples", type=int, default=10_000, metavar="N", help="for those two (default: %(default)s)")
    add("--seed", type=int, default=0, metavar="N", help="for those two (default: %(default)s)")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from egraph.evaluation import evaluate, summary

    if arguments.paired and len(arguments.predicted) != 2:
        raise EgraphError(f"--paired compares two prediction files, not {len(arguments.predicted)}")
    gold, predictions = read_paired(arguments.gold, arguments.predicted, arguments)
    systems = list(zip(arguments.predicted, predictions, strict=True))
    several = len(systems) > 1
    scores = [evaluate(gold, predicted) for predicted in predictions]
    runs = [
        _joined([summary.Section(own.to_dict(), [own.to_table(name * several)]), *_further(gold, predicted, arguments)])
        for (name, predicted), own in zip(systems, scores, strict=True)
    ]
    if several:
        data = {"runs": [{"file": name, **each.data} for (name, _), each in zip(systems, runs, strict=True)]}
        runs = [summary.Section(data, _joined(runs).tables), summary.over_runs(scores)]
    if arguments.paired:
        runs.append(summary.paired(gold, systems, arguments.samples, arguments.seed))
    result = _joined(runs)
    if arguments.style == "json":
        print(json.dumps(result.data, indent=2))
    else:
        print("\n\n".join(getattr(table, f"to_{arguments.style}")() for table in result.tables))


def read_paired(
    gold_path: str, paths: Sequence[str], arguments: argparse.Namespace
) -> tuple[list[EventGraph], list[list[EventGraph]]]:
    """The gold documents, and each file's predictions in the same order."""
    from egraph.evaluation.pairing import pair_documents

    gold = list(read_graphs(gold_path, arguments, predicted=False))
    if not gold:
        raise DataError("there are no documents", gold_path)
    # A record that --skip-bad skips leaves its partner in the other file alone.
    paired = (pair_documents(gold, read_graphs(path, arguments), gold_path, path, arguments.skip_bad) for path in paths)
    return gold, [[predicted for _, predicted in pairs] for pairs in paired]


def _further(gold: list[EventGraph], predicted: list[EventGraph], arguments: argparse.Namespace) -> list[Section]:
    from egraph.evaluation import summary

    sections = [summary.by_label(gold, predicted, arguments.by)] if arguments.by else []
    for name in ("errors", "structures", "calibration"):
        if getattr(arguments, name):
            sections.append(getattr(summary, name)(gold, predicted))
    if arguments.bootstrap:
        sections.append(summary.intervals(gold, predicted, arguments.samples, arguments.seed))
    return sections


def _joined(sections: Sequence[Section]) -> Section:
    from egraph.evaluation.summary import Section

    data = {key: value for section in sections for key, value in section.data.items()}
    return Section(data, [table for section in sections for table in section.tables])
