"""The calls that the extension does not take at once: it adapts their operands, or refuses them."""

from __future__ import annotations

import itertools
import numbers
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core, _tracing
from ._foreign_functions import TYPE_NAMES

if TYPE_CHECKING:
    from ._function import Function

_DLPACK_HOST_DEVICES = (1, 3)  # Ordinary and pinned memory.


def adapt_and_run(
    function: Function, operands: Sequence[Any], outs: Sequence[Any], backend: str, order: str
) -> Any:
    if _tracing.is_step(operands):
        if any(out is not None for out in outs):
            raise TypeError(f"{function._label}: out cannot be used in a traced function")
        results: Sequence[Any] = _tracing.inline(function._callee, operands)
    elif any(map(_is_torch, (*operands, *outs))):
        results = _run_with_torch(function, operands, outs, backend, order)
    else:
        results = _run_without_torch(function._callee, operands, outs, backend, order)
    return results[0] if len(results) == 1 else tuple(results)


def _labels(callee: _core.Callee) -> list[str]:
    return [f"{callee.name}: {parameter}" for parameter in callee.parameters]


def _out_labels(callee: _core.Callee) -> list[str]:
    count = callee.output_count
    return [f"{callee.name}: out" + (f"[{i}]" if count > 1 else "") for i in range(count)]


def _adapted(callee: _core.Callee, operands: Sequence[Any], adapt_input: Any) -> list[Any]:
    count = len(callee.roles)
    return [
        adapt_input(x, label) if i < count else _number(x, label)
        for i, (x, label) in enumerate(zip(operands, _labels(callee), strict=True))
    ]


def _run_without_torch(
    callee: _core.Callee, operands: Sequence[Any], outs: Sequence[Any], backend: str, order: str
) -> list[Any]:
    adapted = _adapted(callee, operands, _input)
    namespaces = [
        x.__array_namespace__
        for x, operand in zip(operands, adapted, strict=True)
        if isinstance(operand, _core.Borrowed) and hasattr(x, "__array_namespace__")
    ]

    def from_capsule(capsule: object) -> Any:
        return namespaces[0]().from_dlpack(_Exporter(capsule))

    return _run(callee, adapted, outs, backend, order, from_capsule if namespaces else None)


def _run_with_torch(
    function: Function, operands: Sequence[Any], outs: Sequence[Any], backend: str, order: str
) -> list[Any]:
    from . import _torch_dispatch as dispatcher
    from . import _torch_operands as tensors

    def adapt(x: Any, label: str) -> Any:
        if _is_torch(x):
            return tensors.checked(x, label)
        # PyTorch takes a NumPy scalar for a plain number, where NumPy gives it a type.
        is_number = isinstance(x, np.generic) or _is_symbolic(x)
        return _number(x, label) if is_number else _input(x, label)

    callee = function._callee
    adapted = _adapted(callee, operands, adapt)
    for out, label in zip(outs, _out_labels(callee), strict=True):
        if _is_torch(out):
            tensors.check_writable(out, label)
    if dispatcher.need_dispatcher([*adapted, *outs]):
        return dispatcher.dispatch(
            function, list(map(tensors.copied, adapted)), outs, backend, order
        )

    adapted = list(map(tensors.borrowed, adapted, _labels(callee)))
    results = _run(callee, adapted, outs, backend, order, tensors.from_dlpack)
    tensors.mark_written([out for out in outs if _is_torch(out)])
    return results


def _run(
    callee: _core.Callee,
    operands: Sequence[Any],
    outs: Sequence[Any],
    backend: str,
    order: str,
    from_capsule: Any,
) -> list[Any]:
    """Without `from_capsule`, a new result is a NumPy array."""
    targets = tuple(map(_target, outs, _out_labels(callee)))
    staged = [i for i, out in enumerate(outs) if _is_staged(out)]
    for i, j in itertools.product(staged, range(len(outs))):
        if i != j and isinstance(outs[j], np.ndarray) and np.shares_memory(outs[i], outs[j]):
            raise ValueError(f"{callee.name}: out[{i}] and out[{j}] overlap")
    results = _core.run(callee, tuple(operands), targets, backend, order, from_capsule is not None)
    if results is None:
        raise TypeError(f"{callee.name}: an argument cannot be used")
    for i in staged:
        _bits(np.asarray(outs[i]))[...] = _bits(targets[i])
    return [
        out if out is not None else from_capsule(new) if from_capsule else new
        for out, new in zip(outs, results, strict=True)
    ]


