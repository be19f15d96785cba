"""Softmax along any axis."""

import torch

inputs = {"x": "... n"}
dtypes = ["f32", "f16", "bf16"]
attributes = {"dim": [-1, 0]}  # Every shape has these two axes.
axis_ranges = {"...": (0, 7), "n": (1, 2097152)}
cases = [
    f"{t}:{case}"
    for t in dtypes
    for case in ("5x67x33 dim=1", "3x5x127x9 dim=2", "2x3x4x5x6 dim=-2 values=large")
]


def torch_reference(x: torch.Tensor, dim: int) -> torch.Tensor:
    return torch.softmax(x, dim)
