"""Places boxes in columns. Graphviz's `dot` orders each column to avoid crossings, and lines the boxes up.

A line that skips a column gets an empty slot in it, so lines bend only between columns and never cross a box.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

import graphviz

from egraph.viz.engine import run_graphviz
from egraph.viz.scene import Line, Point, Polygon, Scene
from egraph.viz.style import Look

_SPACING = 9
_ARROW = 7
_NARROWEST_GAP, _WIDEST_GAP, _MOST_SPARE = 22, 84, 36
_TUCK = 5  # Lines run a little under their boxes, whose corners are rounded.


@dataclass(slots=True, eq=False)
class Slot:
    """A box in a column. Lines end in an arrow at a node, and simply meet a label."""

    column: int
    scene: Scene = field(default_factory=Scene)
    is_node: bool = False
    x: float = 0
    middle: float = 0


@dataclass(slots=True, eq=False)
class Wire:
    source: Slot
    target: Slot
    look: Look


def lay_out(wires: Sequence[Wire], room: float) -> Scene:
    """Boxes keep the order in which the wires reach them, as far as crossings allow. Gaps grow a little into `room`."""
    routes = {
        wire: [wire.source, *map(Slot, range(wire.source.column + 1, wire.target.column)), wire.target]
        for wire in wires
    }
    slots = list(dict.fromkeys(slot for route in routes.values() for slot in route))
    steps = [step for route in routes.values() for step in pairwise(route)]
    _place_down(slots, steps)
    columns = _place_across(slots, steps, room)
    starts, ends = _ports(routes, 0, 1), _ports(routes, -1, -2)
    scene = Scene()
    for wire, route in routes.items():
        _draw(scene, route, starts[wire], ends[wire], wire.look, columns)
    for slot in slots:
        scene.place(slot.scene, slot.x, slot.middle - slot.scene.height / 2)
    return scene


def _place_down(slots: list[Slot], steps: list[tuple[Slot, Slot]]) -> None:
    """Graphviz lays out top to bottom, so its x is our y. It is given sizes only, never text."""
    numbers = {slot: number for number, slot in enumerate(slots)}
    body = [f"{numbers[slot]} [width={max(slot.scene.height, 2) / 72:.3f}]\n" for slot in slots]
    for source, target in steps:  # Above all a label should be level with its node. Lines from the top may bend.
        weight = 8 if target.is_node else 3 if source.column else 1
        body.append(f"{numbers[source]} -> {numbers[target]} [weight={weight}]\n")
    source = graphviz.Digraph(
        graph_attr={"nodesep": f"{_SPACING / 72:.3f}", "splines": "none"},
        node_attr={"shape": "box", "fixedsize": "true", "label": ""},
        body=body,
    ).source
    for line in run_graphviz(source, "dot", "plain").decode().splitlines():
        if line.startswith("node "):
            _, number, x, _ = line.split(maxsplit=3)
            slots[int(number)].middle = round(72 * float(x))


def _place_across(slots: list[Slot], steps: list[tuple[Slot, Slot]], room: float) -> list[tuple[float, float]]:
    """Sets each slot's x, and returns each column's left and right. A gap is wider where lines climb further."""
    widths = [0.0] * (max(slot.column for slot in slots) + 1)
    gaps = [float(_NARROWEST_GAP)] * len(widths)
    for slot in slots:
        widths[slot.column] = max(widths[slot.column], slot.scene.width)
    for source, target in steps:
        wanted = _NARROWEST_GAP + _ARROW * target.is_node + abs(source.middle - target.middle) / 4
        gaps[source.column] = max(gaps[source.column], min(wanted, _WIDEST_GAP))
    spare = min(max(room - sum(widths) - sum(gaps[:-1]), 0) / (len(gaps) - 1), _MOST_SPARE)
    lefts = list(accumulate((width + gap + spare for width, gap in zip(widths, gaps, strict=True)), initial=0.0))
    for slot in slots:
        slot.x = lefts[slot.column] + (0 if slot.is_node else (widths[slot.column] - slot.scene.width) / 2)
    return [(left, left + width) for left, width in zip(lefts, widths, strict=False)]


def _ports(routes: dict[Wire, list[Slot]], end: int, neighbour: int) -> dict[Wire, float]:
    """The height of each wire at one end. Wires that arrive, or leave in different looks, are spread to show."""
    meeting: dict[Slot, list[Wire]] = {}
    for wire in sorted(routes, key=lambda wire: routes[wire][neighbour].middle):
        meeting.setdefault(routes[wire][end], []).append(wire)
    heights: dict[Wire, float] = {}
    for slot, wires in meeting.items():
        if slot is wires[0].target:
            wanted = 9 if slot.is_node else 5
        else:
            wanted = 5 if len({wire.look for wire in wires}) > 1 else 0
        step = min(wanted, (slot.scene.height - 10) / max(len(wires) - 1, 1))
        heights |= {wire: slot.middle + step * (index - (len(wires) - 1) / 2) for index, wire in enumerate(wires)}
    return heights


def _draw(
    scene: Scene, route: list[Slot], start: float, end: float, look: Look, columns: list[tuple[float, float]]
) -> None:
    source, *passed, target = route
    points: list[Point] = [(source.x + source.scene.width - _TUCK, start), (columns[source.column][1], start)]
    points += [(x, slot.middle) for slot in passed for x in columns[slot.column]]
    if target.is_node:
        tip = target.x - 1.5
        scene.add(Line([*points, (tip - _ARROW, end)], look))
        scene.add(Polygon([(tip, end), (tip - _ARROW, end - 4), (tip - _ARROW, end + 4)], look.line))
    else:
        scene.add(Line([*points, (columns[target.column][0], end), (target.x + _TUCK, end)], look))
