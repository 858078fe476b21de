"""Write a public corpus as train.jsonl, dev.jsonl and test.jsonl."""

import argparse
from pathlib import Path

from egraph.corpora import NAMES, load
from egraph.formats import write
from egraph.formats.options import ACE_VARIANTS, Options

_COUNTED = ("sentences", "events", "arguments")
_TABLE_2 = {
    "e": {"train": (17172, 4202, 4859), "dev": (923, 450, 605), "test": (832, 403, 576)},
    "e+": {"train": (19216, 4419, 6607), "dev": (901, 468, 759), "test": (676, 424, 689)},
    "e++": {"train": (15603, 4416, 6513), "dev": (893, 509, 802), "test": (729, 424, 685)},
    "e+++": {"train": (15603, 4416, 7844), "dev": (893, 509, 945), "test": (729, 424, 894)},
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", type=str.lower, choices=NAMES, help=", ".join(NAMES))
    add("-o", "--output", metavar="DIR", type=Path, required=True, help="the folder to write the three files in")
    add("--source", metavar="DIR", help="a local copy of the corpus, instead of downloading it")
    add("--split", metavar="N", type=int, help="which of PHEE's five splits (default: 1)")
    add("--variant", type=str.lower, choices=ACE_VARIANTS, help=f"of ACE (default: {Options.variant})")
    add("--lists", metavar="DIR", help="a folder with ACE's three .filelist files, instead of downloading them")
    add("--skip-bad", action="store_true", help="skip and count bad records instead of stopping")


def run(arguments: argparse.Namespace) -> None:
    from egraph.corpora.statistics import statistics

    choices = {name: getattr(arguments, name) for name in ("source", "split", "variant", "lists", "skip_bad")}
    parts = load(arguments.name, **choices)
    for part, graphs in parts.items():
        write(graphs, arguments.output / f"{part}.jsonl")
    paper = _TABLE_2[arguments.variant or Options.variant] if arguments.name == "ace05" else None
    columns = ("documents", *_COUNTED)
    print(" " * 5, *(f"{name:>10}" for name in columns), *(["  in the paper's Table 2"] if paper else []))
    for part, graphs in parts.items():
        found = statistics(graphs)
        beside = ["  " + " / ".join(f"{count:,}" for count in paper[part])] if paper else []
        print(f"{part:<5}", *(f"{found[name]:>10,}" for name in columns), *beside)
