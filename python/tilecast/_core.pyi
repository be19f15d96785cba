from collections.abc import Sequence
from types import ModuleType
from typing import Any, Literal, Protocol, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

class _SupportsDLPack(Protocol):
    def __dlpack__(self) -> Any: ...

_Number: TypeAlias = float | np.bool_ | np.integer[Any] | np.floating[Any]
_NumPy: TypeAlias = NDArray[Any] | _Number
_Operand: TypeAlias = _SupportsDLPack | _Number
_Backend: TypeAlias = Literal["cpu", "sim", "npu"]
_Out = TypeVar("_Out", bound=_SupportsDLPack)

__version__: str

@overload
def add(
    x1: _Operand, x2: _Operand, *, alpha: _Number = 1, out: _Out, backend: _Backend = "cpu"
) -> _Out: ...
@overload
def add(
    x1: _NumPy, x2: _NumPy, *, alpha: _Number = 1, out: None = None, backend: _Backend = "cpu"
) -> NDArray[Any]: ...
@overload
def add(
    x1: _Operand, x2: _Operand, *, alpha: _Number = 1, out: None = None, backend: _Backend = "cpu"
) -> Any: ...
@overload
def where(
    cond: _Operand, x1: _Operand, x2: _Operand, *, out: _Out, backend: _Backend = "cpu"
) -> _Out: ...
@overload
def where(
    cond: _NumPy, x1: _NumPy, x2: _NumPy, *, out: None = None, backend: _Backend = "cpu"
) -> NDArray[Any]: ...
@overload
def where(
    cond: _Operand, x1: _Operand, x2: _Operand, *, out: None = None, backend: _Backend = "cpu"
) -> Any: ...
@overload
def fused_mul_add_add(
    x1: _Operand, x2: _Operand, x3: _Operand, x4: _Operand, *, out: _Out, backend: _Backend = "cpu"
) -> _Out: ...
@overload
def fused_mul_add_add(
    x1: _NumPy, x2: _NumPy, x3: _NumPy, x4: _NumPy, *, out: None = None, backend: _Backend = "cpu"
) -> NDArray[Any]: ...
@overload
def fused_mul_add_add(
    x1: _Operand,
    x2: _Operand,
    x3: _Operand,
    x4: _Operand,
    *,
    out: None = None,
    backend: _Backend = "cpu",
) -> Any: ...
@overload
def addr(
    input: _Operand,
    vec1: _Operand,
    vec2: _Operand,
    *,
    beta: _Number = 1,
    alpha: _Number = 1,
    out: _Out,
    backend: _Backend = "cpu",
) -> _Out: ...
@overload
def addr(
    input: _NumPy,
    vec1: _NumPy,
    vec2: _NumPy,
    *,
    beta: _Number = 1,
    alpha: _Number = 1,
    out: None = None,
    backend: _Backend = "cpu",
) -> NDArray[Any]: ...
@overload
def addr(
    input: _Operand,
    vec1: _Operand,
    vec2: _Operand,
    *,
    beta: _Number = 1,
    alpha: _Number = 1,
    out: None = None,
    backend: _Backend = "cpu",
) -> Any: ...
def set_num_threads(n: int) -> None: ...
def get_num_threads() -> int: ...
def empty_cache() -> int: ...

# The rest is private to the package.

class Borrowed: ...

# Any operator, by name. It takes whatever the public functions take.
def call(
    name: str,
    inputs: Sequence[Any],
    factors: Sequence[Any] = (),
    out: Any = None,
    backend: str = "cpu",
) -> Any: ...

# The same for operands that need no adapting. With `capsule`, a new result is a DLPack capsule.
def run(
    name: str,
    inputs: Sequence[Any],
    factors: Sequence[Any],
    out: Any,
    backend: str,
    capsule: bool = False,
) -> Any: ...

# The result's type, as in "f32", and its shape. Inputs may be placeholders.
def infer(
    name: str, inputs: Sequence[Any], factors: Sequence[Any], /
) -> tuple[str, tuple[int, ...]]: ...
def placeholder(dtype: str, shape: Sequence[int], /) -> Borrowed: ...

# The names of an operator's inputs and of its factors.
def parameters(name: str, /) -> tuple[tuple[str, ...], tuple[str, ...]]: ...

# A DLPack capsule's memory. `writable` vouches for a capsule that cannot say so itself.
def borrow(capsule: object, label: str, writable: bool) -> Borrowed: ...
def adopt_torch(torch: ModuleType, /) -> None: ...
