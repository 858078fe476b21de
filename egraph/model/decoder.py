"""Figure 3, boxes 2 and 3: the query generator and the decoder."""

from torch import Tensor, nn

from egraph.model.architecture import Architecture
from egraph.model.layers import TransformerLayer, padding_bias


class QueryGenerator(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.projection = nn.Linear(architecture.width, architecture.queries * architecture.width)

    def forward(self, words: Tensor) -> Tensor:
        """[windows, words, width] -> [windows, queries, width]; query `q` belongs to word `q // n`."""
        return self.projection(words).float().reshape(len(words), -1, words.shape[-1])


class Decoder(nn.Module):
    """Transformer layers with no positions."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        shape = architecture.width, architecture.decoder_heads, architecture.decoder_feedforward
        dropouts = architecture.decoder_dropout, architecture.attention_dropout
        self.layers = nn.ModuleList(
            TransformerLayer(*shape, *dropouts, norm_first=True) for _ in range(architecture.decoder_layers)
        )
        self.norm = nn.LayerNorm(architecture.width)

    def forward(self, queries: Tensor, mask: Tensor) -> Tensor:
        padding = padding_bias(mask)
        for layer in self.layers:
            queries = layer(queries, padding)
        return self.norm(queries)
