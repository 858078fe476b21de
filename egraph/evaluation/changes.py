"""What one system gets right that another gets wrong."""

from collections.abc import Iterator

from egraph.evaluation.alignment import Alignment, ArgumentLink, EventLink
from egraph.evaluation.kinds import Kind

Verdict = tuple[EventLink | ArgumentLink, Kind | None]


def verdicts(alignment: Alignment) -> Iterator[Verdict]:
    """Every link with its kind, and once more if its events were merged or split."""
    for event in alignment.events:
        yield event, event.kind
        if event.regrouped:
            yield event, Kind.MERGED_OR_SPLIT
    for argument in alignment.arguments:
        yield argument, argument.kind


def fixed(before: Alignment, after: Alignment) -> Iterator[Verdict]:
    """The errors of `before` that are gone in `after`: what was missed is found, and what was made up is not there.

    With the systems the other way round, these are the things that were broken.
    """
    predicted = {*after.of_predicted, *(link.predicted for link in after.arguments if link.predicted)}
    for link, kind in verdicts(before):
        if kind is Kind.MERGED_OR_SPLIT and isinstance(link, EventLink) and link.gold:
            gone = link.gold in predicted and not after.of_gold[link.gold].regrouped
        else:
            gone = (link.gold is None or link.gold in predicted) and link.predicted not in predicted
        if kind and gone and not (isinstance(link, ArgumentLink) and link.inherited):
            yield link, kind
