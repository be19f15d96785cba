"""The calls that the extension does not take at once: it adapts their operands, or refuses them."""

from __future__ import annotations

import numbers
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _core

_NUMPY_TYPES = frozenset(
    (
        "float32",
        "float16",
        "bfloat16",
        "float64",
        "int8",
        "uint8",
        "int16",
        "int32",
        "int64",
        "bool",
    )
)
_DLPACK_HOST_DEVICES = (1, 3)  # Ordinary and pinned memory.


def adapt_and_run(
    name: str, inputs: Sequence[Any], factors: Sequence[Any], out: Any, backend: str
) -> Any:
    input_labels, factor_labels = ([f"{name}: {p}" for p in ps] for ps in _core.parameters(name))
    factors = [_number(x, label) for x, label in zip(factors, factor_labels, strict=True)]
    if any(map(_is_torch, (*inputs, out))):
        return _run_with_torch(name, inputs, input_labels, factors, out, backend)

    operands = [_input(x, label) for x, label in zip(inputs, input_labels, strict=True)]
    if out is not None:
        return _run_into(name, operands, factors, out, backend)
    for x, operand in zip(inputs, operands, strict=True):
        if isinstance(operand, _core.Borrowed) and hasattr(x, "__array_namespace__"):
            capsule = _core.run(name, operands, factors, None, backend, capsule=True)
            return x.__array_namespace__().from_dlpack(_Exporter(capsule))
    return _core.run(name, operands, factors, None, backend)


def _run_with_torch(
    name: str,
    inputs: Sequence[Any],
    labels: Sequence[str],
    factors: Sequence[Any],
    out: Any,
    backend: str,
) -> Any:
    from . import _torch_dispatch as dispatcher
    from . import _torch_operands as tensors

    def adapt(x: Any, label: str) -> Any:
        if _is_torch(x):
            return tensors.checked(x, label)
        # PyTorch takes a NumPy scalar for a plain number, where NumPy gives it a type.
        return _number(x, label) if isinstance(x, np.generic) else _input(x, label)

    operands = list(map(adapt, inputs, labels))
    if dispatcher.need_dispatcher([*operands, out]):
        if out is not None:
            raise ValueError(
                f"{name}: out cannot be used while PyTorch records gradients or traces"
            )
        return dispatcher.dispatch(name, operands, factors, backend)

    operands = list(map(tensors.borrowed, operands, labels))
    if out is None:
        return tensors.run(name, operands, factors, backend)
    if _is_torch(out):
        return tensors.run_into(name, operands, factors, out, backend)
    return _run_into(name, operands, factors, out, backend)


def _run_into(
    name: str, operands: Sequence[Any], factors: Sequence[Any], out: Any, backend: str
) -> Any:
    label = f"{name}: out"
    if not isinstance(out, np.ndarray):
        if not hasattr(out, "__dlpack__"):
            raise TypeError(f"{label} must be an array or a tensor, but is {type(out).__name__}")
        _core.run(name, operands, factors, _borrow(out, label), backend)
        return out

    array = _plain_array(out, label)
    if _is_usable(array):
        _core.run(name, operands, factors, array, backend)
        return out
    if not array.flags.writeable:
        raise ValueError(f"{label} is read-only")
    if _overlaps_itself(array):
        raise ValueError(f"{label} overlaps itself")
    staged = np.empty(array.shape, array.dtype.newbyteorder("="))
    _core.run(name, operands, factors, staged, backend)
    _bits(array)[...] = _bits(staged)
    return out


def _is_torch(x: Any) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(x, torch.Tensor)


def _number(x: Any, label: str) -> bool | int | float:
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
    if x.dtype.name not in _NUMPY_TYPES:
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
