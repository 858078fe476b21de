"""What doccano and Label Studio share: labelled spans, and relations that lead from a trigger to its arguments."""

from collections.abc import Callable, Mapping, Sequence

from egraph.events import Event, Span
from egraph.formats.fields import look_up
from egraph.formats.links import Link, events_from_links
from egraph.formats.options import Options


def events_from_relations(
    labels: Mapping[str, Sequence[str]], links: Sequence[Link], span_of: Callable[[str], Span], options: Options
) -> list[Event]:
    """`labels` has each span's labels by its id. With no trigger labels named, a relation's source is a trigger."""
    linked = {id for link in links for id in (link.source, link.target)}
    for id in linked:
        look_up(labels, id, "labelled span")
    named = {label.casefold() for label in options.trigger_labels}
    sources = {link.source for link in links}
    triggers = [
        (id, label)
        for id, its_labels in labels.items()
        for label in its_labels
        if (label.casefold() in named if named else id in sources)
    ]
    unused = labels.keys() - linked - {id for id, _ in triggers}
    options.left_out["spans in no relation, unless named by --trigger-labels"] += len(unused)
    return events_from_links(triggers, links, span_of, options)
