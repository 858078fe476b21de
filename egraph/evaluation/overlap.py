"""The relaxed match of long arguments."""

from collections import defaultdict

from egraph.evaluation.assignment import best_pairs
from egraph.evaluation.positions import LONG_SPAN, Positions
from egraph.evaluation.tuples import Extent

Labelled = tuple[str, Extent, str]  # type, span, role


def count_overlapping(gold: set[Labelled], predicted: set[Labelled], positions: Positions) -> int:
    """The size of the largest one-to-one matching of equal arguments and long ones that share 80% of their words."""
    open_labels = {(type, role) for type, _, role in gold - predicted}
    open_labels &= {(type, role) for type, _, role in predicted - gold}
    if not open_labels:
        return len(gold & predicted)
    words = {key: positions.words_in(key[1]) for key in gold | predicted if (key[0], key[2]) in open_labels}
    on_word = defaultdict(list)
    for key in predicted & words.keys():
        for word in words[key]:
            on_word[key[0], word, key[2]].append(key)
    links = {(key, key) for key in gold & predicted}
    for key in gold & words.keys():
        if len(words[key]) >= LONG_SPAN:
            for other in {other for word in words[key] for other in on_word[key[0], word, key[2]]}:
                if 5 * len(words[key] & words[other]) >= 4 * max(len(words[key]), len(words[other])):
                    links.add((key, other))
    return len(best_pairs(dict.fromkeys(links, 1)))
