"""Puts the report's page together."""

import base64
import hashlib
import json
from collections.abc import Mapping
from importlib.resources import files
from string import Template

from egraph.errors import EgraphError
from egraph.evaluation.labels import breakdown_of
from egraph.evaluation.pairing import Source, pair_documents
from egraph.evaluation.positions import Positions
from egraph.evaluation.scoring import evaluate
from egraph.files import StrPath, atomic_text
from egraph.viz.page import legend, with_margin
from egraph.viz.report import cards
from egraph.viz.report.confusion import confusion_card
from egraph.viz.report.curves import curve_cards
from egraph.viz.report.markup import joined, tag
from egraph.viz.report.sentences import sentence_data
from egraph.viz.report.system import System
from egraph.viz.svg import to_svg


def error_report(
    gold: Source, predicted: "Source | Mapping[str, Source]", path: StrPath | None = None, title: str = ""
) -> str:
    """The report as HTML, also written to `path` if one is given.

    `predicted` is one system's predictions, or several by name; each is then also compared with the first.
    """
    systems, positions = _align(gold, predicted if isinstance(predicted, Mapping) else {"prediction": predicted})
    data = sentence_data(systems, positions)
    script = _asset("report.js")
    sizes = f"{len(positions):,} documents, {len(data['sentences']):,} sentences"
    html = Template(_asset("report.html")).substitute(
        _sections(systems),
        title=joined([f"Error analysis: {title}" if title else "Error analysis"]),
        subtitle=joined([f"{', '.join(system.name for system in systems)} · {sizes}"]),
        legend=to_svg(with_margin(legend(), 3)),
        style=_asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # With no `<` in it, no text can end the script element that holds it.
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    )
    if path is not None:
        with atomic_text(path) as stream:
            stream.write(html)
    return html


def _align(gold: Source, predictions: Mapping[str, Source]) -> tuple[list[System], list[Positions]]:
    if not predictions:
        raise EgraphError("a report needs at least one system's predictions")
    (name, predicted), *others = predictions.items()
    pairs = pair_documents(gold, predicted)
    positions = [Positions(document) for document, _ in pairs]
    first = System(name, pairs, positions, None)
    rest = [System(name, pair_documents(first.gold, each), positions, first) for name, each in others]
    return [first, *rest], positions


def _sections(systems: list[System]) -> dict[str, str]:
    """Each section has a block for every system, and the script shows the chosen one's."""
    scores = [evaluate(system.gold, system.predicted) for system in systems]
    sections = dict.fromkeys(("overview", "scores", "labels", "confusion"), "")
    for index, (system, own) in enumerate(zip(systems, scores, strict=True)):
        changes = cards.changes_cards(system, systems[0]) if index else []
        blocks = {
            "overview": [cards.headlines(own, scores[0] if index else None), cards.kinds_card(system), *changes],
            "scores": cards.score_cards(system, own),
            "labels": cards.label_cards(breakdown_of(system.pairs)),
            "confusion": [confusion_card(system, "event", "type"), confusion_card(system, "argument", "role")],
        }
        for name, block in blocks.items():
            sections[name] += tag("div", *block, class_="cards", data_system=index)
    return sections | {"curves": tag("div", *curve_cards(systems, scores[0]), class_="cards")}


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
