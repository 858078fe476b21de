"""List the bundled models with their domains, ontologies and scores."""

import argparse
import json
import textwrap

from egraph.errors import EgraphError
from egraph.pretrained import DEFAULT_MODEL, DESCRIPTION, bundled_models


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", help="show every type of this model, with its roles")


def run(arguments: argparse.Namespace) -> None:
    models = bundled_models()
    if arguments.name not in (None, *models):
        raise EgraphError(f"no bundled model {arguments.name!r}; there are {', '.join(models)}")
    for name in [arguments.name] if arguments.name else sorted(models, key=lambda name: name != DEFAULT_MODEL):
        description = json.loads((models[name] / DESCRIPTION).read_bytes())
        facts, types = description["facts"], description["ontology"]["span_roles"]
        roles = {role for each in types.values() for role in each}
        print(f"{name}{' (default)' if name == DEFAULT_MODEL else ''}: {facts['domain']}")
        examples = textwrap.shorten(", ".join(types), 70, placeholder=" …")
        print(f"  {len(types)} types and {len(roles)} roles: {examples}")
        for data, scores in facts["scores"].items():
            if data != "dev":
                print(f"  {data}: " + ", ".join(f"{score} {f1:.1f}" for score, f1 in scores.items()))
        if arguments.name:
            print(*(f"    {type}: {', '.join(each)}" for type, each in types.items()), sep="\n")
        print()
