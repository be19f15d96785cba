"""SwiGLU: cut an axis in two, and gate the second half with the first."""

import torch

inputs = {"x": "... 2*n"}
dtypes = ["f32", "f16", "bf16"]
attributes = {"dim": [-1]}
axis_ranges = {"...": (1, 7)}
# Another axis can be cut only if its size is even, so those cases are listed.
cases = [f"{t}:{case}" for t in dtypes for case in ("6x34 dim=0", "3x10x18 dim=1")]


def torch_reference(x: torch.Tensor, dim: int) -> torch.Tensor:
    gate, value = torch.tensor_split(x, 2, dim)
    return gate * torch.sigmoid(gate) * value
