"""The settings that a trained model keeps. docs/training.md explains each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Architecture:
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    window: int = 256
    context: int = -1
    decoding: str = "spans"

    width: int = 256
    word_lstm: int = 128
    queries: int = 2
    decoder_layers: int = 1
    decoder_heads: int = 4
    decoder_feedforward: int = 512
    anchor_width: int = 128
    edge_width: int = 256
    full_biaffine: bool = False
    event_lstm: int = 128

    word_dropout: float = 0.1
    layer_dropout: float = 0.0
    encoder_dropout: float = 0.1
    attention_dropout: float = 0.0
    decoder_dropout: float = 0.15
    node_dropout: float = 0.25
    anchor_dropout: float = 0.25
    edge_dropout: float = 0.25
