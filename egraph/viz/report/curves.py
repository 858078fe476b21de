"""Precision against recall, as the least confident predictions are dropped."""

from collections.abc import Sequence
from itertools import cycle

from egraph.evaluation.calibration import confidence_outcomes, precision_recall_curve
from egraph.evaluation.counts import Counts, Scores
from egraph.viz.report.markup import Html, card, tag
from egraph.viz.report.system import System
from egraph.viz.style import TYPE_LOOKS

_LEFT, _TOP, _WIDTH, _HEIGHT = 46, 10, 460, 240
_MOST_POINTS = 150
_Curve = list[tuple[float, Counts]]


def curve_cards(systems: Sequence[System], scores: Scores) -> list[Html]:
    outcomes = [confidence_outcomes(system.pairs) for system in systems]
    cards = []
    for level, metric, name in ("events", "trg_c", "Trg-C"), ("arguments", "arg_c", "Arg-C"):
        curves = [precision_recall_curve(each[level], scores[metric].gold) for each in outcomes]
        drawn, keys = [], []
        for system, curve, look, dashes in zip(systems, curves, cycle(TYPE_LOOKS), cycle(("none", "7 4", "2 3"))):
            if curve:
                best = max(curve, key=lambda point: point[1].f1)
                drawn.append(_line(curve, best, look.line, dashes))
                words = f"{system.name}: best F1 {best[1].f1:.1f}, at confidence ≥ {best[0]:.2f}"
                keys.append(tag("li", words, style=f"color:{look.ink}"))
            else:
                keys.append(tag("li", f"{system.name} has no confidences"))
        chart = tag("svg", *_axes(), *drawn, viewBox="0 0 520 290", class_="chart", role="img") if drawn else ""
        hint = f"{name}, keeping only the predictions above a confidence. Point at the line for figures."
        cards.append(card(f"Precision and recall of {level}", hint if drawn else "", chart, tag("ul", *keys)))
    return cards


def _at(recall: float, precision: float) -> tuple[float, float]:
    return round(_LEFT + _WIDTH * recall / 100, 1), round(_TOP + _HEIGHT * (1 - precision / 100), 1)


def _axes() -> list[Html]:
    parts = []
    for tick in range(0, 101, 20):
        x, y = _at(tick, tick)
        parts.append(tag("path", d=f"M{x} {_TOP}v{_HEIGHT}M{_LEFT} {y}h{_WIDTH}", class_="grid"))
        parts.append(tag("text", str(tick), x=x, y=_TOP + _HEIGHT + 16))
        parts.append(tag("text", str(tick), x=_LEFT - 15, y=y + 4))
    parts.append(tag("text", "Recall", x=_LEFT + _WIDTH / 2, y=_TOP + _HEIGHT + 34))
    return [*parts, tag("text", "Precision", transform=f"translate(11 {_TOP + _HEIGHT / 2}) rotate(-90)")]


def _line(curve: _Curve, best: tuple[float, Counts], colour: str, dashes: str) -> Html:
    kept = sorted(dict([*curve[:: len(curve) // _MOST_POINTS + 1], best, curve[-1]]).items(), reverse=True)
    places = [_at(counts.recall, counts.precision) for _, counts in kept]
    points = " ".join(f"{x},{y}" for x, y in places)
    parts = [tag("polyline", points=points, fill="none", stroke=colour, stroke_width=2, stroke_dasharray=dashes)]
    for (confidence, counts), (x, y) in zip(kept, places, strict=True):
        title = f"≥ {confidence:.2f}: precision {counts.precision:.1f}, recall {counts.recall:.1f}, F1 {counts.f1:.1f}"
        style = "best" if confidence == best[0] else None
        parts.append(tag("circle", tag("title", title), cx=x, cy=y, r=4.5, fill=colour, class_=style))
    return tag("g", *parts)
