"""GELU, exact or with the approximation by tanh. A string says which."""

import math

import torch

inputs = {"x": "..."}
dtypes = ["f32", "f16", "bf16"]
attributes = {"approximate": ["none", "tanh"]}
axis_ranges = {"...": (0, 8)}
tolerances = {"f32": (1e-5, 2**-13, 0.01)}  # The default would not tell the two apart.
cases = ["f32: approximate=none"]  # A tensor with no axes.


def torch_reference(x: torch.Tensor, approximate: str) -> torch.Tensor:
    if approximate == "tanh":
        step = torch.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))
    else:
        step = torch.erf(x / math.sqrt(2))
    return x / 2 * (1 + step)
