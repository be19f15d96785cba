"""Torch tensors that the extension does not take at once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils.dlpack import from_dlpack, to_dlpack

from . import _core, _foreign_functions
from ._callees import parsed

_core.adopt_torch(torch)

TYPE_NAMES = {getattr(torch, name): ours for name, ours in _foreign_functions.TYPE_NAMES.items()}
TYPES = {name: dtype for dtype, name in TYPE_NAMES.items()}


def checked(tensor: Tensor, label: str) -> Tensor:
    if tensor.device.type != "cpu":
        raise ValueError(f"{label} is on the device {tensor.device}, not on the CPU")
    if tensor.is_nested or tensor.layout != torch.strided:
        layout = "nested" if tensor.is_nested else tensor.layout
        raise TypeError(f"{label} must be a dense tensor, but is {layout}")
    if tensor.dtype not in TYPE_NAMES:
        raise TypeError(f"{label} has the unsupported type {tensor.dtype}")
    return tensor


def check_writable(out: Tensor, label: str) -> None:
    if checked(out, label).is_neg():
        raise ValueError(f"{label} is a lazily negated view")
    if out.is_inference() and not torch.is_inference_mode_enabled():
        raise ValueError(f"{label} is an inference tensor, which only inference mode may change")


def mark_written(tensors: Sequence[Tensor]) -> None:
    for tensor in tensors:
        if not tensor.is_inference():
            torch.autograd.graph.increment_version(tensor)


def borrowed(x: Any, label: str) -> Any:
    """A checked tensor's values, for `_core.run`. Other operands pass through."""
    if not isinstance(x, Tensor):
        return x
    x = x.detach().resolve_neg()
    return borrowed_memory(x.clone() if x._is_zerotensor() else x, label)


def borrowed_memory(tensor: Tensor, label: str) -> _core.Borrowed:
    try:
        return _core.borrow(to_dlpack(tensor.detach()), label, writable=True)
    except (BufferError, RuntimeError) as error:
        raise TypeError(f"{label} has no memory that can be read: {error}") from error


def copied(x: Any) -> Any:
    """Another library's array as a tensor, which can be neither reversed nor read-only."""
    if not isinstance(x, np.ndarray | _core.Borrowed):
        return x
    return run(parsed("x"), [x], [None], "cpu", "C")[0]


def run(
    callee: _core.Callee, operands: Sequence[Any], outs: Sequence[Any], backend: str, order: str
) -> list[Tensor]:
    """Goes behind PyTorch's back. Each of `outs` is None, or a tensor new to autograd."""
    results = _core.run(callee, tuple(operands), tuple(outs), backend, order, True)
    if results is None:
        labels = [f"{callee.name}: {parameter}" for parameter in callee.parameters]
        inputs = tuple(
            borrowed(checked(x, label), label) if isinstance(x, Tensor) else x
            for x, label in zip(operands, labels, strict=True)
        )
        targets = tuple(borrowed(out, f"{callee.name}: out") for out in outs)
        results = _core.run(callee, inputs, targets, backend, order, True)
    if results is None:
        raise TypeError(f"{callee.name}: an argument cannot be used")
    return [
        from_dlpack(new) if out is None else out for out, new in zip(outs, results, strict=True)
    ]
