"""Devices and number formats."""

from functools import cache

import torch
from torch import Tensor, nn

from egraph.errors import ModelError
from egraph.model.backbones import Bert
from egraph.model.network import Network

PRECISIONS = ("auto", "float32", "bfloat16", "int8")


def choose_device(name: str | torch.device) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise ModelError(f"cannot use device {str(name)!r} ({str(error).splitlines()[0]}); try 'cpu'") from None


def has_bfloat16(device: torch.device) -> bool:
    """Whether there are instructions for it; emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and _processor_has("avx512_bf16", "amx_bf16")


def has_int8(device: torch.device) -> bool:
    return device.type == "cpu" and _processor_has("avx512_vnni")  # torch's fast integer product needs exactly this


def _processor_has(*features: str) -> bool:
    capabilities = torch.cpu.get_capabilities()
    return torch.backends.mkldnn.is_available() and any(capabilities.get(feature) for feature in features)


def choose_precision(name: str, device: torch.device, int8_is_accurate: bool) -> str:
    if name not in PRECISIONS:
        raise ModelError(f"unknown precision {name!r}; choose one of {', '.join(PRECISIONS)}")
    if name == "int8" and device.type != "cpu":
        raise ModelError("int8 runs on a CPU only; choose bfloat16, or device 'cpu'")
    if name != "auto":
        return name
    if int8_is_accurate and has_int8(device):
        return "int8"
    return "bfloat16" if has_bfloat16(device) else "float32"


class Int8Linear(nn.Module):
    """Integer matrix products with a scale for each row, so that a sentence's result is its own."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach().float()
        integers, scale = quantize_rows(weight)
        self.integers, self.scale = integers.T, scale[:, 0]
        self.bias = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach().float()

    @property
    def weight(self) -> Tensor:
        """Some `transformers` layers look at their weight's type."""
        return self.scale

    def forward(self, input: Tensor) -> Tensor:
        rows = input.reshape(-1, input.shape[-1])
        # Every new number of rows compiles a kernel and keeps it, so only round numbers are used.
        integers = torch.empty(
            len(rows) + -len(rows) % (16 if len(rows) < 512 else 64), rows.shape[1], dtype=torch.int8
        )
        _, scale = quantize_rows(rows, out=integers[: len(rows)])
        product = torch._int_mm(integers, self.integers)[: len(rows)]
        output = product.view(torch.float32).copy_(product).mul_(self.scale)  # in place, to stay in the cache
        return torch.addcmul(self.bias, output, scale, out=output).view(*input.shape[:-1], len(self.scale))


def quantize_rows(rows: Tensor, levels: int = 127, out: Tensor | None = None) -> tuple[Tensor, Tensor]:
    """int8 [rows, columns] within ±`levels`, and the scales [rows, 1] that restore them."""
    rows = rows.float()
    scale = torch.maximum(rows.amax(-1, keepdim=True), rows.amin(-1, keepdim=True).neg_()).clamp_(min=1e-12) / levels
    rounded = torch.addcmul(_rounder(rows.shape[-1]), rows, scale.reciprocal())
    out = torch.empty(rows.shape, dtype=torch.int8) if out is None else out
    return out.copy_(rounded.view(torch.int32)), scale


@cache
def _rounder(width: int) -> Tensor:
    """Adding 1.5 * 2**23 to a float32 rounds it, and leaves the integer in its lowest byte: a pass fewer."""
    return torch.full((width,), 1.5 * 2**23)


def lower_precision(network: Network, precision: str) -> None:
    """Converts the network's large matrices for parsing. It cannot be trained or saved afterwards."""
    if precision == network.precision:
        return
    if network.precision != "float32":
        raise ModelError(f"this model has been converted to {network.precision}; load it again for {precision}")
    network.precision = precision
    if precision == "bfloat16":
        network.uses_bfloat16 = True
        for part in (network.encoder.backbone, network.query_generator, network.decoder):
            for module in part.modules():
                if isinstance(module, nn.Linear):
                    module.bfloat16()
    elif precision == "int8":
        # For attention and the LSTMs, so only where the attention is our own.
        network.uses_bfloat16 = isinstance(network.encoder.backbone, Bert) and has_bfloat16(torch.device("cpu"))
        for parent in list(network.modules()):
            for name, child in parent.named_children():
                if type(child) is nn.Linear and min(child.weight.shape) >= 64:
                    setattr(parent, name, Int8Linear(child))