def _target(out: Any, label: str) -> Any:
    """What the engines write to in place of `out`."""
    if out is None:
        return None
    if _is_torch(out):
        from ._torch_operands import borrowed_memory

        return borrowed_memory(out, label)
    if not isinstance(out, np.ndarray):
        if not hasattr(out, "__dlpack__"):
            raise TypeError(f"{label} must be an array or a tensor, but is {type(out).__name__}")
        return _borrow(out, label)

    array = _plain_array(out, label)
    if not _is_staged(array):
        return array
    if not array.flags.writeable:
        raise ValueError(f"{label} is read-only")
    if _overlaps_itself(array):
        raise ValueError(f"{label} overlaps itself")
    return np.empty(array.shape, array.dtype.newbyteorder("="))


def _is_staged(out: Any) -> bool:
    return isinstance(out, np.ndarray) and not _is_usable(out)


def _is_symbolic(x: Any) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(x, torch.SymInt | torch.SymFloat)


def _is_torch(x: Any) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(x, torch.Tensor)


def _number(x: Any, label: str) -> bool | int | float:
    if _is_symbolic(x):
        return x
    if isinstance(x, bool | np.bool_):
        return bool(x)
    if isinstance(x, numbers.Integral) and not isinstance(x, np.timedelta64):
        return int(x)
    if isinstance(x, float | np.floating) or (
        isinstance(x, np.generic) and x.dtype.name == "bfloat16"
    ):
        return float(x)
    raise TypeError(f"{label} must be a bool, an int or a float, but is {type(x).__name__}")


def _input(x: Any, label: str) -> Any:
    if isinstance(x, np.ndarray | np.generic):
        array = _plain_array(x, label)
        return array if _is_usable(array) else _usable_copy(array)
    if isinstance(x, int | float):
        return _number(x, label)
    if hasattr(x, "__dlpack__"):
        return _borrow(x, label)
    raise TypeError(
        f"{label} must be an array, a tensor or a real number, but is {type(x).__name__}"
    )


def _plain_array(x: Any, label: str) -> np.ndarray:
    masked = sys.modules.get("numpy.ma")
    if masked is not None and isinstance(x, masked.MaskedArray):
        raise TypeError(f"{label} is a masked array, whose mask would be lost")
    if x.dtype.name not in TYPE_NAMES:
        raise TypeError(f"{label} has the unsupported type {x.dtype}")
    return np.asarray(x)


def _is_usable(array: np.ndarray) -> bool:
    return array.dtype.isnative and array.flags.aligned


def _bits(array: np.ndarray) -> np.ndarray:
    """The elements as integers, which NumPy swaps and copies without touching a NaN's payload."""
    return array.view(np.dtype(f"u{array.itemsize}").newbyteorder(array.dtype.byteorder))


def _usable_copy(array: np.ndarray) -> np.ndarray:
    """Broadcast axes stay broadcast, so only distinct elements take room."""
    distinct = array[(*(slice(None if stride else 1) for stride in array.strides), ...)]
    copy = np.empty(distinct.shape, array.dtype.newbyteorder("="))
    _bits(copy)[...] = _bits(distinct)
    return np.broadcast_to(copy, array.shape)


def _overlaps_itself(array: np.ndarray) -> bool:
    """If two elements meet, so do two that first differ on some axis where one of them is at 0."""
    while array.ndim > 0 and array.size > 0:
        if np.shares_memory(array[:1], array[1:]):
            return True
        array = array[0, ...]
    return False


def _borrow(x: Any, label: str) -> _core.Borrowed:
    if hasattr(x, "__dlpack_device__") and x.__dlpack_device__()[0] not in _DLPACK_HOST_DEVICES:
        raise ValueError(f"{label} is not on the CPU")
    try:
        try:
            capsule = x.__dlpack__(max_version=(1, 0))
        except TypeError:  # A producer from before DLPack 1.0.
            capsule = x.__dlpack__()
    except (BufferError, RuntimeError) as error:
        raise TypeError(f"{label} cannot be read through DLPack: {error}") from error
    return _core.borrow(capsule, label, writable=False)


class _Exporter:
    """Offers a result to another library's `from_dlpack`."""

    def __init__(self, capsule: object) -> None:
        self._capsule = capsule

    def __dlpack__(self, **options: Any) -> object:
        return self._capsule

    def __dlpack_device__(self) -> tuple[int, int]:
        return (1, 0)
