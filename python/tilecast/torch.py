"""Importing this module registers the operators as ``torch.ops.tilecast.*``.

They have gradients and fake kernels, so they work with autograd and ``torch.compile``.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

from . import _core
from ._torch_operands import borrowed, checked, run

__all__: list[str] = []

_Gradients = tuple[Tensor | None, ...]

_library = torch.library.Library("tilecast", "DEF")


def _result_type(*values: Tensor) -> torch.dtype:
    # Not torch.result_type, for which a tensor of rank 0 counts for less than the others.
    return functools.reduce(torch.promote_types, (value.dtype for value in values))


def _broadcast_result(inputs: tuple[Tensor, ...], dtype: torch.dtype) -> Tensor:
    return inputs[0].new_empty(torch.broadcast_shapes(*(x.shape for x in inputs)), dtype=dtype)


def _fake_arithmetic(*inputs: Tensor, **options: Any) -> Tensor:
    return _broadcast_result(inputs, _result_type(*inputs))


def _fake_where(cond: Tensor, x1: Tensor, x2: Tensor, **options: Any) -> Tensor:
    return _broadcast_result((cond, x1, x2), _result_type(x1, x2))


def _fake_addr(input: Tensor, vec1: Tensor, vec2: Tensor, **options: Any) -> Tensor:
    if vec1.dim() != 1 or vec2.dim() != 1:
        raise ValueError(f"addr: vec1 and vec2 must have rank 1, not {vec1.dim()} and {vec2.dim()}")
    expanded = input.expand(vec1.shape[0], vec2.shape[0])
    return input.new_empty(expanded.shape, dtype=_result_type(input, vec1, vec2))


# The gradients are made of PyTorch's own operators: autograd can then differentiate them again, and
# a compiler can fuse them with the sums over broadcast axes.


def _widened(grad: Tensor) -> Tensor:
    """In the computing type, so that products which overflow 16 bits can cancel in a sum."""
    return grad.to(torch.promote_types(grad.dtype, torch.float32))


def _as_computed(operand: Tensor, grad: Tensor) -> Tensor:
    return _widened(operand.to(grad.dtype))


def _scaled(grad: Tensor, factor: float) -> Tensor:
    return grad if factor == 1 else _widened(grad) * factor


def _is_zero(factor: float, grad: Tensor) -> bool:
    """Whether the factor rounds to 0 in the computing type."""
    return abs(factor) <= (0.0 if grad.dtype == torch.float64 else 2.0**-150)


def _gradients(ctx: Any, *terms: Callable[[], Tensor] | None) -> _Gradients:
    """Evaluates the terms that are needed. Autograd casts each to its input's type."""
    return tuple(
        term().sum_to_size(shape) if needed and term else None
        for term, shape, needed in zip(terms, ctx.shapes, ctx.needs_input_grad, strict=False)
    )


def _add_backward(ctx: Any, grad: Tensor) -> _Gradients:
    return _gradients(ctx, lambda: grad, lambda: _scaled(grad, ctx.options["alpha"]))


def _where_backward(ctx: Any, grad: Tensor) -> _Gradients:
    cond = ctx.saved_tensors[0].bool()
    return _gradients(
        ctx, None, lambda: torch.where(cond, grad, 0), lambda: torch.where(cond, 0, grad)
    )


def _fused_mul_add_add_backward(ctx: Any, grad: Tensor) -> _Gradients:
    x1, x2, _, _ = ctx.saved_tensors
    return _gradients(
        ctx,
        lambda: _widened(grad) * _as_computed(x2, grad),
        lambda: _widened(grad) * _as_computed(x1, grad),
        lambda: grad,
        lambda: grad,
    )


def _addr_backward(ctx: Any, grad: Tensor) -> _Gradients:
    _, vec1, vec2 = ctx.saved_tensors
    beta, alpha = ctx.options["beta"], ctx.options["alpha"]

    # A term that the result leaves out must not spread NaNs to the gradients either.
    def of_input() -> Tensor:
        return grad.new_zeros(ctx.shapes[0]) if _is_zero(beta, grad) else _scaled(grad, beta)

    def of_vector(rows: Tensor, other: Tensor) -> Tensor:
        if _is_zero(alpha, grad):
            return grad.new_zeros(rows.shape[0])
        return _scaled(torch.mv(_widened(rows), _as_computed(other, grad)), alpha)

    return _gradients(
        ctx, of_input, lambda: of_vector(grad, vec2), lambda: of_vector(grad.t(), vec1)
    )


def _register(
    name: str,
    parameters: str,
    fake: Callable[..., Tensor],
    backward: Callable[..., _Gradients],
    saved_for: dict[int, int],
) -> None:
    """``saved_for`` maps an input to the other input that its gradient reads."""
    labels = [f"{name}: {parameter}" for parameter in _core.parameters(name)[0]]
    factor_names = _core.parameters(name)[1]

    def kernel(*inputs: Tensor, backend: str = "cpu", **factors: Any) -> Tensor:
        # PyTorch would drop tangents without a word, and torch.func hides them from a kernel.
        if forward_ad._current_level >= 0:
            raise NotImplementedError(f"{name}: forward-mode gradients are not supported")
        operands = list(map(borrowed, map(checked, inputs, labels), labels))
        return run(name, operands, [factors.get(key, 1) for key in factor_names], backend)

    def setup_context(
        ctx: Any, inputs: tuple[Tensor, ...], keyword_only_inputs: dict[str, Any], output: Tensor
    ) -> None:
        ctx.shapes = [x.shape for x in inputs]
        ctx.options = keyword_only_inputs
        # Saving more would keep tensors alive, and forbid changing them in place.
        read = {other for index, other in saved_for.items() if inputs[index].requires_grad}
        ctx.save_for_backward(*(x if index in read else None for index, x in enumerate(inputs)))

    schema = f'{name}({parameters}, str backend="cpu") -> Tensor'
    _library.define(schema, tags=[torch.Tag.pt2_compliant_tag])
    # For every device, so that tilecast's own error meets a tensor that is not on the CPU.
    _library.impl(name, kernel, "CompositeExplicitAutograd")
    torch.library.register_fake(f"tilecast::{name}", fake, lib=_library)
    torch.library.register_autograd(
        f"tilecast::{name}", backward, setup_context=setup_context, lib=_library
    )


_register("add", "Tensor x1, Tensor x2, *, Scalar alpha=1", _fake_arithmetic, _add_backward, {})
_register(
    "where", "Tensor cond, Tensor x1, Tensor x2, *", _fake_where, _where_backward, {1: 0, 2: 0}
)
_register(
    "fused_mul_add_add",
    "Tensor x1, Tensor x2, Tensor x3, Tensor x4, *",
    _fake_arithmetic,
    _fused_mul_add_add_backward,
    {0: 1, 1: 0},
)
_register(
    "addr",
    "Tensor input, Tensor vec1, Tensor vec2, *, Scalar beta=1, Scalar alpha=1",
    _fake_addr,
    _addr_backward,
    {1: 2, 2: 1},
)
