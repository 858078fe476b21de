"""Pretrained transformers behind one interface: embedded subwords in, the states of every layer out."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from egraph.model.architecture import Architecture
from egraph.model.layers import Dropout, TransformerLayer, padding_bias

_OFFSET_POSITIONS = ("roberta", "xlm-roberta", "camembert")
_LAYER_NAMES = {
    "attention_output": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "feedforward_norm": "output.LayerNorm",
}


class Backbone(nn.Module):
    """`forward(embedded [batch, subwords, width], mask)` yields `depth + 1` tensors of that shape."""

    def __init__(self, config: Mapping[str, Any], width: int, depth: int) -> None:
        super().__init__()
        self.config, self.width, self.depth = dict(config), width, depth

    @property
    def embedding(self) -> nn.Module:
        raise NotImplementedError

    def renamed(self, weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """The weights of a `transformers.AutoModel`, under this module's names."""
        raise NotImplementedError

    def recompute_activations(self) -> None:
        raise NotImplementedError

    def depth_of(self, parameter: str) -> int:
        """0 for the embeddings, up to `depth` for the last layer."""
        if layer := re.search(r"\b(\d+)\.", parameter):
            return min(self.depth, int(layer[1]) + 1)
        return 0 if "embed" in parameter else self.depth


class Bert(Backbone):
    """BERT, RoBERTa and XLM-R on the decoder's layer: one projection for attention, and no `transformers` to import."""

    def __init__(self, config: Mapping[str, Any], architecture: Architecture) -> None:
        width, epsilon = config["hidden_size"], config["layer_norm_eps"]
        super().__init__(config, width, config["num_hidden_layers"])
        self.word_embedding = nn.Embedding.from_pretrained(torch.empty(config["vocab_size"], width))
        self.position_embedding = nn.Parameter(torch.empty(position_limit(config), width))
        self.embedding_norm = nn.LayerNorm(width, epsilon)
        self.dropout = Dropout(architecture.encoder_dropout)
        shape = width, config["num_attention_heads"], config["intermediate_size"]
        dropouts = architecture.encoder_dropout, architecture.attention_dropout
        self.layers = nn.ModuleList(
            TransformerLayer(*shape, *dropouts, norm_first=False, epsilon=epsilon) for _ in range(self.depth)
        )
        self.recomputes = False

    @property
    def embedding(self) -> nn.Module:
        return self.word_embedding

    def forward(self, embedded: Tensor, mask: Tensor) -> Iterator[Tensor]:
        states = self.dropout(self.embedding_norm(embedded + self.position_embedding[: mask.shape[1]]))
        yield states
        padding = padding_bias(mask)
        for layer in self.layers:
            if self.recomputes and self.training:
                states = checkpoint(layer, states, padding, use_reentrant=False)
            else:
                states = layer(states, padding)
            yield states

    def recompute_activations(self) -> None:
        self.recomputes = True

    def renamed(self, weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
        positions = weights["embeddings.position_embeddings.weight"][-position_limit(self.config) :]
        renamed = {
            "word_embedding.weight": weights["embeddings.word_embeddings.weight"],
            # There is only ever one segment, so its vector is folded into the positions.
            "position_embedding": positions + weights["embeddings.token_type_embeddings.weight"][0],
        }
        for kind in ("weight", "bias"):
            renamed[f"embedding_norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
            for number in range(self.depth):
                ours, theirs = f"layers.{number}", f"encoder.layer.{number}"
                parts = [weights[f"{theirs}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
                renamed[f"{ours}.query_key_value.{kind}"] = torch.cat(parts)
                for name, their_name in _LAYER_NAMES.items():
                    renamed[f"{ours}.{name}.{kind}"] = weights[f"{theirs}.{their_name}.{kind}"]
        return renamed


class AnyEncoder(Backbone):
    """Every other architecture, run by `transformers`."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        from transformers import AutoConfig, AutoModel

        # A stored configuration may not name code or kernels to fetch.
        plain = {key: value for key, value in config.items() if not re.search(r"^_|auto_map|implementation", key)}
        built = AutoConfig.for_model(**plain)
        super().__init__(config, built.hidden_size, built.num_hidden_layers)
        model = AutoModel.from_config(built, trust_remote_code=False, dtype=torch.float32)
        self.prefix = "encoder." if getattr(built, "is_encoder_decoder", False) else ""
        self.model = model.get_encoder() if self.prefix else model
        self.embedding.requires_grad_(False)

    @property
    def embedding(self) -> nn.Module:
        return self.model.get_input_embeddings()

    def forward(self, embedded: Tensor, mask: Tensor) -> Iterator[Tensor]:
        output = self.model(inputs_embeds=embedded, attention_mask=mask.long(), output_hidden_states=True)
        yield from output.hidden_states[: self.depth]
        yield output.last_hidden_state

    def recompute_activations(self) -> None:
        # transformers renamed the method during version 5.
        enable = getattr(self.model, "activation_checkpointing_enable", self.model.gradient_checkpointing_enable)
        enable()

    def renamed(self, weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
        return {f"model.{name}": weights[self.prefix + name] for name in self.model.state_dict()}


def build_backbone(config: Mapping[str, Any], architecture: Architecture) -> Backbone:
    """A backbone of the right shape, whose weights are still to be loaded."""
    is_bert = (
        config["model_type"] in ("bert", *_OFFSET_POSITIONS)
        and config["hidden_act"] == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
    )
    return Bert(config, architecture) if is_bert else AnyEncoder(config)


def position_limit(config: Mapping[str, Any]) -> int:
    """The longest input. RoBERTa's positions start after its padding id."""
    unused = config["pad_token_id"] + 1 if config["model_type"] in _OFFSET_POSITIONS else 0
    return config.get("max_position_embeddings", 512) - unused
