"""Calls that must go through PyTorch's dispatcher, to the operators that `torch.py` registers."""

from __future__ import annotations

import importlib
import threading
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

from . import _core
from ._torch_operands import TYPE_NAMES, run

_TYPES = {name: dtype for dtype, name in TYPE_NAMES.items()}

_thread = threading.local()


def need_dispatcher(operands: Sequence[Any]) -> bool:
    """Whether going behind PyTorch's back would lose a gradient, a trace or a tensor's meaning."""
    if getattr(_thread, "dispatching", False):
        return False  # This is the registered kernel calling back.
    if torch.jit.is_tracing() or torch._C._len_torch_dispatch_stack() > 0:
        return True
    return any(
        (x.requires_grad and torch.is_grad_enabled())
        or _is_wrapper(x)
        or forward_ad.unpack_dual(x).tangent is not None
        for x in operands
        if isinstance(x, Tensor)
    )


def _is_wrapper(tensor: Tensor) -> bool:
    return (
        type(tensor).__torch_dispatch__ is not Tensor.__torch_dispatch__
        or torch._C._functorch.is_functorch_wrapped_tensor(tensor)
        or torch._is_functional_tensor(tensor)
    )


def dispatch(name: str, operands: Sequence[Any], factors: Sequence[Any], backend: str) -> Tensor:
    """Calls the registered operator, which takes only tensors."""
    importlib.import_module("tilecast.torch")
    dtype, _ = _core.infer(name, [_placeholder(x) for x in operands], factors)
    input_names, factor_names = _core.parameters(name)

    def as_tensor(x: Any, parameter: str) -> Tensor:
        if isinstance(x, Tensor):
            return x
        if parameter == "cond" and isinstance(x, bool):
            return torch.tensor(x, device="cpu")
        if isinstance(x, int | float):
            wide = float(x) if _TYPES[dtype].is_floating_point and abs(x) >= 2**63 else x
            kind = torch.float64 if isinstance(wide, float) else torch.int64
            return torch.full((), wide, dtype=kind, device="cpu").to(_TYPES[dtype])
        # A copy, since PyTorch has neither negative strides nor read-only tensors.
        return run("where", (True, x, False), (), "cpu")

    tensors = list(map(as_tensor, operands, input_names))
    options = dict(zip(factor_names, factors, strict=True))
    _thread.dispatching = True
    try:
        return getattr(torch.ops.tilecast, name)(*tensors, **options, backend=backend)
    finally:
        _thread.dispatching = False


def _placeholder(x: Any) -> Any:
    if not isinstance(x, Tensor):
        return x
    return _core.placeholder(TYPE_NAMES[x.dtype], [int(size) for size in x.shape])
