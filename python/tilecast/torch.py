"""Registers ``torch.ops.tilecast.*``. The package imports this once PyTorch is imported.

Each named operator has an operator of its name, which takes tensors. ``call`` runs any formula or
named operator on tensors and plain numbers, and ``gradients`` is the backward pass of them all.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

from . import _core, _torch_gradients
from ._callees import OPERATORS, callee_of
from ._torch_fakes import fake_results
from ._torch_operands import run
from ._torch_packing import Packed, pack, unpack
from ._torch_sums import run_and_sum

__all__: list[str] = []

_library = torch.library.Library("tilecast", "DEF")

_PACKED = "str function, Tensor[] tensors, SymInt[] integers, float[] floats, str kinds"


def _define(
    schema: str,
    kernel: Callable[..., Any],
    fake: Callable[..., Any],
    setup_context: Callable[..., None],
    backward: Callable[..., Any],
) -> None:
    name = schema.partition("(")[0]
    _library.define(schema, tags=[torch.Tag.pt2_compliant_tag])
    # For every device, so that tilecast's own error meets a tensor that is not on the CPU.
    _library.impl(name, kernel, "CompositeExplicitAutograd")
    torch.library.register_fake(f"tilecast::{name}", fake, lib=_library)
    torch.library.register_autograd(
        f"tilecast::{name}", backward, setup_context=setup_context, lib=_library
    )


def _refuse_tangents(callee: _core.Callee) -> None:
    # PyTorch would drop them without a word, and torch.func hides them from a kernel.
    if forward_ad._current_level >= 0:
        raise NotImplementedError(f"{callee.name}: forward-mode gradients are not supported")


def _run(callee: _core.Callee, operands: Sequence[Any], backend: str, order: str) -> list[Tensor]:
    _refuse_tangents(callee)
    return run(callee, operands, [None] * callee.output_count, backend, order)


def _define_named(name: str, callee: _core.Callee) -> None:
    count = len(callee.roles)
    input_names, factor_names = callee.parameters[:count], callee.parameters[count:]

    def operands(inputs: Sequence[Tensor], options: dict[str, Any]) -> list[Any]:
        return [*inputs, *(options.get(key, 1) for key in factor_names)]

    def kernel(*inputs: Tensor, backend: str = "cpu", **factors: Any) -> Tensor:
        return _run(callee, operands(inputs, factors), backend, "C")[0]

    def fake(*inputs: Tensor, **options: Any) -> Tensor:
        return fake_results(callee, pack(operands(inputs, options)), "C")[0]

    def setup_context(ctx: Any, inputs: Any, keyword_only_inputs: Any, output: Tensor) -> None:
        _torch_gradients.remember(ctx, name, pack(operands(inputs, keyword_only_inputs)), False)

    def backward(ctx: Any, grad: Tensor | None) -> tuple[Tensor | None, ...]:
        return tuple(_torch_gradients.backward(ctx, [grad])[:count])

    parameters = [*(f"Tensor {p}" for p in input_names), "*"]
    parameters += [*(f"Scalar {p}=1" for p in factor_names), 'str backend="cpu"']
    _define(f"{name}({', '.join(parameters)}) -> Tensor", kernel, fake, setup_context, backward)


def _call(key: str, *arguments: Any) -> list[Tensor]:
    *packed, backend, order = arguments
    return _run(callee_of(key), unpack(Packed(*packed)), backend, order)


def _fake_call(key: str, *arguments: Any) -> list[Tensor]:
    *packed, _, order = arguments
    return fake_results(callee_of(key), Packed(*packed), order)


def _gradients(key: str, *arguments: Any) -> list[Tensor]:
    callee = callee_of(key)
    _refuse_tangents(callee)
    outs = _empty_gradients(key, *arguments)
    run_and_sum(callee, unpack(Packed(*arguments[:4])), outs)
    return outs


def _empty_gradients(key: str, tensors: Sequence[Tensor], *arguments: Any) -> list[Tensor]:
    """The last argument says which tensor's shape and type each result has."""
    return [torch.empty_like(tensors[index]) for index in arguments[-1]]


def _define_packed(
    schema: str, kernel: Callable[..., Any], fake: Callable[..., Any], is_summed: bool
) -> None:
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        _torch_gradients.remember(ctx, inputs[0], Packed(*inputs[1:5]), is_summed)
        # PyTorch takes an empty list for one of tensors, and so expects a list of gradients.
        ctx.others = [[] if isinstance(x, list) and not x else None for x in inputs[2:]]

    def backward(ctx: Any, grads: Sequence[Tensor | None]) -> tuple[Any, ...]:
        return None, _torch_gradients.backward(ctx, grads), *ctx.others

    _define(schema, kernel, fake, setup_context, backward)


def _batched_call(
    info: Any, axes: Any, key: str, *arguments: Any
) -> tuple[list[Tensor], list[int]]:
    """For torch.vmap, which has no loop of its own for operators that take lists."""
    tensors, *rest = arguments
    batched = list(zip(tensors, axes[1], strict=True))
    rows = [
        torch.ops.tilecast.call(
            key, [x if axis is None else x.select(axis, i) for x, axis in batched], *rest
        )
        for i in range(info.batch_size)
    ]
    results = [torch.stack(column) for column in zip(*rows, strict=True)]
    return results, [0] * len(results)


for _name, _callee in OPERATORS.items():
    _define_named(_name, _callee)
_define_packed(f"call({_PACKED}, str backend, str order) -> Tensor[]", _call, _fake_call, False)
_define_packed(f"gradients({_PACKED}, int[] like) -> Tensor[]", _gradients, _empty_gradients, True)
if hasattr(torch.library, "register_vmap"):
    torch.library.register_vmap("tilecast::call", _batched_call, lib=_library)
