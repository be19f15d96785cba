"""A benchmark case as arrays, and the check of a result."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import ml_dtypes
import numpy as np
import torch

DTYPES = {
    "f32": np.float32,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f64": np.float64,
    "i8": np.int8,
    "u8": np.uint8,
    "i16": np.int16,
    "i32": np.int32,
    "i64": np.int64,
    "bool": np.bool_,
}
PAGE = 4096
CHECK_ELEMENTS = 1 << 17


@dataclass(frozen=True)
class Case:
    name: str
    large: bool
    op: str
    inputs: list[str]
    factors: dict[str, float]

    def entry(self) -> dict[str, Any]:
        return {"name": self.name, "op": self.op, "inputs": self.inputs, **self.factors}

    def mixes_types(self) -> bool:
        values = self.inputs[1:] if self.op == "where" else self.inputs
        return len({spec.partition(":")[0] for spec in values}) > 1


def cases_in(document: dict[str, Any]) -> list[Case]:
    return [
        Case(
            entry["name"],
            size == "large",
            entry["op"],
            entry["inputs"],
            {name: entry[name] for name in ("beta", "alpha") if name in entry},
        )
        for size in ("large", "small")
        for entry in document.get(size, [])
    ]


def as_tensor(array: np.ndarray | torch.Tensor) -> torch.Tensor:
    """The same memory as a tensor."""
    if isinstance(array, torch.Tensor):
        return array
    if array.dtype == ml_dtypes.bfloat16:
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)


def allocate(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    """Starts on a page, so that no library's time hangs on the luck of the allocator."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    block = np.empty(size + PAGE, np.uint8)
    start = -block.ctypes.data % PAGE
    return block[start : start + size].view(dtype).reshape(shape)


def shape_of(spec: str) -> tuple[int, ...]:
    sizes = spec.split(":")[1]
    return () if sizes == "scalar" else tuple(int(size) for size in sizes.split("x"))


def memory_order(spec: str) -> list[int]:
    """The axes, from the outermost in memory."""
    axes = list(range(len(shape_of(spec))))
    for flag in spec.split(":")[2:]:
        if flag != "+":
            return axes[::-1] if flag == "T" else [int(digit) for digit in flag[1:]]
    return axes


def random_operand(spec: str, rng: np.random.Generator) -> np.ndarray:
    name, _, *flags = spec.split(":")
    order = memory_order(spec)
    array = allocate(tuple(shape_of(spec)[axis] for axis in order), DTYPES[name])
    tensor = as_tensor(array)
    if "+" in flags and not tensor.is_floating_point():
        array[...] = 1
    elif name == "bool":
        array[...] = rng.integers(0, 2, array.shape, np.bool_)
    elif tensor.is_floating_point():
        uniform = np.asarray(rng.random(array.shape, np.float32))
        start = 0.5 if "+" in flags else -2
        tensor.copy_(torch.from_numpy(uniform).mul_(2 - start).add_(start))
    else:
        info = np.iinfo(array.dtype)
        low, high = max(info.min, -100_000), min(info.max + 1, 100_000)
        array[...] = rng.integers(low, high, array.shape, array.dtype)
    return array.transpose(np.argsort(order))


class Workload:
    """The inputs and output of a case. `arrays` and `tensors` share their memory."""

    def __init__(self, case: Case) -> None:
        rng = np.random.default_rng(0)
        self.op = case.op
        self.factors = case.factors
        self.arrays = [random_operand(spec, rng) for spec in case.inputs]
        self.tensors = [as_tensor(array) for array in self.arrays]
        self.expected = self._reference()
        self.out_array = allocate(tuple(self.expected.shape), self.arrays[-1].dtype)
        self.out_tensor = as_tensor(self.out_array)

    def _reference(self) -> torch.Tensor:
        """The documented arithmetic, a step at a time."""
        dtype = self.tensors[-1].dtype
        if self.op == "where":
            return torch.where(*self.tensors).contiguous()
        wide = torch.promote_types(dtype, torch.float32) if dtype.is_floating_point else dtype
        x = [tensor.to(wide) for tensor in self.tensors]

        def scaled(factor: str, tensor: torch.Tensor) -> torch.Tensor:
            return self.factors[factor] * tensor if factor in self.factors else tensor

        if self.op == "add":
            result = x[0] + scaled("alpha", x[1])
        elif self.op == "addr":
            result = scaled("beta", x[0]) + scaled("alpha", x[1])[:, None] * x[2]
        else:
            result = x[0] * x[1] + x[2] + x[3]
        return result.to(dtype).contiguous()

    def spoil_output(self) -> None:
        """Keeps one library's answer from passing for the next one's."""
        self.out_array.reshape(-1).view(np.uint8).fill(0xFF)

    def is_right(self, result: np.ndarray | torch.Tensor, exact: bool) -> bool:
        """Unless `exact`, floats may be off by the few roundings that fusing moves about."""
        got, want = as_tensor(result), self.expected
        if got.shape != want.shape or got.dtype != want.dtype:
            return False
        if exact or not want.is_floating_point():
            return torch.equal(got, want)
        tolerance = 16 * torch.finfo(want.dtype).eps
        pieces = (tensor.reshape(-1).split(CHECK_ELEMENTS) for tensor in (got, want))
        return all((a - b).abs_().max() <= tolerance for a, b in zip(*pieces, strict=True))
