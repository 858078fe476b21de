"""Draws the pictures that the README and the docs show: `python viz/gallery.py`.

The sentences are model-written and model-labelled. The predictions and their confidences are made up, to show each
way of being wrong; no parser produced them.
"""

import sys
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from egraph import Argument, Event, EventGraph, compare
from egraph.formats.inline import parse_line
from egraph.viz import Drawing, draw


def gold(line: str) -> EventGraph:
    return EventGraph(*parse_line(line))


def made_up(line: str, *confidences: float) -> EventGraph:
    """The confidences go to each event and then its arguments, in the order written."""
    text, events = parse_line(line)
    scores = cycle(confidences)
    scored = [
        replace(
            event, score=next(scores), arguments=tuple(replace(each, score=next(scores)) for each in event.arguments)
        )
        for event in events
    ]
    return EventGraph(text, scored)


def nested(graph: EventGraph) -> EventGraph:
    """Makes each argument that lies on another event's trigger be that event."""
    index_of = {event.trigger: index for index, event in enumerate(graph.events)}

    def linked(event: Event) -> tuple[Argument, ...]:
        return tuple(replace(argument, event=index_of.get(argument.span)) for argument in event.arguments)

    return graph.replace(events=[replace(event, arguments=linked(event)) for event in graph.events])


def pictures() -> dict[str, Drawing]:
    return {
        "graph": draw(
            gold(
                "[Police|1:Agent] {arrested|1:Arrest-Jail} [two men|1:Person 2:Attacker] who had {attacked|2:Attack} "
                "[a fuel depot|2:Target] in [Durban|2:Place] on [Sunday|2:Time]."
            )
        ),
        "comparison": compare(
            gold(
                "[Rebels|1:Attacker] {shelled|1:Attack} [the northern port|1:Target] on [Friday|1:Time], and "
                "[two dock workers|2:Victim] {died|2:Die} before rescuers arrived."
            ),
            made_up(
                "[Rebels|1:Attacker] {shelled|1:Attack} [the northern port|1:Place] on Friday, and "
                "[two dock workers|2:Victim] {died|2:Die} before [rescuers|2:Agent] arrived.",
                *(0.99, 0.97, 0.64, 0.98, 0.95, 0.53),
            ),
        ),
        "side-by-side": compare(
            gold("[Ines|1:Who] {flew|1:Travel 2:Travel} to [Porto|1:To] and [Omar|2:Who] to [Fez|2:To]."),
            made_up("[Ines|Who] {flew|Travel} to [Porto|To] and [Omar|Who] to Fez.", 0.98, 0.96, 0.91, 0.72),
        ).side_by_side(),
        "nested": compare(
            nested(
                gold(
                    "[Low-dose aspirin|1:Cause] {blocks|1:Inhibition} the {[expression|1:Theme]|2:Expression} of "
                    "[COX-2|2:Theme] and so {slows|3:Inhibition} [tumour|4:Theme] {[growth|3:Theme]|4:Growth}."
                )
            ),
            nested(
                made_up(
                    "Low-dose [aspirin|1:Cause] {blocks|1:Inhibition} the {[expression|1:Theme]|2:Expression} of "
                    "[COX-2|2:Theme] and so slows [tumour|4:Theme] {growth|4:Division}.",
                    *(0.97, 0.81, 0.94, 0.99, 0.98, 0.58, 0.88),
                )
            ),
        ),
        "chinese": compare(
            gold("[昨天上午|Time]，[警方|Agent]在[火车站|Place]{逮捕|Arrest}了[两名外地男子|Person]。"),
            made_up(
                "昨天上午，[警方|Agent]在[火车站|Place]{逮捕|Arrest}了两名[外地男子|Person]。", 0.99, 0.98, 0.9, 0.67
            ),
        ),
        "arabic": draw(gold("{اعتقلت|Arrest} [الشرطة|Agent] [رجلين|Person] في [عمّان|Place] [يوم الاثنين|Time].")),
    }


def main(folder: Path) -> None:
    for name, drawing in pictures().items():
        drawing.to_svg(folder / f"{name}.svg")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)
