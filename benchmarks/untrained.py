"""Models of the presets' real sizes, built with no network, and held to the work that a trained one does."""

import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModel

from egraph.graph import ARGUMENT, TRIGGER
from egraph.model.backbones import build_backbone
from egraph.model.model import Model
from egraph.model.network import Network
from egraph.model.nodes import NO_NODE
from egraph.text.subwords import Subwords

SUBWORDS_A_WORD = 1.7
NODES_A_SENTENCE = 5

_XLM_R = {"model_type": "xlm-roberta", "vocab_size": 250002, "max_position_embeddings": 514, "type_vocab_size": 1}
_SHAPE = ("hidden_size", "num_hidden_layers", "num_attention_heads", "intermediate_size")
ENCODERS = {
    "fast": {"model_type": "bert", **dict(zip(_SHAPE, (384, 6, 12, 1536), strict=True))},  # all-MiniLM-L6-v2
    "base": _XLM_R | dict(zip(_SHAPE, (768, 12, 12, 3072), strict=True)),
    "paper": _XLM_R | dict(zip(_SHAPE, (1024, 24, 16, 4096), strict=True)),
}


def realistic_tokenizer(texts):
    """A BPE whose vocabulary is just large enough for `SUBWORDS_A_WORD`."""
    words = sum(len(text.split()) for text in texts)
    low, high = 100, 8000
    while high - low > 20:
        size = (low + high) // 2
        tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        special = ["<s>", "<pad>", "</s>", "<unk>"]
        tokenizer.train_from_iterator(
            texts, trainers.BpeTrainer(vocab_size=size, special_tokens=special, show_progress=False)
        )
        subwords = sum(map(len, tokenizer.encode_batch(texts)))
        low, high = (size, high) if subwords > SUBWORDS_A_WORD * words else (low, size)
    tokenizer.post_processor = processors.BertProcessing(("</s>", 2), ("<s>", 0))
    return tokenizer


def random_encoder(preset, device):
    with device:
        return AutoModel.from_config(AutoConfig.for_model(**ENCODERS[preset]))


def model_on(encoder, tokenizer, settings, ontology):
    with encoder.device:
        backbone = build_backbone(encoder.config.to_dict(), settings.architecture)
    backbone.load_state_dict(backbone.renamed(encoder.state_dict()))
    return Model(Network(backbone, settings.architecture, ontology).to(encoder.device), Subwords(tokenizer))


@torch.no_grad()
def hold_nodes(network, words_a_sentence):
    """Every classifier still runs, but the answers are fixed: a node every few words, a third of them triggers."""
    stride = round(words_a_sentence * network.architecture.queries / NODES_A_SENTENCE)
    kinds = torch.full((network.architecture.window * network.architecture.queries,), NO_NODE)
    kinds[stride // 2 :: stride] = ARGUMENT
    kinds[stride // 2 + stride :: 3 * stride] = TRIGGER
    answers = 50 * torch.eye(3)[kinds].to(network.device)
    network.node_classifier.register_forward_hook(lambda _, __, logits: logits + answers[: logits.shape[1]])
    network.anchor_classifier.distance.bias.mul_(50)
    ontology = network.ontology
    for edges, label in (
        (network.top_edges, ontology.types.index("Attack")),
        (network.role_edges, ontology.roles.index("Place")),
    ):
        edges.presence.bias.fill_(20)
        edges.label.bias.fill_(-20)[label] = 20
