"""Torch tensors that the extension does not take at once. Imported when the first one arrives."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.utils.dlpack import from_dlpack, to_dlpack

from . import _core

_core.adopt_torch(torch)

TYPE_NAMES = {
    torch.float32: "f32",
    torch.float16: "f16",
    torch.bfloat16: "bf16",
    torch.float64: "f64",
    torch.int8: "i8",
    torch.uint8: "u8",
    torch.int16: "i16",
    torch.int32: "i32",
    torch.int64: "i64",
    torch.bool: "bool",
}


def checked(tensor: Tensor, label: str) -> Tensor:
    if tensor.device.type != "cpu":
        raise ValueError(f"{label} is on the device {tensor.device}, not on the CPU")
    if tensor.is_nested or tensor.layout != torch.strided:
        layout = "nested" if tensor.is_nested else tensor.layout
        raise TypeError(f"{label} must be a dense tensor, but is {layout}")
    if tensor.dtype not in TYPE_NAMES:
        raise TypeError(f"{label} has the unsupported type {tensor.dtype}")
    return tensor


def borrowed(x: Any, label: str) -> Any:
    """A checked tensor's values, for `_core.run`. Other operands pass through."""
    if not isinstance(x, Tensor):
        return x
    x = x.detach().resolve_neg()
    return _borrow(x.clone() if x._is_zerotensor() else x, label)


def _borrow(tensor: Tensor, label: str) -> _core.Borrowed:
    try:
        return _core.borrow(to_dlpack(tensor), label, writable=True)
    except (BufferError, RuntimeError) as error:
        raise TypeError(f"{label} has no memory that can be read: {error}") from error


def run(name: str, operands: Sequence[Any], factors: Sequence[Any], backend: str) -> Tensor:
    return from_dlpack(_core.run(name, operands, factors, None, backend, capsule=True))


def run_into(
    name: str, operands: Sequence[Any], factors: Sequence[Any], out: Tensor, backend: str
) -> Tensor:
    label = f"{name}: out"
    if checked(out, label).is_neg():
        raise ValueError(f"{label} is a lazily negated view")
    _core.run(name, operands, factors, _borrow(out.detach(), label), backend)
    if not out.is_inference():
        torch.autograd.graph.increment_version(out)
    return out
