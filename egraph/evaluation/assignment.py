"""One-to-one matching of things that can pair only with their neighbours."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

from egraph.evaluation.tuples import Extent

G = TypeVar("G", bound=Hashable)
P = TypeVar("P", bound=Hashable)


def best_pairs(weights: Mapping[tuple[G, P], float]) -> list[tuple[G, P]]:
    """The one-to-one pairs of greatest total weight. Weights are positive, and a pair without one is not allowed."""
    if len({gold for gold, _ in weights}) == len(weights) == len({predicted for _, predicted in weights}):
        return list(weights)
    from scipy.cluster.hierarchy import DisjointSet  # Here, because scipy is slow to load and seldom needed.
    from scipy.optimize import linear_sum_assignment

    # Solving each knot of competitors alone keeps a long document from making one huge matrix.
    joined = DisjointSet(end for pair in weights for end in enumerate(pair))
    for pair in weights:
        joined.merge(*enumerate(pair))
    knots: dict[Hashable, list[tuple[G, P]]] = {}
    for pair in weights:
        knots.setdefault(joined[0, pair[0]], []).append(pair)
    chosen = []
    for knot in knots.values():
        rows, columns = (list(dict.fromkeys(side)) for side in zip(*knot, strict=True))
        matrix = [[weights.get((gold, predicted), 0) for predicted in columns] for gold in rows]
        for row, column in zip(*linear_sum_assignment(matrix, maximize=True), strict=True):
            if matrix[row][column]:
                chosen.append((rows[row], columns[column]))
    return chosen


def overlapping(
    gold: Iterable[tuple[Extent, str]], predicted: Iterable[tuple[Extent, str]]
) -> Iterator[tuple[tuple[Extent, str], tuple[Extent, str], float]]:
    """Each gold and predicted labelled span that share text, with their intersection over union."""
    started: list[list[tuple[Extent, str]]] = [[], []]
    for span, side in sorted([(span, 0) for span in gold] + [(span, 1) for span in predicted]):
        started[1 - side] = [other for other in started[1 - side] if other[0][-1][1] > span[0][0][0]]
        for other in started[1 - side]:
            shared = sum(
                max(0, min(end, stop) - max(start, begin)) for start, end in span[0] for begin, stop in other[0]
            )
            if shared:
                union = sum(end - start for start, end in span[0] + other[0]) - shared
                yield (other, span, shared / union) if side else (span, other, shared / union)
        started[side].append(span)
