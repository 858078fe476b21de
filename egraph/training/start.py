"""A new model for a corpus: its encoder, its reach and its first weights."""

import logging
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import regex
import torch

from egraph.graph import ARGUMENT, TRIGGER, EventGraph
from egraph.model import hub
from egraph.model.backbones import build_backbone, position_limit
from egraph.model.model import Model
from egraph.model.network import ROLE_PARAMETERS, TYPE_PARAMETERS, Network
from egraph.ontology import Ontology
from egraph.text.sentences import sentences_of
from egraph.text.subwords import Subwords
from egraph.training.examples import Example
from egraph.training.settings import Settings

log = logging.getLogger(__name__)

# An eighth of English text, and next to none of any other language's.
_ENGLISH = {"the", "of", "and", "with", "that", "from", "were", "this", "they", "his", "after"}
_MOST_CONTEXT = 4
_TOLERATED_OUT_OF_REACH = 0.01


def is_english(graphs: Sequence[EventGraph]) -> bool:
    sample = " ".join(graph.text[:2000] for graph in graphs[:: 1 + len(graphs) // 2000]).lower()
    letters = regex.findall(r"\p{L}", sample)
    if len(regex.findall(r"\p{Latin}", sample)) < 0.8 * len(letters):
        return False
    words = regex.findall(r"\p{L}+", sample)
    return len(words) < 100 or sum(word in _ENGLISH for word in words) >= 0.04 * len(words)


def needed_context(graphs: Sequence[EventGraph]) -> int:
    """How many sentences on either side bring nearly all arguments within their trigger's reach."""
    distances: Counter[int] = Counter()
    for graph in graphs:
        starts = [start for start, _ in sentences_of(graph.text, graph.sentences)]
        for event in graph.events:
            home = bisect_right(starts, event.trigger.start)
            distances.update(
                max(abs(bisect_right(starts, offset) - home) for offset in (argument.start, argument.end - 1))
                for argument in event.arguments
            )
    for context in range(_MOST_CONTEXT):
        beyond = sum(count for distance, count in distances.items() if distance > context)
        if beyond <= _TOLERATED_OUT_OF_REACH * distances.total():
            return context
    return _MOST_CONTEXT


def new_model(settings: Settings, ontology: Ontology, earlier: Model | None) -> Model:
    """A model on the pretrained encoder or, given an `earlier` model, with all of its weights that still apply."""
    if earlier is None:
        config, weights, tokenizer = hub.load_encoder(settings.encoder)
        subwords = Subwords(tokenizer)
    else:
        config, subwords = earlier.network.encoder.backbone.config, earlier.subwords
    architecture = replace(settings.architecture, window=min(settings.window, position_limit(config)))
    torch.manual_seed(settings.seed)
    backbone = build_backbone(config, architecture)
    if earlier is None:
        backbone.load_state_dict(backbone.renamed(weights))
    return Model(Network(backbone, architecture, ontology), subwords)


@torch.no_grad()
def set_priors(network: Network, examples: Sequence[Example]) -> None:
    """Biases start at the labels' frequencies, so that the first steps are not spent on learning them."""
    kinds = torch.ones(3)
    kinds[0] += sum(len(example.window.words) for example in examples) * network.architecture.queries
    kinds[TRIGGER] += sum(len(example.triggers) for example in examples)
    kinds[ARGUMENT] += sum(len(example.spans) for example in examples)
    network.node_classifier.output.bias.copy_((kinds / kinds.sum()).log())
    types = torch.tensor([type for example in examples for _, type in example.events], dtype=torch.long)
    counts = types.bincount(minlength=len(network.ontology.types))
    network.top_edges.label.bias.copy_(((counts + 1) / (len(types) + 2)).logit())
    # A role competes only with the other roles of its types.
    roles = torch.tensor([edge.role for example in examples for edge in example.edges], dtype=torch.long)
    chances = counts.float() @ network.allowed.any(1).float() * len(roles) / max(1, len(types))
    shares = (roles.bincount(minlength=len(chances)) + 1) / (chances + 2)
    network.role_edges.label.bias.copy_(shares.clamp(max=0.9).logit())
    for edges in (network.top_edges, network.role_edges):
        edges.presence.bias.fill_(-1.5)


@torch.no_grad()
def inherit(network: Network, earlier: Network) -> None:
    """Copies every weight of the same shape. A label keeps its weights if both ontologies have its name."""
    theirs = dict(earlier.named_parameters())
    for name, parameter in network.named_parameters():
        if name not in theirs:
            continue
        if name not in (*TYPE_PARAMETERS, *ROLE_PARAMETERS):
            if parameter.shape == theirs[name].shape:
                parameter.copy_(theirs[name])
        elif parameter.shape[1:] == theirs[name].shape[1:]:
            new, old = (
                each.ontology.types if name in TYPE_PARAMETERS else each.ontology.roles for each in (network, earlier)
            )
            for row, label in enumerate(new):
                if label in old:
                    parameter[row] = theirs[name][old.index(label)]


def unknown_share(model: Model, examples: Sequence[Example]) -> float:
    """The share of words that the tokenizer has no subword for."""
    tokenizer = model.subwords.tokenizer
    unknown = {tokenizer.token_to_id(token) for token in ("[UNK]", "<unk>")}
    words = [word for example in islice(examples, 2000) for word in example.window.subwords]
    return sum(not unknown.isdisjoint(word) for word in words) / max(1, len(words))
