"""Group normalisation of images. The channels are a multiple of the number of groups."""

import torch

inputs = {"x": "n num_groups*c h w", "gamma": "num_groups*c", "beta": "num_groups*c"}
dtypes = ["f32", "f16", "bf16"]
attributes = {"num_groups": [1, 4, 8], "epsilon": [1e-5, 1e-3]}
axis_ranges = {"n": (1, 2048), "c": (1, 128), "h": (1, 512), "w": (1, 512)}


def torch_reference(
    x: torch.Tensor, gamma: torch.Tensor, beta: torch.Tensor, num_groups: int, epsilon: float
) -> torch.Tensor:
    groups = x.reshape(len(x), num_groups, -1)
    variance, mean = torch.var_mean(groups, -1, correction=0, keepdim=True)
    normal = (groups - mean) * torch.rsqrt(variance + epsilon)
    return normal.reshape(x.shape) * gamma[:, None, None] + beta[:, None, None]
