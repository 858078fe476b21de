"""The model card that every model folder carries."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from egraph.model.model import Model


def model_card(model: Model) -> str:
    facts, ontology, architecture = model.facts, model.network.ontology, model.network.architecture
    settings = asdict(architecture) | facts.get("settings", {})
    sections = [
        "---\nlibrary_name: egraph\ntags: [event-extraction]\n---",
        f"# {facts.get('title', 'An egraph model')}",
        facts.get(
            "about", "An event graph parser. Pass this folder to `egraph.EventParser` or `egraph parse --model`."
        ),
        "## Data",
        _table(["Part", "Documents", "Events", "Arguments"], _rows(facts.get("data", {}))),
        "## Scores",
        "F1, unless named otherwise. Dev data chose the epoch and the thresholds, so its scores run high.",
        _table(["Data", "Scores"], ([name, in_words(scores)] for name, scores in facts.get("scores", {}).items())),
        "## Ontology",
        _table(["Type", "Roles"], ([name, ", ".join(ontology.roles_of(name))] for name in ontology.types)),
        "## Settings",
        _table(["Setting", "Value"], settings.items()),
    ]
    return "\n\n".join(sections) + "\n"


def in_words(scores: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {value:.1f}" for name, value in scores.items())


def _rows(parts: Mapping[str, Mapping[str, Any]]) -> list[list[Any]]:
    return [[name, *values.values()] for name, values in parts.items()]


def _table(header: list[str], rows: Iterable[Iterable[Any]]) -> str:
    lines = [header, ["---"] * len(header), *([_plain(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _plain(value: Any) -> str:
    """Labels come from users' files, and must not become Markdown or HTML."""
    return re.sub(r"[\\`*\[\]<>|&]", r"\\\g<0>", " ".join(str(value).split()))
