"""Pick elements of a matrix along an axis."""

import torch

inputs = {"x": "m n", "index": "k n"}
dtypes = [
    (t, index, t)
    for t in ("f32", "f16", "bf16", "i8", "i32", "i64")
    for index in ("i8", "i32", "i64")
]
attributes = {"dim": [0]}
ranges = {"index": (0, "m")}
# Along axis 1, neither k nor an index may be too large. So these cases have k <= m <= n.
cases = [f"{t}:7x33 {index}:5x33 dim=1" for t, index, _ in dtypes]


def torch_reference(x: torch.Tensor, index: torch.Tensor, dim: int) -> torch.Tensor:
    return x.gather(dim, index)
