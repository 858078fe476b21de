"""Confusion matrices of event types and of roles."""

from collections import Counter

from egraph.evaluation.kinds import Kind
from egraph.viz.report.markup import Html, card, examples_link, table, tag
from egraph.viz.report.system import System

_MOST_LABELS = 20
_Cells = Counter[tuple[str | None, str | None]]


def confusion_card(system: System, level: str, facet: str) -> Html:
    cells: _Cells = Counter()
    for fact, count in system.totals.items():
        if fact.level == level and not fact.change and fact.kind != Kind.MERGED_OR_SPLIT:
            cells[getattr(fact, f"gold_{facet}"), getattr(fact, f"predicted_{facet}")] += count
    confused = [
        (gold, other, count) for (gold, other), count in cells.most_common() if gold and other and gold != other
    ]
    uses: Counter[str] = Counter()
    for pair, count in cells.items():
        uses.update({label: count for label in pair if label is not None})
    by_use = [label for label, _ in uses.most_common()]
    shown = list(dict.fromkeys([label for gold, other, _ in confused for label in (gold, other)] + by_use))[
        :_MOST_LABELS
    ]
    hint = f"Gold down, predicted across, for aligned {level}s. “none” is a missed or spurious {level}."
    content = [_matrix(cells, [label for label in by_use if label in shown], level, facet)]
    if len(uses) > len(shown):
        hint += f" The matrix has the {len(shown)} most confused of {len(uses)} {facet}s; the list has every confusion."
    if confused:
        rows = [[_link(f"{gold} → {other}", gold, other, level, facet), str(count)] for gold, other, count in confused]
        content.append(table(["Gold → predicted", "Count"], rows))
    return card(f"Confusion of {facet}s", hint, tag("div", *content, class_="confusion"), wide=True)


def _matrix(cells: _Cells, labels: list[str], level: str, facet: str) -> Html:
    axis: list[str | None] = [*labels, None]
    largest = max((cells[gold, other] for gold in axis for other in axis if gold != other), default=0)

    def cell(gold: str | None, predicted: str | None) -> Html:
        count = cells[gold, predicted]
        if not count:
            return tag("td")
        shade = None if gold == predicted else f"background:rgb(213 94 0 / {0.08 + 0.5 * (count / largest) ** 0.5:.2f})"
        link = _link(str(count), gold, predicted, level, facet)
        title = f"gold {gold or 'none'}, predicted {predicted or 'none'}"
        return tag("td", link, style=shade, class_=None if shade else "same", title=title)

    names = [tag("span", label) if label is not None else tag("span", tag("i", "none")) for label in axis]
    head = tag("thead", tag("tr", tag("td"), *(tag("th", name, scope="col") for name in names)))
    rows = [
        tag("tr", tag("th", name, scope="row"), *(cell(gold, predicted) for predicted in axis))
        for gold, name in zip(axis, names, strict=True)
    ]
    return tag("table", head, tag("tbody", *rows), class_="matrix")


def _link(content: str, gold: str | None, predicted: str | None, level: str, facet: str) -> Html:
    conditions = {"level": level}
    for side, label in ("gold", gold), ("predicted", predicted):
        conditions |= {"absent": side} if label is None else {f"{side}_{facet}": label}
    return examples_link(content, conditions)
