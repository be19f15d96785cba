"""Run this with pytest, in the folder that has libscale.so."""

import pytest
import torch
import torch_npu  # noqa: F401

torch.ops.load_library("libscale.so")


@pytest.mark.parametrize("length", [0, 1, 2048, 100_003])
def test_scale(length: int) -> None:
    x = torch.randn(length)
    y = torch.ops.example.scale(x.npu(), 3.0)
    assert torch.equal(y.cpu(), 3 * x)
