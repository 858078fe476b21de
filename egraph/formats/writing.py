"""From graphs to a path."""

from collections import Counter
from collections.abc import Iterable

from egraph.files import StrPath, atomic_text
from egraph.formats import native
from egraph.graph import EventGraph


def write_path(graphs: Iterable[EventGraph], path: StrPath, format: str | None) -> Counter[str]:
    with atomic_text(path) as stream:
        for graph in graphs:
            stream.write(native.dumps(graph) + "\n")
    return Counter()
