"""A call's operands, sorted into the lists that a PyTorch operator can take."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ._torch_operands import TYPE_NAMES

# Each operand's type, and whether it is a plain number.
Types = tuple[tuple[str, bool], ...]


class Packed(NamedTuple):
    """`kinds` has a letter for each operand, in their order.

    A tensor is "t". The integers are "i", or "b" for a bool. The floats are "f", or "h" for an
    integer too large for 64 bits. "n" is a float that a tensor of rank 0 carries.
    """

    tensors: list[Tensor]
    integers: list[int]
    floats: list[float]
    kinds: str


def is_symbolic(number: Any) -> bool:
    if torch.compiler.is_dynamo_compiling():  # There, a symbol passes for an int or a float.
        return not torch.fx.experimental.symbolic_shapes.has_static_value(number)
    return isinstance(number, torch.SymInt | torch.SymFloat)


def pack(operands: Sequence[Any]) -> Packed:
    tensors: list[Tensor] = []
    integers: list[Any] = []
    floats: list[Any] = []
    kinds = ""
    for x in operands:
        if isinstance(x, Tensor):
            tensors.append(x)
            kinds += "t"
        elif isinstance(x, bool):
            integers.append(int(x))
            kinds += "b"
        elif isinstance(x, (float, torch.SymFloat)) and is_symbolic(x):
            # The compiler would fix the value of a float that an operator of ours took. It keeps
            # one variable only in its own arithmetic.
            tensors.append(torch.ones((), dtype=torch.float64, device="cpu") * x)
            kinds += "n"
        elif isinstance(x, float):
            floats.append(x)
            kinds += "f"
        elif is_symbolic(x) or -(2**63) <= x < 2**63:
            integers.append(x)
            kinds += "i"
        elif abs(x) > sys.float_info.max:
            raise ValueError("a plain integer does not fit in any type")
        else:
            floats.append(float(x))
            kinds += "h"
    return Packed(tensors, integers, floats, kinds)


def unpack(packed: Packed, read_carried: bool = True) -> list[Any]:
    """Without `read_carried`, a float that a tensor carries stays that tensor."""
    tensors, integers, floats = iter(packed.tensors), iter(packed.integers), iter(packed.floats)
    operands: list[Any] = []
    for kind in packed.kinds:
        if kind in "tn":
            operands.append(next(tensors).item() if kind == "n" and read_carried else next(tensors))
        elif kind in "ib":
            operands.append(next(integers) if kind == "i" else bool(next(integers)))
        else:
            operands.append(next(floats) if kind == "f" else int(next(floats)))
    return operands


def tensor_places(packed: Packed) -> list[int]:
    """Which operand each of the tensors is."""
    return [place for place, kind in enumerate(packed.kinds) if kind in "tn"]


def types_of(packed: Packed) -> Types:
    numbers = {"b": "bool", "i": "i64"}
    return tuple(
        (TYPE_NAMES[x.dtype], False) if kind == "t" else (numbers.get(kind, "f64"), True)
        for x, kind in zip(unpack(packed, read_carried=False), packed.kinds, strict=True)
    )
