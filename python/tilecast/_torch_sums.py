"""Runs a formula of gradients, and sums each result over the axes along which its input broadcast.

The terms of a sum are made and added in the computing type, a block at a time. So 16-bit products
can cancel before they are rounded, and yet only the sums themselves are held wide.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor

from . import _core
from ._torch_operands import run

_BLOCK_ELEMENTS = 1 << 19  # For all the sums of one call together.


def run_and_sum(callee: _core.Callee, operands: Sequence[Any], outs: Sequence[Tensor]) -> None:
    shape = _broadcast_shape([x for x in operands if isinstance(x, Tensor)])
    totals = {i: _zero_total(out) for i, out in enumerate(outs) if out.numel() != math.prod(shape)}
    if not totals and all(out.shape == shape for out in outs):
        run(callee, operands, outs, "cpu", "C")
        return

    most = min(_BLOCK_ELEMENTS // len(totals), math.prod(shape)) if totals else math.prod(shape)
    rooms = {i: total.new_empty(most) for i, total in totals.items()}
    for block in _blocks(shape, most):
        sizes = [part.stop - part.start for part in block]
        targets = [
            rooms[i][: math.prod(sizes)].view(sizes)
            if i in rooms
            else _part(out, block).view(sizes)
            for i, out in enumerate(outs)
        ]
        parts = [_part(x, block) if isinstance(x, Tensor) else x for x in operands]
        run(callee, parts, targets, "cpu", "C")
        for i, total in totals.items():
            part = _part(total, block)
            part += targets[i].sum_to_size(part.shape)
    for i, total in totals.items():
        outs[i].copy_(total)


def _zero_total(out: Tensor) -> Tensor:
    is_narrow = out.element_size() == 2
    return torch.zeros_like(out, dtype=torch.float32) if is_narrow else out.zero_()


def _broadcast_shape(tensors: Sequence[Tensor]) -> tuple[int, ...]:
    return tuple(torch.broadcast_tensors(*tensors)[0].shape)


def _blocks(shape: Sequence[int], most: int) -> Iterator[tuple[slice, ...]]:
    """Boxes of at most so many elements that cover the shape, and are long on the last axes."""
    if most == 0:
        return iter(())
    cuts = []
    for size in reversed(shape):
        length = min(size, most)
        most //= length
        cuts.append([slice(start, min(start + length, size)) for start in range(0, size, length)])
    return itertools.product(*reversed(cuts))


def _part(x: Tensor, block: Sequence[slice]) -> Tensor:
    own = zip(x.shape, block[len(block) - x.dim() :], strict=True)
    return x[tuple(slice(None) if size == 1 else part for size, part in own)]
