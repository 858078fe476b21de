"""The boxes of Figure 3, put together. Training and prediction each call them in their own order."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn

from egraph.model.architecture import Architecture
from egraph.model.backbones import Backbone
from egraph.model.batch import Batch
from egraph.model.confidence import UNFITTED_THRESHOLD, Confidence
from egraph.model.decoder import Decoder, QueryGenerator
from egraph.model.edges import EdgeClassifier, EventReader, SiblingClassifier
from egraph.model.encoder import Encoder
from egraph.model.layers import quick_attention
from egraph.model.nodes import AnchorClassifier, NodeBuilder, NodeClassifier, Nodes
from egraph.ontology import Ontology

_BIAFFINE = ("bilinear", "of_source", "of_target", "bias")
# Parameters with a row for each label, which follow their labels into another ontology.
TYPE_PARAMETERS = (*(f"top_edges.label.{name}" for name in _BIAFFINE), "event_reader.type_embedding.weight")
ROLE_PARAMETERS = (*(f"role_edges.label.{name}" for name in _BIAFFINE), "siblings.role.weight")


class Network(nn.Module):
    allowed: Tensor  # [types, 2, roles]: may a span (0) or an event (1) fill the role?
    repeats: Tensor  # [types]
    thresholds: Tensor  # the fields of `Thresholds`

    def __init__(self, backbone: Backbone, architecture: Architecture, ontology: Ontology) -> None:
        super().__init__()
        self.architecture, self.ontology = architecture, ontology
        self.uses_bfloat16 = False
        self.precision = "float32"  # of the weights
        types, roles = ontology.types, ontology.roles
        self.encoder = Encoder(backbone, architecture)
        self.query_generator = QueryGenerator(architecture)
        self.decoder = Decoder(architecture)
        self.node_classifier = NodeClassifier(architecture)
        self.anchor_classifier = AnchorClassifier(architecture)
        self.node_builder = NodeBuilder(architecture)
        self.top = nn.Parameter(torch.randn(architecture.width))
        self.top_edges = EdgeClassifier(architecture, len(types))
        self.event_reader = EventReader(architecture, len(types))
        self.role_edges = EdgeClassifier(architecture, len(roles))
        self.siblings = SiblingClassifier(architecture, len(roles)) if ontology.repeating_types else None
        self.event_confidence = Confidence()
        self.argument_confidence = Confidence()
        threshold = 0.5 if architecture.decoding == "paper" else UNFITTED_THRESHOLD
        self.register_buffer("thresholds", torch.full((3,), threshold))

        tables = ontology.span_roles, ontology.event_roles
        allowed = [[[role in table.get(name, ()) for role in roles] for table in tables] for name in types]
        self.register_buffer("allowed", torch.tensor(allowed, dtype=torch.bool), persistent=False)
        self.register_buffer("repeats", torch.tensor([name in ontology.repeating_types for name in types]), False)

    @property
    def device(self) -> torch.device:
        return self.top.device

    def read(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """Words [windows, words, width], decoded queries [windows, queries, width] and the queries' mask."""
        mask = batch.word_mask.repeat_interleave(self.architecture.queries, 1)
        with self._autocast():
            subwords = self.encoder.read_subwords(batch)
        with self.small_autocast():
            words = self.encoder(subwords, batch)
        with self._autocast():
            queries = self.decoder(self.query_generator(words), mask)
        return words, queries.float(), mask

    def classify_triggers(self, triggers: Nodes) -> tuple[Tensor, Tensor]:
        """Presence [windows, triggers] and types [windows, triggers, types] of the top node's edges."""
        return self.top_edges(self.top.expand(len(triggers.states), -1), triggers.states)

    def possible_arguments(self, triggers: Nodes, spans: Nodes) -> Nodes:
        return spans + triggers if self.ontology.event_roles else spans

    def allowed_roles(self, nodes: Nodes, spans: int, window: Tensor, type: Tensor) -> Tensor:
        """[events, nodes, roles], where the first `spans` nodes are spans and the rest are triggers."""
        positions = torch.arange(nodes.real.shape[1], device=self.device)
        return self.allowed[type][:, (positions >= spans).long()] & nodes.real[window, :, None]

    def small_autocast(self) -> torch.autocast:
        """For the small layers. Only a CPU gains from bfloat16 there; a GPU would spend longer on the conversions."""
        return torch.autocast("cpu", enabled=self.uses_bfloat16 and self.device.type == "cpu")

    @contextmanager
    def _autocast(self) -> Iterator[None]:
        with torch.autocast(self.device.type, torch.bfloat16, self.uses_bfloat16, False), quick_attention(self.top):
            yield
