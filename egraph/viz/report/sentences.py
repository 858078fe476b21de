"""The data behind the page's list of sentences."""

import base64
import gzip
import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from egraph.evaluation.kinds import Kind
from egraph.evaluation.positions import Positions
from egraph.viz.figures import Figures
from egraph.viz.fonts import printable
from egraph.viz.overlay import overlay
from egraph.viz.page import with_margin
from egraph.viz.report.system import Fact, System
from egraph.viz.svg import to_svg

# Pictures are compressed in batches, and the page unpacks only those it shows.
_BATCH = 50


def sentence_data(systems: Sequence[System], positions: Sequence[Positions]) -> dict[str, Any]:
    """Facts recur, so each is listed once and the sentences refer to it by number."""
    gold = systems[0].gold
    places = [(document, at) for document, each in enumerate(positions) for at in range(len(each.sentences))]
    numbers: dict[Fact, int] = {}
    sentences = []
    for document, at in places:
        name = str(gold[document].id) or f"document {document + 1}"
        name += f", sentence {at + 1}" if len(positions[document].sentences) > 1 else ""
        text = gold[document].text[slice(*positions[document].reach(at))]
        facts = [dict.fromkeys(system.facts.get((document, at), ())) for system in systems]
        numbered = [[numbers.setdefault(fact, len(numbers)) for fact in own] for own in facts]
        sentences.append({"name": printable(name), "text": " ".join(printable(text).split()), "facts": numbered})
    return {
        "systems": [printable(system.name) for system in systems],
        "kinds": {kind.value: kind.description for kind in Kind},
        "fields": Fact._fields,
        "facts": list(numbers),
        "sentences": sentences,
        "batch": _BATCH,
        "pictures": [list(_packed(_pictures(system, positions))) for system in systems],
    }


def _pictures(system: System, positions: Sequence[Positions]) -> Iterator[str]:
    for gold, alignment, places in zip(system.gold, system.alignments, positions, strict=True):
        for figure in Figures(gold.text, places, overlay(alignment)):
            yield to_svg(with_margin(figure, 6))


def _packed(pictures: Iterator[str]) -> Iterator[str]:
    while batch := list(islice(pictures, _BATCH)):
        yield base64.b64encode(gzip.compress(json.dumps(batch, ensure_ascii=False).encode(), 6, mtime=0)).decode()
