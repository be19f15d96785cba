"""The types, shapes and strides of results, for tensors whose sizes may be symbols."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from . import _core
from ._torch_operands import TYPE_NAMES, TYPES
from ._torch_packing import Packed, Types, types_of, unpack

_SAMPLES = {"bool": False, "i64": 0, "f64": 0.0}


def is_surely(condition: Any) -> bool:
    """Whether it holds for every size. Asking ties a compiled graph to none."""
    if isinstance(condition, bool):
        return condition
    from torch.fx.experimental.symbolic_shapes import statically_known_true  # Slow to import.

    return statically_known_true(condition)


def result_types(callee: _core.Callee, types: Types, ranks: Sequence[int]) -> list[str]:
    stand_ins = (
        _SAMPLES[name] if is_number else _core.placeholder(name, rank)
        for (name, is_number), rank in zip(types, ranks, strict=True)
    )
    return _core.result_types(callee, tuple(stand_ins))


def fake_results(callee: _core.Callee, packed: Packed, order: str) -> list[Tensor]:
    for x in packed.tensors:
        if x.dtype not in TYPE_NAMES:
            raise TypeError(f"{callee.name}: an input has the unsupported type {x.dtype}")
    operands = unpack(packed, read_carried=False)
    names = result_types(callee, types_of(packed), [getattr(x, "ndim", 0) for x in operands])
    described = zip(operands, packed.kinds, callee.roles, strict=False)
    inputs = [(x, role) for x, kind, role in described if kind == "t"]
    shape = torch.broadcast_shapes(
        *(
            (*x.shape, 1) if role == "column" else x.shape
            for x, role in inputs
            if role != "expanded"
        )
    )
    for x, role in inputs:
        if role == "expanded":
            x.expand(shape)  # Raises if it cannot.
    strides = _strides(shape, [x for x, _ in inputs] if order == "K" else [])
    return [packed.tensors[0].new_empty_strided(shape, strides, dtype=TYPES[n]) for n in names]


def _strides(shape: Sequence[int], models: Sequence[Tensor]) -> list[int]:
    """The rule of result_order.h."""
    orders = [_axis_order(x, len(shape)) for x in models] or [list(range(len(shape)))]
    first = 0
    if any(order != orders[0] for order in orders):  # Only then must sizes be compared.
        first = max(range(len(models)), key=lambda i: math.prod(models[i].shape))
    strides, stride = [0] * len(shape), 1
    for axis in reversed(orders[first]):
        strides[axis] = stride
        stride = stride * torch.sym_max(shape[axis], 1)
    return strides


def _axis_order(x: Tensor, rank: int) -> list[int]:
    """The result's axes, outermost first."""
    lead = rank - x.dim()
    steps = {
        lead + axis: stride
        for axis, (size, stride) in enumerate(zip(x.shape, x.stride(), strict=True))
        if not is_surely(size <= 1) and not is_surely(stride == 0)
    }
    moving: list[int] = []
    for axis, step in steps.items():
        place = len(moving)
        while place > 0 and is_surely(steps[moving[place - 1]] < step):
            place -= 1
        moving.insert(place, axis)
    return [moving.pop(0) if axis in steps else axis for axis in range(rank)]
