"""Turns a Python function into a formula's text, by calling it on values that record each step."""

from __future__ import annotations

import contextvars
import inspect
import itertools
import numbers
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import numpy as np

from . import _core
from ._foreign_functions import apply_foreign, cast_name

_FUNCTIONS = _core.functions()
_serials = itertools.count()
_is_tracing = contextvars.ContextVar("is_tracing", default=False)


def _operator(sign: str, reflected: bool = False) -> Callable[..., Any]:
    def method(*operands: Any) -> Traced:
        return step(sign, *(operands[::-1] if reflected else operands))

    return method


def _refusal(message: str) -> Callable[..., NoReturn]:
    def method(*arguments: Any, **keywords: Any) -> NoReturn:
        raise TypeError(message)

    return method


class Traced:
    """An input, a constant, or a step on earlier values. Only a step has operands."""

    __slots__ = ("_is_input", "_operands", "_serial", "_spelling")

    def __init__(
        self, spelling: str, operands: Sequence[Traced] = (), is_input: bool = False
    ) -> None:
        self._spelling = spelling
        self._operands = operands
        self._is_input = is_input
        self._serial = next(_serials)

    __add__, __radd__ = _operator("+"), _operator("+", True)
    __sub__, __rsub__ = _operator("-"), _operator("-", True)
    __mul__, __rmul__ = _operator("*"), _operator("*", True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", True)
    __floordiv__, __rfloordiv__ = _operator("//"), _operator("//", True)
    __mod__, __rmod__ = _operator("%"), _operator("%", True)
    __pow__, __rpow__ = _operator("**"), _operator("**", True)
    __and__, __rand__ = _operator("&"), _operator("&", True)
    __or__, __ror__ = _operator("|"), _operator("|", True)
    __xor__, __rxor__ = _operator("^"), _operator("^", True)
    __lshift__, __rlshift__ = _operator("<<"), _operator("<<", True)
    __rshift__, __rrshift__ = _operator(">>"), _operator(">>", True)
    __lt__, __le__ = _operator("<"), _operator("<=")
    __gt__, __ge__ = _operator(">"), _operator(">=")
    __eq__, __ne__ = _operator("=="), _operator("!=")  # type: ignore[assignment]
    __neg__, __invert__, __abs__ = _operator("-"), _operator("~"), _operator("abs")
    __floor__, __ceil__, __trunc__ = _operator("floor"), _operator("ceil"), _operator("trunc")

    __bool__ = _refusal(
        "a traced value is neither true nor false, so `if`, `and`, `or`, `not`, `min`, `max` and "
        "chained comparisons cannot use it; write tc.where(condition, a, b), &, |, ~, tc.minimum "
        "or tc.maximum"
    )
    __float__ = __int__ = __index__ = _refusal(
        "a traced value is not one number; write tc.exp(x) for math.exp(x), and tc.f32(x) or "
        "tc.i64(x) for float(x) or int(x)"
    )
    __array__ = __getitem__ = __matmul__ = __rmatmul__ = _refusal(
        "a traced value is not an array: a formula works on each element alone"
    )

    def __pos__(self) -> Traced:
        return self

    def __round__(self, digits: None = None) -> Traced:
        if digits is not None:
            raise TypeError("a formula rounds only to whole numbers")
        return step("round", self)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: Any, **kwargs: Any) -> Any:
        name = ufunc.__name__ if method == "__call__" else f"{ufunc.__name__}.{method}"
        return apply_foreign(step, name, args, kwargs)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        return apply_foreign(step, function.__name__, args, kwargs)

    @classmethod
    def __torch_function__(cls, function: Any, types: Any, args: Any, kwargs: Any = None) -> Any:
        return apply_foreign(step, function.__name__.removeprefix("special_"), args, kwargs or {})

    def __getattr__(self, name: str) -> Any:
        """The methods of arrays and tensors, such as `x.exp()` and `x.clamp(min=0)`."""
        if name.startswith("_") or name in ("shape", "dtype", "ndim", "size", "device", "T"):
            raise AttributeError(f"a traced value has no {name}: a formula serves any operands")
        if name == "where":
            return lambda condition, other: step("where", condition, self, other)
        if name in ("to", "astype"):
            return lambda dtype: step(cast_name(dtype), self)
        return lambda *args, **kwargs: apply_foreign(step, name, (self, *args), kwargs)

    def __repr__(self) -> str:
        return f"<traced {self._spelling}>"


