"""Text in, event graphs out."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import torch

from egraph.errors import DataError, EgraphError, ModelError
from egraph.events import Event
from egraph.files import StrPath
from egraph.graph import EventGraph
from egraph.model.batch import Batch, batches_by_size
from egraph.model.decoding import Trigger, assemble, read_triggers
from egraph.model.model import Model
from egraph.model.precision import choose_device, choose_precision, lower_precision
from egraph.model.prediction import GivenTrigger, predict
from egraph.model.storage import load_model
from egraph.ontology import Ontology
from egraph.pretrained import DEFAULT_MODEL
from egraph.text.windows import Window, locate

log = logging.getLogger(__name__)

# Subwords a batch: a CPU is fastest while a batch stays in its cache, and a GPU when it is full.
_BATCH_SUBWORDS = {"cpu": 1536, "cuda": 32768}
# Documents are read this far ahead, so that sentences of like length can share a batch.
_POOL_SUBWORDS = {"cpu": 49152, "cuda": 262144}


@dataclass(slots=True)
class _Document:
    id: str
    text: str
    source: EventGraph | None
    windows: list[Window]
    given: list[list[tuple[GivenTrigger, Event]]] | None = None
    triggers: list[list[Trigger]] = field(default_factory=list)


class EventParser:
    """Parses text of any length into event graphs. One parser may be called from several threads.

    Args:
        model: a bundled model's name, a model folder or a Hugging Face id.
        device: "auto", or a torch device such as "cpu" or "cuda:1".
        precision: "auto", "float32", "bfloat16" or "int8".
        threshold: the least score of an event or argument; higher trades recall for precision. By default, the
            model's own, which gave the best F1 on its dev data.
        batch_subwords: the size of a batch; by default it suits the device.
    """

    def __init__(
        self,
        model: StrPath | Model = DEFAULT_MODEL,
        *,
        device: str | torch.device = "auto",
        precision: str = "auto",
        threshold: float | None = None,
        batch_subwords: int | None = None,
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise EgraphError(f"the threshold must be from 0 to 1, not {threshold}")
        self.device = choose_device(device)
        self.model = model if isinstance(model, Model) else load_model(model)
        self.precision = choose_precision(precision, self.device, self.model.facts.get("int8_is_accurate", False))
        network = self.model.network.eval()
        lower_precision(network, self.precision)
        network.to(self.device)
        self.thresholds = (
            (float(network.event_confidence.threshold), float(network.argument_confidence.threshold))
            if threshold is None
            else (threshold, threshold)
        )
        kind = "cpu" if self.device.type == "cpu" else "cuda"
        self.batch_subwords = batch_subwords or _BATCH_SUBWORDS[kind]
        self._pool_subwords = _POOL_SUBWORDS[kind]

    @property
    def ontology(self) -> Ontology:
        return self.model.network.ontology

    def __call__(self, document: str | EventGraph, *, given_triggers: bool = False) -> EventGraph:
        """One document's graph. See `pipe`."""
        return next(self.pipe([document], given_triggers=given_triggers))

    def pipe(self, documents: Iterable[str | EventGraph], *, given_triggers: bool = False) -> Iterator[EventGraph]:
        """Graphs for many documents: lazy, batched and in order.

        A graph keeps its id, tokens, sentences and meta, and a string gets its position (from 1) as its id. With
        `given_triggers`, the typed triggers of each input graph are kept and only their arguments are found.
        """
        if isinstance(documents, str | EventGraph):
            raise TypeError("pipe() takes many documents; call the parser itself for one")
        return (graph for pool in self._pools(documents, given_triggers) for graph in self._parse(pool))

    def _pools(self, documents: Iterable[str | EventGraph], given_triggers: bool) -> Iterator[list[_Document]]:
        pool: list[_Document] = []
        size = 0
        try:
            for number, document in enumerate(documents, 1):
                pool.append(self._prepare(document, number, given_triggers))
                size += max(8, len(pool[-1].text) // 16, sum([window.size for window in pool[-1].windows]))
                if size >= self._pool_subwords:
                    yield pool
                    pool, size = [], 0
        except Exception:  # A bad document must not cost the good ones that were read before it.
            yield pool
            raise
        yield pool

    def _prepare(self, document: str | EventGraph, number: int, given_triggers: bool) -> _Document:
        if isinstance(document, str):
            prepared = _Document(str(number), document, None, self.model.windows(document, None, None))
        elif isinstance(document, EventGraph):
            text = document.text
            prepared = _Document(document.id, text, document, self.model.windows(text, document.tokens, document.sentences))
        else:
            raise TypeError(f"document {number} must be a str or an EventGraph, not {type(document).__name__}")
        if given_triggers:
            prepared.given = self._place_triggers(prepared)
        prepared.triggers = [[] for _ in prepared.windows]
        return prepared

    def _place_triggers(self, document: _Document) -> list[list[tuple[GivenTrigger, Event]]]:
        if document.source is None:
            raise TypeError("given_triggers needs EventGraphs with events, not strings")
        given: list[list[tuple[GivenTrigger, Event]]] = [[] for _ in document.windows]
        for event in {(event.type, event.trigger.extent): event for event in document.source.events}.values():
            place = locate(document.windows, event.trigger.start, event.trigger.end)
            if event.type not in self.ontology.span_roles:
                raise DataError(f"document {document.id!r}: the model has no event type {event.type!r}")
            if place is None:
                raise DataError(f"document {document.id!r}: trigger {event.trigger.text!r} is on no word")
            given[place[0]].append(((*place[1:], self.ontology.types.index(event.type)), event))
        return given

    def _parse(self, pool: Sequence[_Document]) -> Iterator[EventGraph]:
        work = [(document, index) for document in pool for index in range(len(document.windows))]
        for batch in batches_by_size([document.windows[index] for document, index in work], self.batch_subwords):
            self._fill([work[position] for position in batch])
        for document in pool:
            events = assemble([trigger for triggers in document.triggers for trigger in triggers])
            if document.source is None:
                yield EventGraph(document.text, events, id=document.id)
            else:
                yield document.source.replace(events=events)

    def _fill(self, work: Sequence[tuple[_Document, int]]) -> None:
        """Finds the triggers of a batch of windows, in halves if the device's memory does not hold it."""
        windows = [document.windows[index] for document, index in work]
        given = [document.given[index] for document, index in work if document.given is not None]
        try:
            batch = Batch.of(windows, self.model.subwords, self.device)
            places = [[place for place, _ in each] for each in given] or None
            prediction = predict(self.model.network, batch, self.thresholds, places)
        except torch.OutOfMemoryError:
            if len(work) == 1:
                raise ModelError(f"{self.device} has no room for even one sentence; free it or use the CPU") from None
            prediction = None  # The retry waits until the error, which holds the failed batch's tensors, is gone.
        if prediction is None:
            self.batch_subwords = min(self.batch_subwords, max(1, sum(window.size for window in windows) // 2))
            log.warning("Out of memory; batches are now %d subwords", self.batch_subwords)
            self._fill(work[: len(work) // 2])
            self._fill(work[len(work) // 2 :])
            return
        found = read_triggers(prediction, windows, [document.text for document, _ in work], self.ontology)
        for (document, index), triggers in zip(work, found, strict=True):
            document.triggers[index] = triggers
        for triggers, each in zip(found, given, strict=False):
            for trigger, (_, event) in zip(triggers, each, strict=True):
                trigger.span = event.trigger
