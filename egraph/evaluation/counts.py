"""Scores as counts that add. Every percentage is from 0 to 100, and is 0 where there is nothing to count."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from egraph.evaluation.tables import Table

METRICS = (
    "trg_i",
    "trg_c",
    "arg_i",
    "arg_c",
    "arg_i_attached",
    "arg_c_attached",
    "arg_c_overlap",
    "arg_c_given_trigger",
    "event_exact",
)
PRESENCE = "event_presence"


def percentage(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


class _Figures(Mapping[str, float]):
    """Figures that can be read as attributes or by key."""

    __slots__ = ()
    KEYS: ClassVar[tuple[str, ...]]

    def __getitem__(self, key: str) -> float:
        if key not in self.KEYS:
            raise KeyError(key)
        return getattr(self, key)

    def __iter__(self) -> Iterator[str]:
        return iter(self.KEYS)

    def __len__(self) -> int:
        return len(self.KEYS)


@dataclass(frozen=True, slots=True)
class Counts(_Figures):
    """
    >>> (Counts(matched=1, predicted=1, gold=3) + Counts(matched=0, predicted=0, gold=1)).f1
    40.0
    """

    KEYS = ("precision", "recall", "f1", "matched", "predicted", "gold")
    matched: int = 0
    predicted: int = 0
    gold: int = 0

    @classmethod
    def of(cls, gold: Set[Any], predicted: Set[Any]) -> Self:
        return cls(len(gold & predicted), len(predicted), len(gold))

    @property
    def precision(self) -> float:
        return percentage(self.matched, self.predicted)

    @property
    def recall(self) -> float:
        return percentage(self.matched, self.gold)

    @property
    def f1(self) -> float:
        return percentage(2 * self.matched, self.predicted + self.gold)

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.matched + other.matched, self.predicted + other.predicted, self.gold + other.gold)


@dataclass(frozen=True, slots=True)
class Accuracy(_Figures):
    KEYS = ("accuracy", "correct", "total")
    correct: int = 0
    total: int = 0

    @property
    def accuracy(self) -> float:
        return percentage(self.correct, self.total)

    def __add__(self, other: "Accuracy") -> "Accuracy":
        return Accuracy(self.correct + other.correct, self.total + other.total)


@dataclass(frozen=True, slots=True)
class Recall(_Figures):
    KEYS = ("recall", "matched", "gold")
    matched: int = 0
    gold: int = 0

    @property
    def recall(self) -> float:
        return percentage(self.matched, self.gold)

    def __add__(self, other: "Recall") -> "Recall":
        return Recall(self.matched + other.matched, self.gold + other.gold)


class Scores(Mapping[str, Any]):
    """`Counts` for each metric, and an `Accuracy` for `event_presence`. The scores of two corpora add."""

    def __init__(self, figures: Mapping[str, Counts | Accuracy] | None = None) -> None:
        self._figures = dict(figures or {**dict.fromkeys(METRICS, Counts()), PRESENCE: Accuracy()})

    def __getitem__(self, metric: str) -> Any:
        return self._figures[metric]

    def __iter__(self) -> Iterator[str]:
        return iter(self._figures)

    def __len__(self) -> int:
        return len(self._figures)

    def __add__(self, other: "Scores") -> "Scores":
        return Scores({metric: self[metric] + other[metric] for metric in self})

    def to_dict(self) -> dict[str, dict[str, float]]:
        return {metric: dict(figures) for metric, figures in self.items()}

    def to_table(self, title: str = "") -> Table:
        presence = self[PRESENCE]
        rows = [[metric, *count_cells(self[metric])] for metric in METRICS]
        rows.append([f"{PRESENCE} (accuracy)", "", "", f"{presence.accuracy:.1f}"])
        rows[-1] += [str(presence.correct), "", str(presence.total)]
        return Table(title, ["Score", *COUNT_HEADER], rows)

    def __str__(self) -> str:
        return self.to_table().to_text()

    def __repr__(self) -> str:
        return f"<Scores, F1: {', '.join(f'{metric} {self[metric].f1:.1f}' for metric in METRICS)}>"


COUNT_HEADER = ("Precision", "Recall", "F1", "Matched", "Predicted", "Gold")


def count_cells(counts: Counts) -> list[str]:
    return [f"{figure:.1f}" if isinstance(figure, float) else str(figure) for figure in counts.values()]
