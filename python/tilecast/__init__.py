"""Broadcast element-wise operators that aim at memory speed on every shape.

They take NumPy arrays, CPU torch tensors, other DLPack producers and numbers. For autograd and
torch.compile, `import tilecast.torch` registers them as torch.ops.tilecast.
"""

from ._core import __version__ as __version__
from ._core import (
    add,
    addr,
    empty_cache,
    fused_mul_add_add,
    get_num_threads,
    set_num_threads,
    where,
)

__all__ = [
    "add",
    "addr",
    "empty_cache",
    "fused_mul_add_add",
    "get_num_threads",
    "set_num_threads",
    "where",
]
