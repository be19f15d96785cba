"""What NumPy's and PyTorch's element-wise functions are, as steps of a formula."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from . import _core

# Makes a step from an operator's sign or a function's name, and its operands.
_Step = Callable[..., Any]

TYPE_NAMES = {
    "float32": "f32",
    "float16": "f16",
    "bfloat16": "bf16",
    "float64": "f64",
    "int8": "i8",
    "uint8": "u8",
    "int16": "i16",
    "int32": "i32",
    "int64": "i64",
    "bool": "bool",
}

# Our spelling and its number of operands, then the other libraries' names for it.
_SYNONYMS = {
    ("+", 2): "add",
    ("-", 2): "subtract sub",
    ("*", 2): "multiply mul",
    ("/", 2): "divide true_divide div",
    ("//", 2): "floor_divide",
    ("%", 2): "remainder",
    ("-", 1): "negative neg",
    ("<", 2): "less lt",
    ("<=", 2): "less_equal le",
    (">", 2): "greater gt",
    (">=", 2): "greater_equal ge",
    ("==", 2): "equal eq",
    ("!=", 2): "not_equal ne",
    ("&", 2): "bitwise_and",
    ("|", 2): "bitwise_or",
    ("^", 2): "bitwise_xor",
    ("~", 1): "invert bitwise_not",
    ("<<", 2): "left_shift bitwise_left_shift",
    (">>", 2): "right_shift bitwise_right_shift",
    ("pow", 2): "power",
    ("minimum", 2): "clamp_max",
    ("maximum", 2): "clamp_min",
    ("abs", 1): "absolute fabs",
    ("round", 1): "rint around",
    ("asin", 1): "arcsin",
    ("acos", 1): "arccos",
    ("atan", 1): "arctan",
    ("atan2", 2): "arctan2",
    ("sigmoid", 1): "expit",
    ("f32", 1): "float",
    ("f16", 1): "half",
    ("bf16", 1): "bfloat16",
    ("f64", 1): "double",
    ("i32", 1): "int",
    ("i64", 1): "long",
}
_PRIMITIVES = {
    **{name: (name, arity) for name, arity in _core.functions().items()},
    **{name: ours for ours, names in _SYNONYMS.items() for name in names.split()},
}


def _clip(step: _Step, x: Any, min: Any = None, max: Any = None) -> Any:
    if min is None:
        return x if max is None else step("minimum", x, max)
    return step("maximum", x, min) if max is None else step("clip", x, min, max)


def _gelu(step: _Step, x: Any, approximate: str = "none") -> Any:
    if approximate == "tanh":
        return 0.5 * x * (1 + step("tanh", (2 / np.pi) ** 0.5 * (x + 0.044715 * x * x * x)))
    return 0.5 * x * (1 + step("erf", x * 0.5**0.5))


def _activation(steps: _Step) -> _Step:
    def activation(step: _Step, x: Any, inplace: bool = False) -> Any:
        if inplace:
            raise TypeError("a formula changes no value in place")
        return steps(step, x)

    return activation


def _logical(sign: str) -> _Step:
    return lambda step, x1, x2: step(sign, step("bool", x1), step("bool", x2))


_COMPOSITES: dict[str, _Step] = {
    "clip": _clip,
    "clamp": _clip,
    "positive": lambda step, x: x,
    "square": lambda step, x: x * x,
    "reciprocal": lambda step, x: 1 / x,
    "logical_and": _logical("&"),
    "logical_or": _logical("|"),
    "logical_xor": _logical("^"),
    "logical_not": lambda step, x: ~step("bool", x),
    "relu": _activation(lambda step, x: step("where", x <= 0, 0, x)),
    "silu": _activation(lambda step, x: x * step("sigmoid", x)),
    "gelu": _gelu,
}


def apply_foreign(step: _Step, name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
    if name in _COMPOSITES:
        renamed = {key.removeprefix("a_"): value for key, value in kwargs.items()}
        try:
            inspect.signature(_COMPOSITES[name]).bind(step, *args, **renamed)
        except TypeError as error:
            raise TypeError(f"{name} in a formula: {error}") from None
        return _COMPOSITES[name](step, *args, **renamed)
    if name not in _PRIMITIVES:
        raise TypeError(f"{name} is not one of the element-wise functions that a formula can use")
    spelling, arity = _PRIMITIVES[name]
    if kwargs or len(args) != arity:
        raise TypeError(f"in a formula, {name} takes {arity} by position and no other argument")
    return step(spelling, *args)


def cast_name(dtype: Any) -> str:
    is_torch = type(dtype).__module__ == "torch"
    name = str(dtype).removeprefix("torch.") if is_torch else np.dtype(dtype).name
    if name not in TYPE_NAMES:
        raise TypeError(f"a formula cannot cast to {name}")
    return TYPE_NAMES[name]
