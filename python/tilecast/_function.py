"""The package's functions: the named operators, the primitives and what `fuse` makes."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable
from typing import Any

from . import _core, _tracing
from ._callees import OPERATORS, parsed

_Parameter = inspect.Parameter

_RULES = """\
Operands are NumPy arrays, CPU torch tensors, other DLPack producers or numbers. They broadcast as
in NumPy and promote as in PyTorch. The result is `out`, which may be or overlap an input, or else
a new array of the kind that came in. `backend` is "cpu", "sim" or "npu". A new result is row-major
with order="C", and has the layout of the first of the largest inputs with order="K".

Raises TypeError or ValueError before anything is written."""


@_core.bypass_dunder_call
class Function(_core.Callable):
    """An element-wise function that makes one pass over memory. `fuse` makes one."""

    def __init__(
        self, callee: _core.Callee, own: inspect.Signature, name: str, doc: str | None
    ) -> None:
        parameters = list(own.parameters.values())
        # Plain values, which torch.compile can read and guard.
        self._key = callee.name if callee.is_named else callee.text
        self._names = tuple(own.parameters)
        self._positional_only = sum(p.kind == p.POSITIONAL_ONLY for p in parameters)
        self._positional = sum(p.kind != p.KEYWORD_ONLY for p in parameters)
        self._defaults = {p.name: p.default for p in parameters if p.default is not p.empty}
        self._input_count = len(callee.roles)
        self._output_count = callee.output_count
        self._is_named = callee.is_named
        self._order = "C" if callee.is_named else "K"
        self._label = callee.name
        super().__init__(callee, self._positional_only, self._positional, self._defaults)

        self._callee = callee
        self._own_signature = own
        options = {"out": None, "backend": "cpu", "order": self._order}
        parameters += [_keyword(option, default) for option, default in options.items()]
        self.__signature__ = own.replace(parameters=parameters)
        self.__name__ = self.__qualname__ = name
        self.__module__ = "tilecast"
        self._doc = inspect.cleandoc(doc) if doc else f"Return {callee.text}\n\n{_RULES}"
        # As for a ufunc: `help` shows no signature of its own for an object like this.
        self.__doc__ = f"{name}{self.__signature__}\n\n{self._doc}"

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        # An ordinary call never comes here. torch.compile reads this in place of the C code.
        torch = sys.modules.get("torch")
        if torch is not None and torch.compiler.is_dynamo_compiling():
            from . import _torch_dispatch

            result = _torch_dispatch.compiled_call(self, args, kwargs)
            if result is not None:
                return result
        return _core.Callable.__call__(self, *args, **kwargs)

    def __str__(self) -> str:
        return self._key

    def __repr__(self) -> str:
        if self._is_exported():
            return f"<tilecast function {self.__name__}>"
        return f"tilecast.fuse({self._key!r})"

    def __reduce__(self) -> str | tuple[Any, ...]:
        if self._is_exported():
            return self.__name__
        bare = [p.replace(annotation=p.empty) for p in self._own_signature.parameters.values()]
        return _restore, (self._key, inspect.Signature(bare), self.__name__, self._doc)

    def _is_exported(self) -> bool:
        return EXPORTED.get(self.__name__) is self


def fuse(formula: str | Callable[..., Any]) -> Function:
    """Make a function that computes a formula in one pass over memory.

    `formula` is a text such as "a * sigmoid(a) * b", or a Python function, which is called once to
    trace its steps. `str` of the result is its text. Raises ValueError for a faulty text.
    """
    if isinstance(formula, Function):
        return formula
    if isinstance(formula, str):
        return _from_callee(parsed(formula), "formula")
    if not callable(formula):
        raise TypeError(f"fuse takes a text or a function, but got {type(formula).__name__}")
    signature = inspect.signature(formula)
    callee = parsed(_tracing.trace(formula, signature))
    if not inspect.isroutine(formula):
        return Function(callee, signature, "formula", None)
    function = Function(callee, signature, formula.__name__, formula.__doc__)
    function.__module__ = formula.__module__
    function.__qualname__ = formula.__qualname__
    return function


def _restore(text: str, signature: inspect.Signature, name: str, doc: str) -> Function:
    return Function(parsed(text), signature, name, doc)


def _keyword(name: str, default: object) -> _Parameter:
    return _Parameter(name, _Parameter.KEYWORD_ONLY, default=default)


def _from_callee(callee: _core.Callee, name: str, doc: str | None = None) -> Function:
    count = len(callee.roles)
    inputs = [_Parameter(p, _Parameter.POSITIONAL_OR_KEYWORD) for p in callee.parameters[:count]]
    factors = [_keyword(p, 1) for p in callee.parameters[count:]]
    return Function(callee, inspect.Signature(inputs + factors), name, doc)


def _primitive(name: str, arity: int) -> Function:
    inputs = {1: "x", 2: "x1, x2", 3: "x, min, max"}[arity]
    doc = f"Return {name}({inputs}), as a formula does. It also serves in a traced function."
    return _from_callee(_core.parse(f"{name}({inputs})"), name, f"{doc}\n\n{_RULES}")


EXPORTED = {
    **{name: _primitive(name, n) for name, n in _core.functions().items() if name not in OPERATORS},
    **{name: _from_callee(callee, name) for name, callee in OPERATORS.items()},
}
