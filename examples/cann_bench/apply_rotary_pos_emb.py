"""Rotary position embedding: turn pairs of a head's elements by an angle for each position."""

import torch

# Batch, positions, heads and pairs. This is layout 0, with one table for the whole batch.
inputs = {"query": "b s n 2*p", "key": "b s n 2*p", "cos": "s p", "sin": "s p"}
dtypes = [(t,) * 6 for t in ("f32", "f16", "bf16")]
attributes = {"layout": [0], "rotaryMode": ["half", "interleaved"]}
ranges = {"cos": (-1, 1), "sin": (-1, 1)}
axis_ranges = {"b": (1, 8192), "s": (1, 1048576), "n": (1, 128), "p": (1, 1024)}


def torch_reference(
    query: torch.Tensor,
    key: torch.Tensor,
    cos: torch.Tensor,
    sin: torch.Tensor,
    layout: int,
    rotaryMode: str,
) -> tuple[torch.Tensor, torch.Tensor]:
    if layout != 0:
        raise ValueError("this file states only layout 0")
    c, s = cos[:, None], sin[:, None]
    pairs, axis = ((2, -1), -2) if rotaryMode == "half" else ((-1, 2), -1)

    def turn(x: torch.Tensor) -> torch.Tensor:
        u, v = x.unflatten(-1, pairs).unbind(axis)
        return torch.stack([u * c - v * s, v * c + u * s], axis).flatten(-2)

    return turn(query), turn(key)
