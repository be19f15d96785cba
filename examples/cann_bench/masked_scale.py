"""Multiply by a mask, which has a type of its own, and by a number."""

import torch

FLOATS = ("f32", "f16", "bf16")

inputs = {"x": "...", "mask": "..."}
dtypes = [(t, mask, t) for t in FLOATS for mask in ("i8", "u8", *FLOATS)]
attributes = {"scale": [1.0, -1.0, 1.2, 10.0]}
ranges = {"mask": (0, 2)}
axis_ranges = {"...": (1, 8)}
cases = ["f16:1024x1024 i8:1024x1024 scale=1"]


def torch_reference(x: torch.Tensor, mask: torch.Tensor, scale: float) -> torch.Tensor:
    return x * mask * scale
