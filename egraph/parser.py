"""Text in, event graphs out."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import torch

from egraph.errors import EgraphError, ModelError
from egraph.files import StrPath
from egraph.graph import EventGraph
from egraph.model.batch import Batch, batches_by_size
from egraph.model.confidence import Thresholds
from egraph.model.decoding import read_triggers
from egraph.model.documents import Document, Numbered, Pool, no_garbage_collection, take_graphs
from egraph.model.model import Model
from egraph.model.precision import choose_device, choose_precision, lower_precision
from egraph.model.prediction import predict, read
from egraph.model.storage import load_model
from egraph.model.threads import run_side_by_side
from egraph.ontology import Ontology
from egraph.pretrained import DEFAULT_MODEL

log = logging.getLogger(__name__)

# Subwords a batch: a CPU is fastest while a batch stays in its cache, and a GPU when it is full. Characters a pool:
# documents are read that far ahead, so that sentences of like length can share a batch.
_CPU_BATCH, _CPU_POOL = 1280, 300_000
_GPU_BATCH, _GPU_POOL = 65_536, 1_500_000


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
        if network.device != self.device:  # Even a move to the same device shifts LSTM weights from under CUDA graphs.
            network.to(self.device)
        self.thresholds = Thresholds(*(network.thresholds.tolist() if threshold is None else [threshold] * 3))
        self._on_cpu = self.device.type == "cpu"
        self.batch_subwords = batch_subwords or (_CPU_BATCH if self._on_cpu else _GPU_BATCH)

    @property
    def ontology(self) -> Ontology:
        return self.model.network.ontology

    def __call__(self, document: str | EventGraph, *, given_triggers: bool = False) -> EventGraph:
        """One document's graph. See `pipe`."""
        [graph] = self.pipe([document], given_triggers=given_triggers)
        return graph

    def pipe(self, documents: Iterable[str | EventGraph], *, given_triggers: bool = False) -> Iterator[EventGraph]:
        """Graphs for many documents: lazy, batched and in order.

        A graph keeps its id, tokens, sentences and meta, and a string gets its position (from 1) as its id. With
        `given_triggers`, the typed triggers of each input graph are kept and only their arguments are found.
        """
        if isinstance(documents, str | EventGraph):
            raise TypeError("pipe() takes many documents; call the parser itself for one")
        return self._stream(enumerate(documents, 1), partial(Document.of, self.model, given_triggers))

    def _stream(self, sources: Iterator[Numbered], prepare: Callable[..., Document]) -> Iterator[EventGraph]:
        size = _CPU_POOL if self._on_cpu else _GPU_POOL
        parsed: deque[Document] = deque()
        following = Pool()
        while following.error is None:
            pool, following = following, Pool()
            pool.fill(sources, prepare, size)
            following.error, waiting = pool.error, len(parsed)
            if not pool.documents:
                break
            # While a GPU works on this pool, Python reads the next and builds the graphs of the last.
            for progress in self._parse(pool):
                following.fill(sources, prepare, progress * size)
                yield from take_graphs(parsed, leaving=(1 - progress) * waiting)
            parsed.extend(pool.documents)
            if self._on_cpu:
                yield from take_graphs(parsed)
        for _ in self._parse(following):  # what was read before an error
            pass
        yield from take_graphs(parsed + deque(following.documents))
        if following.error is not None:
            raise following.error

    def _parse(self, pool: Pool) -> Iterator[float]:
        """Finds the pool's triggers. Yields the share done so far whenever a GPU is busy."""
        work = [(document, index) for document in pool.documents for index in range(len(document.windows))]
        positions = batches_by_size([document.windows[index] for document, index in work], self.batch_subwords)
        batches = [[work[position] for position in batch] for batch in positions]
        if self._on_cpu:
            run_side_by_side(lambda batch: list(self._parse_batch(batch)), batches[::-1])
            return
        for number, batch in enumerate(batches, 1):
            for _ in self._parse_batch(batch):
                yield number / len(batches)

    def _parse_batch(self, work: Sequence[tuple[Document, int]]) -> Iterator[None]:
        """Yields once the encoder has been started. A batch that memory cannot hold is parsed in halves."""
        network = self.model.network
        windows = [document.windows[index] for document, index in work]
        given = [document.given[index] for document, index in work if document.given is not None]
        places = [[place for place, _ in each] for each in given]
        try:
            # A lone short sentence is padded to one of a few lengths, whose kernels are then already compiled.
            is_short = len(windows) == 1 and windows[0].size < network.architecture.window - 16
            batch = Batch.of(windows, self.model.subwords, 4 if is_short else 1).to(self.device)
            reading = read(network, batch)
            yield
            prediction = predict(network, batch, reading, self.thresholds, places or None)
        except torch.OutOfMemoryError:
            if len(work) == 1:
                raise ModelError(f"{self.device} has no room for even one sentence; free it or use the CPU") from None
            prediction = None  # The retry waits until the error, which holds the failed batch's tensors, is gone.
        if prediction is None:
            self.batch_subwords = min(self.batch_subwords, max(1, sum(window.size for window in windows) // 2))
            log.warning("Out of memory; batches are now %d subwords", self.batch_subwords)
            yield from self._parse_batch(work[: len(work) // 2])
            yield from self._parse_batch(work[len(work) // 2 :])
            return
        with no_garbage_collection():
            found = read_triggers(prediction, windows, [document.text for document, _ in work], self.ontology)
        for (document, index), triggers in zip(work, found, strict=True):
            document.triggers[index] = triggers
        for triggers, each in zip(found, given, strict=False):
            for trigger, (_, event) in zip(triggers, each, strict=True):
                trigger.span, trigger.attributes = event.trigger, event.attributes
