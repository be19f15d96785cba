"""Torch tensors that the extension does not take at once. Imported when the first one arrives."""

from __future__ import annotations

import importlib
import threading
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad
from torch.utils.dlpack import from_dlpack, to_dlpack

from . import _core

_core.adopt_torch(torch)

_TYPE_NAMES = {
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
_TYPES = {name: dtype for dtype, name in _TYPE_NAMES.items()}

_thread = threading.local()


def checked(tensor: Tensor, label: str) -> Tensor:
    if tensor.device.type != "cpu":
        raise ValueError(f"{label} is on the device {tensor.device}, not on the CPU")
    if tensor.is_nested or tensor.layout != torch.strided:
        layout = "nested" if tensor.is_nested else tensor.layout
        raise TypeError(f"{label} must be a dense tensor, but is {layout}")
    if tensor.dtype not in _TYPE_NAMES:
        raise TypeError(f"{label} has the unsupported type {tensor.dtype}")
    return tensor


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
    return _core.placeholder(_TYPE_NAMES[x.dtype], [int(size) for size in x.shape])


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
