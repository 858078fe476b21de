"""Writing brat and BioNLP standoff."""

from egraph.events import Offsets, Span
from egraph.formats.spans import UNTYPED
from egraph.formats.spelling import one_line, one_word
from egraph.graph import EventGraph


def annotation_files(graph: EventGraph, bionlp: bool) -> dict[str, list[str]]:
    """The lines of each annotation file, by suffix. BioNLP keeps the entities in `.a1` and the rest in `.a2`."""
    ids: dict[tuple[tuple[Offsets, ...], str, bool], str] = {}
    entities: list[str] = []
    lines: list[str] = []

    def text_bound(span: Span, label: str, into: list[str]) -> str:
        identity = (span.extent, label, into is entities)
        if identity not in ids:
            ids[identity] = f"T{len(ids) + 1}"
            offsets = ";".join(f"{start} {end}" for start, end in span.extent)
            stated = " ".join(one_line(graph.text[start:end]) for start, end in span.extent)
            into.append(f"{ids[identity]}\t{one_word(label)} {offsets}\t{stated}")
        return ids[identity]

    def argument_ids(event_number: int) -> list[str]:
        return [
            text_bound(each.span, each.span.label or UNTYPED, entities) if each.event is None else f"E{each.event + 1}"
            for each in graph.events[event_number].arguments
        ]

    targets = [argument_ids(number) for number in range(len(graph.events))]
    triggers = [text_bound(event.trigger, event.type, lines) for event in graph.events]
    attributes = []
    for number, (event, trigger, its_targets) in enumerate(zip(graph.events, triggers, targets, strict=True), 1):
        roles = [f" {one_word(each.role)}:{id}" for each, id in zip(event.arguments, its_targets, strict=True)]
        lines.append(f"E{number}\t{one_word(event.type)}:{trigger}{''.join(roles)}")
        attributes += [
            f"{one_word(name)} E{number}" + ("" if value is True else f" {one_word(str(value))}")
            for name, value in event.attributes.items()
            if value is not False and value is not None
        ]
    lines += [f"{'M' if bionlp else 'A'}{number}\t{attribute}" for number, attribute in enumerate(attributes, 1)]
    return {".a1": entities, ".a2": lines} if bionlp else {".ann": entities + lines}
