"""Broadcast element-wise operators and formulas that aim at memory speed on every shape.

They take NumPy arrays, CPU torch tensors, other DLPack producers and numbers, and work with
autograd, torch.compile and torch.export. `fuse` makes one function of any formula.
"""

import typing as _typing

from . import _callees, _function, _torch_hook
from ._core import __version__ as __version__
from ._core import empty_cache, get_num_threads, set_num_threads
from ._function import Function, fuse

# The primitives stay out of this: `abs`, `round` and `bool` would hide the built-in ones.
__all__ = ["Function", "empty_cache", "fuse", "get_num_threads", "set_num_threads"]

if _typing.TYPE_CHECKING:
    from ._signatures import *  # noqa: F403

    def __getattr__(name: str) -> Function: ...

else:
    globals().update(_function.EXPORTED)
    __all__ += _callees.OPERATORS

_torch_hook.install()
