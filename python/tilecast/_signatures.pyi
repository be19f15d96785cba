# The types of the functions that are made from the tables in C++. A name that is not here counts as
# a plain Function.
from typing import Any, Literal, Protocol, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from ._function import Function

class _SupportsDLPack(Protocol):
    def __dlpack__(self) -> Any: ...

_Number: TypeAlias = float | np.bool_ | np.integer[Any] | np.floating[Any]
_NumPy: TypeAlias = NDArray[Any] | _Number
_Operand: TypeAlias = _SupportsDLPack | _Number
_Backend: TypeAlias = Literal["cpu", "sim", "npu"]
_Order: TypeAlias = Literal["C", "K"]
_Out = TypeVar("_Out", bound=_SupportsDLPack)

@overload
def add(
    x1: _Operand,
    x2: _Operand,
    *,
    alpha: _Number = 1,
    out: _Out,
    backend: _Backend = "cpu",
    order: _Order = "C",
) -> _Out: ...
@overload
def add(
    x1: _NumPy,
    x2: _NumPy,
    *,
    alpha: _Number = 1,
    out: None = None,
    backend: _Backend = "cpu",
    order: _Order = "C",
) -> NDArray[Any]: ...
@overload
def add(
    x1: _Operand,
    x2: _Operand,
    *,
    alpha: _Number = 1,
    out: None = None,
    backend: _Backend = "cpu",
    order: _Order = "C",
) -> Any: ...
@overload
def where(
    cond: _Operand,
    x1: _Operand,
    x2: _Operand,
    *,
    out: _Out,
    backend: _Backend = "cpu",
    order: _Order = "C",
) -> _Out: ...
@overload
def where(
    cond: _NumPy,
    x1: _NumPy,
    x2: _NumPy,
    *,
    out: None = None,
    backend: _Backend = "cpu",
    order: _Order = "C",
) -> NDArray[Any]: ...
@overload
def where(
    cond: _Operand,
    x1: _Operand,
    x2: _Operand,
    *,
    out: None = None,
    backend: _Backend = "cpu",
    order: _Order = "C",
) -> Any: ...
@overload
def fused_mul_add_add(
    x1: _Operand,
    x2: _Operand,
    x3: _Operand,
    x4: _Operand,
    *,
    out: _Out,
    backend: _Backend = "cpu",
    order: _Order = "C",
) -> _Out: ...
@overload
def fused_mul_add_add(
    x1: _NumPy,
    x2: _NumPy,
    x3: _NumPy,
    x4: _NumPy,
    *,
    out: None = None,
    backend: _Backend = "cpu",
    order: _Order = "C",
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
    order: _Order = "C",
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
    order: _Order = "C",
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
    order: _Order = "C",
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
    order: _Order = "C",
) -> Any: ...
@overload
def mul(
    x1: _Operand, x2: _Operand, *, out: _Out, backend: _Backend = "cpu", order: _Order = "C"
) -> _Out: ...
@overload
def mul(
    x1: _NumPy, x2: _NumPy, *, out: None = None, backend: _Backend = "cpu", order: _Order = "C"
) -> NDArray[Any]: ...
@overload
def mul(
    x1: _Operand, x2: _Operand, *, out: None = None, backend: _Backend = "cpu", order: _Order = "C"
) -> Any: ...

minimum: Function
maximum: Function
clip: Function
abs: Function
sign: Function
floor: Function
ceil: Function
round: Function
trunc: Function
sqrt: Function
isnan: Function
isinf: Function
isfinite: Function
exp: Function
expm1: Function
log: Function
log1p: Function
log2: Function
log10: Function
sin: Function
cos: Function
tan: Function
asin: Function
acos: Function
atan: Function
atan2: Function
tanh: Function
sigmoid: Function
erf: Function
rsqrt: Function
pow: Function
f32: Function
f16: Function
bf16: Function
f64: Function
i8: Function
u8: Function
i16: Function
i32: Function
i64: Function
bool: Function
