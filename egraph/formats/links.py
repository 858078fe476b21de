"""Events from labelled links between spans, as graph formats and annotation tools store them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import networkx as nx

from egraph.events import Argument, Event, Span
from egraph.formats.options import Options


class Link(NamedTuple):
    source: Hashable
    role: str
    target: Hashable


def events_from_links(
    triggers: Sequence[tuple[Hashable, str]], links: Sequence[Link], span_of: Callable[[Any], Span], options: Options
) -> list[Event]:
    """An event for each node and type in `triggers`, with that node's links as its arguments.

    A link to another trigger makes a nested event, unless that trigger has several events or the link is on a cycle.
    """
    events_at = Counter(node for node, _ in triggers)
    event_of = {node: index for index, (node, _) in enumerate(triggers) if events_at[node] == 1}
    outgoing = defaultdict(list)
    for link in links:
        outgoing[link.source].append(link)
    options.left_out["relations that start at no trigger"] += sum(link.source not in events_at for link in links)
    between_events = [(link.source, link.target) for link in links if link.target in event_of]
    groups = nx.strongly_connected_components(nx.DiGraph(between_events)) if between_events else ()
    cycle_of = {node: number for number, group in enumerate(groups) for node in group}

    def argument(link: Link) -> Argument:
        if link.target in event_of and cycle_of[link.source] != cycle_of[link.target]:
            return Argument(link.role, trigger(link.target), event=event_of[link.target])
        return Argument(link.role, trigger(link.target) if link.target in events_at else span_of(link.target))

    def trigger(node: Hashable) -> Span:
        return replace(span_of(node), label=None)

    return [Event(type, trigger(node), tuple(map(argument, outgoing[node]))) for node, type in triggers]
