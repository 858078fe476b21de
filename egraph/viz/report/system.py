"""One system's predictions, aligned to gold, as the facts that the page counts and filters by."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from egraph.evaluation.alignment import Alignment, ArgumentLink, anchor_of
from egraph.evaluation.changes import Verdict, fixed, verdicts
from egraph.evaluation.labels import length_label
from egraph.evaluation.pairing import Pair
from egraph.evaluation.positions import Positions
from egraph.viz.fonts import printable


class Fact(NamedTuple):
    """One link. A fact with a `change` is an error that was "fixed" or "broken" since the first system."""

    level: str
    kind: str
    change: str | None
    gold_type: str | None
    gold_role: str | None
    gold_length: str | None
    predicted_type: str | None
    predicted_role: str | None
    predicted_length: str | None


class System:
    def __init__(self, name: str, pairs: list[Pair], positions: list[Positions], first: "System | None") -> None:
        self.name, self.pairs = name, pairs
        self.gold, self.predicted = [gold for gold, _ in pairs], [predicted for _, predicted in pairs]
        self.alignments = [Alignment(gold.events, predicted.events) for gold, predicted in pairs]
        self.totals: Counter[Fact] = Counter()
        self.facts: dict[tuple[int, int], list[Fact]] = {}  # by document and sentence
        for document, (alignment, places) in enumerate(zip(self.alignments, positions, strict=True)):
            self._add(document, places, verdicts(alignment))
            if first:
                self._add(document, places, fixed(first.alignments[document], alignment), "fixed")
                self._add(document, places, fixed(alignment, first.alignments[document]), "broken")

    def _add(self, document: int, positions: Positions, found: Iterable[Verdict], change: str | None = None) -> None:
        for link, kind in found:
            level = "argument" if isinstance(link, ArgumentLink) else "event"
            labels = *_labels(link.gold, positions), *_labels(link.predicted, positions)
            fact = Fact(level, kind.value if kind else "right", change, *labels)
            self.totals[fact] += 1
            self.facts.setdefault((document, positions.sentence_of(anchor_of(link)[0])), []).append(fact)


def _labels(key: tuple | None, positions: Positions) -> tuple[str | None, str | None, str | None]:
    if key is None:
        return None, None, None
    if len(key) == 2:
        return printable(key[1]), None, None
    return printable(key[1]), printable(key[3]), length_label(positions, key[2])
