"""Windows as padded tensors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from egraph.text.subwords import Subwords
from egraph.text.windows import Window


@dataclass
class Batch:
    ids: Tensor  # [windows, subwords]
    mask: Tensor  # [windows, subwords], false at padding
    owner: Tensor  # [windows, subwords], the word that a subword belongs to, or -1
    word_mask: Tensor  # [windows, words]
    shapes: Tensor  # [windows, words]
    joined: Tensor  # [windows, words], true where a word continues a token
    core: Tensor  # [windows, words]

    @classmethod
    def of(cls, windows: Sequence[Window], subwords: Subwords, device: torch.device) -> "Batch":
        opening, closing = subwords.opening, subwords.closing
        words = list(chain.from_iterable(window.subwords for window in windows))
        sizes, counts, core_starts, core_stops = np.array(
            [(window.size, len(window.words), window.core.start, window.core.stop) for window in windows]
        ).T[..., None]
        word_positions = np.arange(counts.max())
        word_mask = word_positions < counts
        positions = np.arange(-len(opening), sizes.max() + len(closing))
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
        return cls(*(to_device(array, device) for array in (ids, mask, owner, word_mask, shapes, joined, core)))


def to_device(array: np.ndarray, device: torch.device) -> Tensor:
    return torch.from_numpy(array).to(device, non_blocking=device.type == "cuda")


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