def is_step(operands: Sequence[Any]) -> bool:
    """Whether a call with these operands belongs to a trace."""
    if any(isinstance(x, Traced) for x in operands):
        return True
    return _is_tracing.get() and all(isinstance(x, numbers.Real | np.generic) for x in operands)


def step(spelling: str, *operands: Any) -> Traced:
    return Traced(spelling, [_traced(x) for x in operands])


def _traced(x: Any) -> Traced:
    if isinstance(x, Traced):
        return x
    if isinstance(x, np.ndarray) and x.ndim == 0:  # NumPy makes these of scalars that it compares.
        x = x[()]
    if isinstance(x, bool | np.bool_):
        return Traced(repr(bool(x)))
    if isinstance(x, numbers.Real):
        return Traced(f"({int(x) if isinstance(x, numbers.Integral) else float(x)!r})")
    advice = "; pass it as an argument" if hasattr(x, "__dlpack__") else ""
    raise TypeError(f"a formula's constants are real numbers, not {type(x).__name__}{advice}")


def inline(callee: _core.Callee, operands: Sequence[Any]) -> tuple[Traced, ...]:
    """The callee's own steps, on these operands."""
    if callee.is_named:
        if not {"value", "condition"}.issuperset(callee.roles):
            raise TypeError(f"{callee.name} is not element-wise, so a formula cannot call it")
        callee = callee.form([factor_kind(x) for x in operands[len(callee.roles) :]])
    values: list[Traced] = []
    for kind, detail, earlier in callee.nodes:
        if earlier:
            values.append(Traced(detail, [values[index] for index in earlier]))
        else:
            values.append(_traced(operands[detail] if kind == "input" else detail))
    return tuple(values[node] for node in callee.outputs)


def factor_kind(factor: Any) -> str:
    if isinstance(factor, int | float) and factor in (0, 1):
        return "one" if factor else "zero"
    return "other"


def trace(function: Callable[..., Any], signature: inspect.Signature) -> str:
    for parameter in signature.parameters.values():
        _check(parameter)
    inputs = {name: Traced(name, is_input=True) for name in signature.parameters}
    call = inspect.BoundArguments(signature, inputs)  # type: ignore[arg-type]
    token = _is_tracing.set(True)
    try:
        result = function(*call.args, **call.kwargs)
    finally:
        _is_tracing.reset(token)
    outputs = result if isinstance(result, tuple | list) else (result,)
    if result is None or len(outputs) == 0:
        raise TypeError("a traced function must return a value, or a tuple of values")
    return to_text(list(inputs.values()), [_traced(x) for x in outputs])


def _check(parameter: inspect.Parameter) -> None:
    name, default = parameter.name, parameter.default
    if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
        raise TypeError(f"a traced function must name each input, but has {parameter}")
    is_operand = isinstance(default, int | float | np.generic) or hasattr(default, "__dlpack__")
    if default is not parameter.empty and not is_operand:
        raise TypeError(f"each parameter is an input, so {name} cannot default to {default!r}")


def to_text(inputs: Sequence[Traced], outputs: Sequence[Traced]) -> str:
    """One statement for each step, so that no depth of steps is too deep for the parser."""
    names = {x._serial: x._spelling for x in inputs}
    taken = set(names.values())
    fresh = (name for count in itertools.count(1) if (name := f"t{count}") not in taken)
    lines = [", ".join(names.values()) + ":"] if inputs else []
    for value in _needed_for(outputs):
        if value._operands:
            names[value._serial] = name = next(fresh)
            operands = [names[x._serial] for x in value._operands]
            lines.append(f"{name} = {_expression(value._spelling, operands)}")
        elif not value._is_input:
            names[value._serial] = value._spelling
        elif value._serial not in names:
            raise ValueError(f"{value._spelling} is an input of another traced function")
    return "\n".join([*lines, ", ".join(names[x._serial] for x in outputs)])


def _needed_for(outputs: Sequence[Traced]) -> list[Traced]:
    found: dict[int, Traced] = {}
    pending = list(outputs)
    while pending:
        value = pending.pop()
        if value._serial not in found:
            found[value._serial] = value
            pending += value._operands
    return [found[serial] for serial in sorted(found)]


def _expression(spelling: str, operands: Sequence[str]) -> str:
    if spelling in _FUNCTIONS:
        return f"{spelling}({', '.join(operands)})"
    return spelling + operands[0] if len(operands) == 1 else f" {spelling} ".join(operands)
