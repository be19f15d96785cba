"""Resize images to a given height and width, by bilinear interpolation."""

import torch

inputs = {"x": "n c h w"}
dtypes = ["f32", "f16", "bf16"]
attributes = {"output_size": [[1, 1], [8, 16], [33, 7]], "align_corners": [False, True]}
axis_ranges = {"n": (1, 256), "c": (1, 1024), "h": (1, 8192), "w": (1, 8192)}


def torch_reference(x: torch.Tensor, output_size: list[int], align_corners: bool) -> torch.Tensor:
    return torch.nn.functional.interpolate(x, output_size, None, "bilinear", align_corners)
