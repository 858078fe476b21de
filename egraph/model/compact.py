"""Small weight files: what training changed in the encoder at four bits, and our own matrices at eight."""

from collections.abc import Mapping

import torch
from torch import Tensor

from egraph.model.precision import quantize_rows

_BACKBONE = "encoder.backbone."
_GROUP = 64  # weights that share a scale


def shrink(weights: Mapping[str, Tensor], original: Mapping[str, Tensor]) -> dict[str, Tensor]:
    small = {}
    for name, weight in weights.items():
        base = original.get(name.removeprefix(_BACKBONE))
        if base is not None and torch.equal(weight, base):
            continue
        if weight.dim() < 2 or weight.shape[-1] % _GROUP or not weight.numel():
            small[name] = weight
            continue
        if base is None:
            small[name], scale = quantize_rows(weight.view(-1, _GROUP))
        else:
            integers, scale = quantize_rows((weight - base).view(-1, _GROUP), levels=7)
            nibbles = (integers + 8).to(torch.uint8)
            small[name] = nibbles[:, ::2] * 16 + nibbles[:, 1::2]
        small[name] = small[name].view(*weight.shape[:-1], -1)
        small[f"{name}.scale"] = scale.bfloat16()
    return small


def restore(small: Mapping[str, Tensor], original: Mapping[str, Tensor]) -> dict[str, Tensor]:
    weights = {_BACKBONE + name: weight for name, weight in original.items()}
    for name, stored in small.items():
        if name.endswith(".scale"):
            continue
        if stored.is_floating_point():
            weights[name] = stored
            continue
        scale = small[f"{name}.scale"].float()
        if stored.dtype == torch.int8:
            weights[name] = (stored.view(-1, _GROUP) * scale).view(stored.shape)
        else:
            integers = torch.stack([stored >> 4, stored & 15], -1).view(-1, _GROUP).float() - 8
            weights[name] = weights[name] + (integers * scale).view(weights[name].shape)
    return weights
