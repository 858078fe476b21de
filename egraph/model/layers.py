"""Layers that several parts of the network share."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

# Low enough to vanish in a softmax, yet finite, so that a wholly masked row gives no NaN.
MASKED = -1e4
_EXACT_DISTANCES = 8
DISTANCES = 2 * (_EXACT_DISTANCES + 8) + 1
_QUICK_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
_choosing_attention = threading.RLock()


def distance_bucket(distance: Tensor) -> Tensor:
    """Signed distances as indices below `DISTANCES`: exact when near, logarithmic when far."""
    size = distance.abs()
    far = _EXACT_DISTANCES + (2 * torch.log2(size.clamp(min=_EXACT_DISTANCES) / _EXACT_DISTANCES)).ceil().clamp(max=8)
    return torch.minimum(size, far.long()) * distance.sign() + DISTANCES // 2


def take(rows: Tensor, positions: Tensor) -> Tensor:
    """[batch, n, width] at [batch, k] -> [batch, k, width]."""
    batch, count, width = rows.shape
    flat = positions + torch.arange(batch, device=rows.device)[:, None] * count
    return rows.reshape(-1, width).index_select(0, flat.flatten()).view(*positions.shape, width)


def padding_bias(mask: Tensor) -> Tensor:
    """[batch, length] -> [batch, 1, 1, length], to add to attention scores. Rows are aligned as GPU kernels need."""
    dtype = torch.bfloat16 if torch.is_autocast_enabled(mask.device.type) else torch.float32
    length = mask.shape[1]
    return F.pad((~mask).to(dtype) * MASKED, (0, -length % 16))[:, None, None, :length]


@contextmanager
def quick_attention(like: Tensor) -> Iterator[None]:
    """On a GPU, rules out cuDNN's attention, which plans anew for each shape. The choice is global, hence the lock."""
    if not like.is_cuda:
        yield
        return
    with _choosing_attention, sdpa_kernel(_QUICK_KERNELS):
        yield


class Dropout(nn.Dropout):
    """On a CPU, draws eight decisions from each random number: torch's own dropout is a fifth of a training step."""

    def forward(self, input: Tensor) -> Tensor:
        if not self.training or not self.p:
            return input
        if not input.is_cpu:
            return F.dropout(input, self.p)
        dropped = min(255, round(256 * self.p))
        draws = torch.empty((input.numel() + 7) // 8, dtype=torch.int64).random_(-(2**63), None)
        kept = draws.view(torch.int8)[: input.numel()].view(input.shape) >= dropped - 128
        return input * kept.view(torch.int8).to(input.dtype).mul_(256 / (256 - dropped))


class TransformerLayer(nn.Module):
    """Self-attention and a feed-forward block, normalised after each (as BERT is) or before."""

    def __init__(
        self,
        width: int,
        heads: int,
        feedforward: int,
        dropout: float,
        attention_dropout: float,
        *,
        norm_first: bool,
        epsilon: float = 1e-5,
    ) -> None:
        super().__init__()
        self.heads, self.norm_first = heads, norm_first
        self.attention_dropout = Dropout(attention_dropout)
        self.query_key_value = nn.Linear(width, 3 * width)
        self.attention_output = nn.Linear(width, width)
        self.attention_norm = nn.LayerNorm(width, epsilon)
        self.expand = nn.Linear(width, feedforward)
        self.contract = nn.Linear(feedforward, width)
        self.feedforward_norm = nn.LayerNorm(width, epsilon)
        self.dropout = Dropout(dropout)

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        """[batch, length, width], with the `padding_bias` of its mask."""
        if self.norm_first:
            states = states + self._attend(self.attention_norm(states), padding)
            return states + self._feed_forward(self.feedforward_norm(states))
        states = self.attention_norm(states + self._attend(states, padding))
        return self.feedforward_norm(states + self._feed_forward(states))

    def _attend(self, states: Tensor, padding: Tensor) -> Tensor:
        # [3, batch, heads, length, head width]
        projected = self.query_key_value(states).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        if states.is_cpu and torch.is_autocast_enabled("cpu"):
            # On sentences, these plain products take half the time of the CPU's fused kernel, and a softmax down
            # the columns vectorises where one along short rows does not.
            query, key, value = projected.to(torch.bfloat16, memory_format=torch.contiguous_format, copy=True).unbind()
            weights = torch.add(padding.mT, key @ query.mT, alpha=query.shape[-1] ** -0.5).softmax(-2)
            mixed = self.attention_dropout(weights).mT @ value
        else:
            dropout = self.attention_dropout.p if self.training else 0.0
            query, key, value = projected.unbind()
            with quick_attention(query):  # here too, for a layer that is recomputed in the backward pass
                mixed = F.scaled_dot_product_attention(query, key, value, padding, dropout)
        return self.dropout(self.attention_output(mixed.transpose(1, 2).flatten(2)))

    def _feed_forward(self, states: Tensor) -> Tensor:
        return self.dropout(self.contract(F.gelu(self.expand(states))))


class BidirectionalLSTM(nn.Module):
    """Two padded LSTMs. Reversing each row within its length keeps padding out, and is faster than packing."""

    def __init__(self, input_width: int, width: int) -> None:
        super().__init__()
        self.rightwards = nn.LSTM(input_width, width, batch_first=True)
        self.leftwards = nn.LSTM(input_width, width, batch_first=True)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """[batch, length, input width] -> [batch, length, 2 * width]."""
        length = mask.shape[1]
        mirrored = (mask.sum(1, keepdim=True) - 1 - torch.arange(length, device=mask.device)) % length
        leftwards = take(self.leftwards(take(states, mirrored))[0], mirrored)
        return torch.cat([self.rightwards(states)[0], leftwards], -1)
