"""Calls that must go through PyTorch's dispatcher, to the operators that `torch.py` registers.

torch.compile reads all of this but `need_dispatcher`, so it keeps to plain Python.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

from ._torch_packing import is_symbolic, pack

if TYPE_CHECKING:
    from ._function import Function


def need_dispatcher(operands: Sequence[Any]) -> bool:
    """Whether going behind PyTorch's back would lose a gradient, a trace or a tensor's meaning."""
    if torch.jit.is_tracing() or torch._C._len_torch_dispatch_stack() > 0:
        return True
    return _needs_gradient(operands) or any(
        _is_wrapper(x) or forward_ad.unpack_dual(x).tangent is not None
        for x in operands
        if isinstance(x, Tensor)
    )


def _needs_gradient(operands: Sequence[Any]) -> bool:
    return torch.is_grad_enabled() and any(
        isinstance(x, Tensor) and x.requires_grad for x in operands
    )


def _is_wrapper(tensor: Tensor) -> bool:
    return (
        type(tensor).__torch_dispatch__ is not Tensor.__torch_dispatch__
        or torch._C._functorch.is_functorch_wrapped_tensor(tensor)
        or torch._is_functional_tensor(tensor)
    )


def compiled_call(function: Function, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
    """None for a call that is wrong or not on tensors, which is left to run outside the graph."""
    operands = _bind(function, args, kwargs)
    out = kwargs.get("out")
    outs = list(out) if isinstance(out, (tuple, list)) else [out]
    if out is None:
        outs = [None] * function._output_count
    order = kwargs.get("order", function._order)
    if operands is None or len(outs) != function._output_count or order not in ("C", "K"):
        return None
    inputs, factors = operands[: function._input_count], operands[function._input_count :]
    numbers = [x for x in inputs if not isinstance(x, Tensor)]
    if len(numbers) == len(inputs) or not all(_is_number(x) for x in numbers + factors):
        return None
    if not all(x is None or isinstance(x, Tensor) for x in outs):
        return None
    results = dispatch(function, operands, outs, kwargs.get("backend", "cpu"), order)
    return results[0] if len(results) == 1 else tuple(results)


def _is_number(x: Any) -> bool:
    return isinstance(x, (int, float))


def _bind(function: Function, args: Sequence[Any], kwargs: Mapping[str, Any]) -> list[Any] | None:
    by_keyword = function._names[max(len(args), function._positional_only) :]
    if len(args) > function._positional:
        return None
    if not all(key in (*by_keyword, "out", "backend", "order") for key in kwargs):
        return None
    rest = function._names[len(args) :]
    return [*args, *(kwargs[key] if key in kwargs else function._defaults.get(key) for key in rest)]


def dispatch(
    function: Function, operands: Sequence[Any], outs: Sequence[Any], backend: str, order: str
) -> list[Tensor]:
    """The operands are tensors and numbers."""
    given = [out for out in outs if out is not None]
    if given and (
        _needs_gradient([*operands, *given]) or not all(isinstance(x, Tensor) for x in given)
    ):
        raise ValueError(
            f"{function._label}: out cannot be used while PyTorch records gradients, and must be a "
            "tensor while it traces"
        )
    results = _call_operator(function, operands, backend, order)
    for out, result in zip(outs, results, strict=True):
        if out is not None:
            _check_out(function._label, out, result)
    return [new if out is None else out.copy_(new) for out, new in zip(outs, results, strict=True)]


def _call_operator(
    function: Function, operands: Sequence[Any], backend: str, order: str
) -> list[Tensor]:
    from . import torch as registered  # noqa: F401

    count = function._input_count
    inputs, factors = operands[:count], operands[count:]
    if (
        function._is_named
        and order == "C"
        and all(isinstance(x, Tensor) for x in inputs)
        and not any(is_symbolic(x) or abs(x) >= 2**63 for x in factors)
    ):
        options = dict(zip(function._names[count:], factors, strict=True))
        return [getattr(torch.ops.tilecast, function._key)(*inputs, **options, backend=backend)]
    tensors, integers, floats, kinds = pack(operands)
    return torch.ops.tilecast.call(function._key, tensors, integers, floats, kinds, backend, order)


def _check_out(label: str, out: Tensor, result: Tensor) -> None:
    if out.shape != result.shape:
        raise ValueError(f"{label}: out has shape {out.shape}, but the result has {result.shape}")
    if _kind(out.dtype) < _kind(result.dtype):
        raise TypeError(f"{label}: out is {out.dtype}, which cannot hold {result.dtype}")


def _kind(dtype: torch.dtype) -> int:
    return 2 if dtype.is_floating_point else int(dtype != torch.bool)
