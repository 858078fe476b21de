"""How far scores can be trusted: spread over runs, bootstrap intervals and a paired test.

Documents are what is resampled, since the sentences of one document are not independent.
"""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from egraph.errors import EgraphError
from egraph.evaluation.counts import METRICS, PRESENCE, Scores
from egraph.evaluation.pairing import Pair, Source, pair_documents
from egraph.evaluation.scoring import ROW_LENGTH, count_document

_NAMES = (*METRICS, PRESENCE)


@dataclass(frozen=True, slots=True)
class Spread:
    """A mean over runs, and the sample standard deviation."""

    mean: float
    deviation: float

    def __str__(self) -> str:
        return f"{self.mean:.1f} ± {self.deviation:.1f}"


@dataclass(frozen=True, slots=True)
class Interval:
    """A score and its 95% percentile bootstrap interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class PairedResult:
    """The second system's score minus the first's, its 95% interval, and the two-sided p-value of no difference."""

    difference: float
    low: float
    high: float
    p_value: float


def mean_and_deviation(runs: Sequence[Scores]) -> dict[str, dict[str, Spread]]:
    """The spread of each percentage over two or more runs, as in `result["arg_c"]["f1"]`."""
    if len(runs) < 2:
        raise EgraphError(f"a standard deviation needs at least two runs, not {len(runs)}")
    result: dict[str, dict[str, Spread]] = {}
    for metric in _NAMES:
        for figure in ("accuracy",) if metric == PRESENCE else ("precision", "recall", "f1"):
            values = [run[metric][figure] for run in runs]
            result.setdefault(metric, {})[figure] = Spread(statistics.mean(values), statistics.stdev(values))
    return result


def bootstrap(gold: Source, predicted: Source, samples: int = 10_000, seed: int = 0) -> dict[str, Interval]:
    """An interval for each F1, and for the accuracy of `event_presence`."""
    rows = _rows(pair_documents(gold, predicted))
    lows, highs = _interval(_headlines(_resampled(rows, samples, _generator(seed))))
    figures = zip(_headlines(rows.sum(0)).tolist(), lows, highs, strict=True)
    return {metric: Interval(*each) for metric, each in zip(_NAMES, figures, strict=True)}


def paired_test(
    gold: Source, first: Source, second: Source, samples: int = 10_000, seed: int = 0
) -> dict[str, PairedResult]:
    """Compare two systems on the same documents: a paired bootstrap interval, and an approximate randomization test."""
    pairs = pair_documents(gold, first)
    one, other = _rows(pairs), _rows(pair_documents([document for document, _ in pairs], second))
    generator = _generator(seed)
    sums = _resampled(np.hstack([one, other]), samples, generator)
    lows, highs = _interval(_headlines(sums[:, ROW_LENGTH:]) - _headlines(sums[:, :ROW_LENGTH]))
    observed = _headlines(other.sum(0)) - _headlines(one.sum(0))
    # If the systems are alike, swapping their answers on a random half of the documents changes nothing.
    change = (other - one)[(other != one).any(1)]
    swapped = np.array([generator.integers(2, size=len(change)) @ change for _ in range(samples)])
    by_chance = _headlines(other.sum(0) - swapped) - _headlines(one.sum(0) + swapped)
    p_values = (1 + (np.abs(by_chance) >= np.abs(observed) - 1e-9).sum(0)) / (1 + samples)
    figures = zip(observed.tolist(), lows, highs, p_values.tolist(), strict=True)
    return {metric: PairedResult(*each) for metric, each in zip(_NAMES, figures, strict=True)}


def _generator(seed: int) -> np.random.Generator:
    if seed < 0:
        raise EgraphError(f"the seed must be 0 or more, not {seed}")
    return np.random.default_rng(seed)


def _rows(pairs: Iterable[Pair]) -> np.ndarray:
    return np.array([count_document(*pair) for pair in pairs], float).reshape(-1, ROW_LENGTH)


def _resampled(rows: np.ndarray, samples: int, generator: np.random.Generator) -> np.ndarray:
    """[samples, columns] sums of rows drawn with replacement, a sample at a time to keep memory flat."""
    if samples < 1:
        raise EgraphError(f"the number of samples must be at least 1, not {samples}")
    if len(rows) < 2:
        raise EgraphError(f"resampling needs at least two documents, not {len(rows)}")
    draws = (generator.integers(len(rows), size=len(rows)) for _ in range(samples))
    return np.array([np.bincount(drawn, minlength=len(rows)) @ rows for drawn in draws])


def _headlines(sums: np.ndarray) -> np.ndarray:
    """[..., ROW_LENGTH] counts to [..., metrics]: each F1, then the accuracy of `event_presence`."""
    parts = np.concatenate([2 * sums[..., 0:-2:3], sums[..., -2:-1]], -1)
    wholes = np.concatenate([sums[..., 1:-2:3] + sums[..., 2:-2:3], sums[..., -1:]], -1)
    return 100 * parts / np.maximum(wholes, 1)


def _interval(values: np.ndarray) -> list[list[float]]:
    return np.percentile(values, [2.5, 97.5], axis=0).tolist()
