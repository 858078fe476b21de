"""The model and settings of a run, and parsing with them in this process."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from egraph.bulk.corpus import Corpus, OnBad
from egraph.bulk.digests import Done, files_digest
from egraph.files import StrPath
from egraph.pretrained import DEFAULT_MODEL, DESCRIPTION, TOKENIZER, WEIGHTS

if TYPE_CHECKING:
    from egraph.graph import EventGraph
    from egraph.parser import EventParser


@dataclass(frozen=True)
class Parsing:
    """The arguments of `EventParser` and of its `pipe`. The model is loaded when it is first needed."""

    model: StrPath = DEFAULT_MODEL
    _: KW_ONLY
    device: str = "auto"
    precision: str = "auto"
    threshold: float | None = None
    given_triggers: bool = False

    @cached_property
    def parser(self) -> EventParser:
        from egraph.parser import EventParser

        return EventParser(self.model, device=self.device, precision=self.precision, threshold=self.threshold)

    def pipe(self, documents: Iterable[EventGraph]) -> Iterator[EventGraph]:
        return self.parser.pipe(documents, given_triggers=self.given_triggers)

    def lines(self, corpus: Corpus, done: Done, on_bad: OnBad | None = None) -> Generator[str, None, None]:
        """The documents that follow `done`, parsed, each as a line of the native format."""
        from egraph.formats.native import dumps

        return (dumps(graph) for graph in self.pipe(corpus.documents(done, on_bad)))

    def identity(self) -> dict[str, Any]:
        """All that decides a document's events."""
        from egraph.model.storage import find_model

        folder = find_model(self.model)
        files = [folder / name for name in (DESCRIPTION, WEIGHTS, TOKENIZER) if (folder / name).exists()]
        return {
            "model": files_digest(files, folder),
            "precision": self._chosen_precision(),
            "threshold": self.threshold,
            "given_triggers": self.given_triggers,
        }

    def _chosen_precision(self) -> str:
        """What "auto" comes to, which may differ on the machine that resumes."""
        return self.parser.precision
