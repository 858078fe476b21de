"""Windows as padded tensors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
import torch
from torch import Tensor

from egraph.text.subwords import Subwords
from egraph.text.windows import Window


class Tensors:
    """A dataclass whose fields are all tensors."""

    def tensors(self) -> list[Tensor]:
        return list(vars(self).values())

    def to(self, device: torch.device) -> Self:
        return type(self)(*(tensor.to(device, non_blocking=device.type == "cuda") for tensor in self.tensors()))


@dataclass
class Batch(Tensors):
    ids: Tensor  # [windows, subwords]
    mask: Tensor  # [windows, subwords], false at padding
    owner: Tensor  # [windows, subwords], the word that a subword belongs to, or -1
    word_mask: Tensor  # [windows, words]
    shapes: Tensor  # [windows, words]
    joined: Tensor  # [windows, words], true where a word continues a token
    core: Tensor  # [windows, words]

    @classmethod
    def of(cls, windows: Sequence[Window], subwords: Subwords, multiple: int = 1) -> "Batch":
        """On the host, with both lengths padded to a `multiple`."""
        opening, closing = subwords.opening, subwords.closing
        words = list(chain.from_iterable(window.subwords for window in windows))
        sizes, counts, core_starts, core_stops = np.array(
            [(window.size, len(window.words), window.core.start, window.core.stop) for window in windows]
        ).T[..., None]
        word_positions = np.arange(counts.max() + -counts.max() % multiple)
        word_mask = word_positions < counts
        longest = sizes.max() + len(opening) + len(closing)
        positions = np.arange(longest + -longest % multiple) - len(opening)
        mask = positions < sizes + len(closing)
        content = (positions >= 0) & (positions < sizes)

        ids = np.zeros(mask.shape, np.int64)
        ids[content] = np.fromiter(chain.from_iterable(words), np.int64)
        ids[mask & ~content] = (opening + closing) * len(windows)
        owner = np.full(mask.shape, -1)
        owner[content] = word_mask.nonzero()[1].repeat(np.fromiter(map(len, words), np.int64))
        shapes = np.zeros(word_mask.shape, np.int64)
        shapes[word_mask] = np.fromiter(chain.from_iterable(window.shapes for window in windows), np.int64)
        joined = np.zeros_like(word_mask)
        for row, window in enumerate(windows):
            if window.joined:
                joined[row, window.joined] = True
        core = (word_positions >= core_starts) & (word_positions < core_stops)
        return cls(*map(torch.from_numpy, (ids, mask, owner, word_mask, shapes, joined, core)))


def batches_by_size(windows: Sequence[Window], budget: int) -> Iterator[list[int]]:
    """Positions of windows of like size, at most `budget` padded subwords a batch."""
    batch: list[int] = []
    real = 0
    for position in sorted(range(len(windows)), key=lambda each: (windows[each].size, len(windows[each].words))):
        size = windows[position].size + 2
        # Past an eighth of the budget, padding costs more than starting another batch does.
        if batch and (size * (len(batch) + 1) > budget or size * len(batch) - real > budget // 8):
            yield batch
            batch, real = [], 0
        batch.append(position)
        real += size
    if batch:
        yield batch
