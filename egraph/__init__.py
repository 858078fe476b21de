"""Event extraction as graph parsing."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from egraph.errors import DataError, EgraphError, ModelError
from egraph.events import Argument, Event, Span

if TYPE_CHECKING:
    from egraph.evaluation import evaluate
    from egraph.formats import read, to_rows, write
    from egraph.graph import EventGraph
    from egraph.parser import EventParser
    from egraph.training import train
    from egraph.viz import compare

__version__ = "0.1.0"
__all__ = [
    "Argument",
    "DataError",
    "EgraphError",
    "Event",
    "EventGraph",
    "EventParser",
    "ModelError",
    "Span",
    "compare",
    "evaluate",
    "read",
    "to_rows",
    "train",
    "write",
]

# Imported on first use, because torch takes seconds to load and `egraph --help` does not need it.
_HOMES = {
    "EventGraph": "graph",
    "EventParser": "parser",
    "compare": "viz",
    "evaluate": "evaluation",
    "read": "formats",
    "to_rows": "formats",
    "train": "training",
    "write": "formats",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'egraph' has no attribute {name!r}")
    return getattr(import_module(f"egraph.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
