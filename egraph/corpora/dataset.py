"""Event graphs as a PyTorch Geometric dataset."""

import copy
from collections.abc import Callable, Iterable
from typing import Any, Self

from torch_geometric.data import Dataset

from egraph.corpora import PARTS, load
from egraph.errors import EgraphError
from egraph.graph import EventGraph

Transform = Callable[[EventGraph], Any]


class EventDataset(Dataset):
    """Graphs held in memory. Unlike PyG's `InMemoryDataset` it keeps no processed file, so it never unpickles one."""

    def __init__(self, graphs: Iterable[EventGraph], transform: Transform | None = None) -> None:
        super().__init__(transform=transform)
        self._graphs = list(graphs)

    @classmethod
    def from_corpus(cls, name: str, part: str = "train", transform: Transform | None = None, **choices: Any) -> Self:
        """One part of a public corpus. `choices` are those of `egraph.corpora.load`."""
        if part not in PARTS:
            raise EgraphError(f"there is no part {part!r}; choose from {', '.join(PARTS)}")
        return cls(load(name, **choices)[part], transform)

    def len(self) -> int:
        return len(self._graphs)

    def get(self, idx: int) -> EventGraph:
        return copy.copy(self._graphs[idx])  # A transform may set attributes on what it is given.
