"""Reorder the axes. The order must be as long as the shape, so every case is listed."""

import torch

ORDERS = {
    "33x65": [1, 0],
    "257x129": [1, 0],
    "5x7x64": [1, 0, 2],
    "2x8x33x16": [0, 2, 1, 3],
    "2x9x16x17": [0, 2, 3, 1],
    "3x7x2x5x11": [4, 3, 2, 1, 0],
    "2x3x2x3x2x3x2x3": [7, 0, 6, 1, 5, 2, 4, 3],
}

inputs = {"x": "..."}
dtypes = ["f32", "f16", "bf16", "i8", "i16", "i32", "i64"]
attributes = {"perm": [[1, 0]]}
axis_ranges = {"...": (2, 8)}
cases = [f"{t}:{shape} perm={perm}" for t in dtypes for shape, perm in ORDERS.items()]
generate_cases = False


def torch_reference(x: torch.Tensor, perm: list[int]) -> torch.Tensor:
    return x.permute(perm)
