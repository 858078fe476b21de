"""The report's tables. A cell links to the sentences that it counts."""

from collections import Counter

from egraph.evaluation import summary
from egraph.evaluation.counts import COUNT_HEADER, Counts, Scores, count_cells
from egraph.evaluation.gains import GAINED, rank_kinds
from egraph.evaluation.kinds import Kind
from egraph.evaluation.labels import Breakdown
from egraph.viz.report.markup import Conditions, Html, card, examples_link, table, table_card, tag
from egraph.viz.report.system import System

_NAMES = {"trg_c": "Trg-C", "arg_c": "Arg-C", "arg_c_attached": "Arg-C attached", "event_exact": "Whole events"}
_SAMPLES = 2000


def headlines(scores: Scores, first: Scores | None) -> Html:
    tiles = []
    for metric, name in _NAMES.items():
        counts = scores[metric]
        change = tag("small", f"{counts.f1 - first[metric].f1:+.1f}") if first else ""
        detail = tag("span", f"precision {counts.precision:.1f} · recall {counts.recall:.1f}")
        tiles.append(tag("div", tag("span", f"{name} F1"), tag("b", f"{counts.f1:.1f}", change), detail, class_="card"))
    return tag("div", *tiles, class_="tiles")


def kinds_card(system: System) -> Html:
    ranked = rank_kinds(system.alignments)
    largest = max(1e-9, *(each.gain["arg_c_attached"] for each in ranked))
    rows = []
    for each in ranked:
        bar = tag("span", class_="bar", style=f"width:{max(each.gain['arg_c_attached'], 0) / largest:.1%}")
        gains = [f"{each.gain[metric]:+.1f}" if each.gain[metric] else "–" for metric in GAINED]
        cells = [each.kind.description, str(each.count), *gains, bar]
        rows.append([examples_link(cell, {"kind": each.kind.value}) if each.count else cell for cell in cells])
    hint = "The points of F1 that fixing only that kind of error would gain. Click a row for its examples."
    header = ["Kind of error", "Count", *(_NAMES[metric] for metric in GAINED), ""]
    return card("What to fix first", hint, table(header, rows, "kinds"), wide=True)


def changes_cards(system: System, first: System) -> list[Html]:
    counts: Counter[tuple[str | None, str]] = Counter()
    for fact, count in system.totals.items():
        counts[fact.change, fact.kind] += count
        counts[fact.change, "errors"] += count
    rows = []
    for kind, name in [("errors", "all kinds"), *((kind.value, kind.description) for kind in Kind)]:
        cells = [_linked(counts[each, kind], {"change": each, "kind": kind}) for each in ("fixed", "broken")]
        rows.append([name, *cells, f"{counts['fixed', kind] - counts['broken', kind]:+d}"])
    hint = f"Errors of {first.name} that are gone in {system.name}, and new errors where it was right."
    cards = [card("Fixed and broken", hint, table(["Kind of error", "Fixed", "Broken", "Net"], rows, ""))]
    if len(system.gold) > 1:
        systems = [(each.name, each.predicted) for each in (first, system)]
        cards.append(table_card(summary.paired(system.gold, systems, _SAMPLES, seed=0).tables[0]))
    return cards


def score_cards(system: System, scores: Scores) -> list[Html]:
    extras = [section(system.gold, system.predicted).tables[0] for section in (summary.structures, summary.calibration)]
    return [table_card(scores.to_table("All scores")), tag("div", *map(table_card, extras), class_="stack")]


def label_cards(counted: Breakdown) -> list[Html]:
    events = [_label_row("type", label, each["trg_c"], "event") for label, each in counted["type"].items()]
    hint = "Trg-C. Click precision for false predictions, and recall for misses."
    cards = [card("Events by type", hint, table(["Type", *COUNT_HEADER], events))]
    for facet in ("type", "role", "length"):
        rows = [
            [*_label_row(facet, label, each["arg_c_attached"], "argument"), f"{each['arg_c'].f1:.1f}"]
            for label, each in counted[facet].items()
        ]
        hint = "Arg-C attached to the right trigger; the last column is the F1 of plain Arg-C."
        cards.append(card(f"Arguments by {facet}", hint, table([facet.capitalize(), *COUNT_HEADER, "Arg-C"], rows)))
    return cards


def _label_row(facet: str, label: str, counts: Counts, level: str) -> list[str]:
    either, predicted, gold = ({"level": level, f"{side}{facet}": label} for side in ("", "predicted_", "gold_"))
    wrong, right = {"kind": "unmatched"}, {"kind": "right"}
    columns = either, predicted | wrong, gold | wrong, either | wrong, either | right, predicted, gold
    return [examples_link(cell, each) for cell, each in zip([label, *count_cells(counts)], columns, strict=True)]


def _linked(count: int, conditions: Conditions) -> str:
    return examples_link(str(count), conditions) if count else "0"
