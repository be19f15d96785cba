"""The backward pass. Gradients are derived formulas, and so can be derived again."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from . import _core, _tracing
from ._callees import OPERATORS, callee_of, parsed
from ._torch_fakes import is_surely, result_types
from ._torch_packing import Packed, Types, is_symbolic, tensor_places, types_of, unpack
from ._tracing import Traced, step


class _Derivative(NamedTuple):
    text: str
    reads: frozenset[int]  # The operands whose values it needs.
    copies: list[int | None]  # For each result, the operand that it merely repeats.


def remember(ctx: Any, key: str, packed: Packed, is_summed: bool) -> None:
    """`is_summed` says that the results may be smaller than the operands' broadcast shape."""
    places = tensor_places(packed)
    ctx.types = types_of(packed)
    ctx.formula = _as_formula(key, packed, ctx.types) if key in OPERATORS else key
    ctx.packed = packed._replace(tensors=[])
    ctx.roles = callee_of(key).roles
    ctx.looks = [(x.shape, x.dtype) for x in packed.tensors]
    ctx.wanted = [p for p, x in zip(places, packed.tensors, strict=True) if x.requires_grad]
    ctx.is_summed = is_summed
    ctx.set_materialize_grads(False)

    # Saving more would keep tensors alive, and forbid changing them in place.
    outputs = tuple(range(parsed(ctx.formula).output_count))
    reads: set[int] = set()
    for group in _groups(ctx.wanted):
        reads |= _derivative(ctx.formula, ctx.types, group, outputs).reads
    ctx.save_for_backward(
        *(x if p in reads else None for p, x in zip(places, packed.tensors, strict=True))
    )


def backward(ctx: Any, grads: Sequence[Tensor | None]) -> list[Tensor | None]:
    """One gradient for each of the call's tensors."""
    places = tensor_places(ctx.packed)
    given = {output: grad for output, grad in enumerate(grads) if grad is not None}
    if not given:
        return [None] * len(places)
    found = _passed_through(ctx, given)
    groups = _groups([place for place in ctx.wanted if place not in found])
    tensors = [*_inputs(ctx, next(iter(given.values()))), *given.values()] if groups else []
    _, integers, floats, kinds = ctx.packed
    for group in groups:
        text = _derivative(ctx.formula, ctx.types, group, tuple(given)).text
        like = [places.index(place) for place in group]
        results = torch.ops.tilecast.gradients(
            text, tensors, integers, floats, kinds + "t" * len(given), like
        )
        for place, result in zip(group, results, strict=True):
            found[place] = result.squeeze(1) if ctx.roles[place] == "column" else result
    return [found.get(place) for place in places]


def _passed_through(ctx: Any, given: dict[int, Tensor]) -> dict[int, Tensor]:
    """The gradients that are an incoming one as it is. Autograd casts each to its input's type."""
    found: dict[int, Tensor] = {}
    if ctx.is_summed:
        return found
    incoming = dict(enumerate(given.values(), len(ctx.types)))
    shapes = dict(zip(tensor_places(ctx.packed), (shape for shape, _ in ctx.looks), strict=True))
    for group in _groups(ctx.wanted):
        copies = _derivative(ctx.formula, ctx.types, group, tuple(given)).copies
        for place, source in zip(group, copies, strict=True):
            if source in incoming and _is_same_shape(incoming[source].shape, shapes[place]):
                found[place] = incoming[source]
    return found


def _is_same_shape(a: Sequence[int], b: Sequence[int]) -> bool:
    return len(a) == len(b) and all(is_surely(m == n) for m, n in zip(a, b, strict=True))


def _inputs(ctx: Any, grad: Tensor) -> list[Tensor]:
    """The call's tensors, with vectors turned as a formula needs them."""
    tensors = []
    for x, (shape, dtype), place in zip(
        ctx.saved_tensors, ctx.looks, tensor_places(ctx.packed), strict=True
    ):
        x = _stand_in(shape, dtype, grad) if x is None else x
        is_column = place < len(ctx.roles) and ctx.roles[place] == "column"
        tensors.append(x.unsqueeze(1) if is_column else x)
    return tensors


def _stand_in(shape: Sequence[int], dtype: torch.dtype, grad: Tensor) -> Tensor:
    """For a tensor that was not saved. It only lends a gradient its shape and layout."""
    if grad.dtype == dtype and _is_same_shape(grad.shape, shape):
        return grad.detach()
    return grad.new_zeros((), dtype=dtype).expand(shape)


def _groups(wanted: Sequence[int]) -> list[tuple[int, ...]]:
    most = _core.MOST_OUTPUTS
    return [tuple(wanted[start : start + most]) for start in range(0, len(wanted), most)]


@functools.lru_cache(maxsize=1024)
def _derivative(
    text: str, types: Types, wanted: tuple[int, ...], outputs: tuple[int, ...]
) -> _Derivative:
    derived = parsed(text).derivative(types, wanted, outputs)
    nodes = derived.nodes
    sources = [nodes[nodes[cast][2][0]] for cast in derived.outputs]
    return _Derivative(
        derived.text,
        frozenset(detail for kind, detail, _ in nodes if kind == "input"),
        [detail if kind == "input" else None for kind, detail, _ in sources],
    )


def _as_formula(name: str, packed: Packed, types: Types) -> str:
    callee = OPERATORS[name]
    factors = unpack(packed, read_carried=False)[len(callee.roles) :]
    are_one = tuple(not isinstance(x, Tensor) and not is_symbolic(x) and x == 1 for x in factors)
    return _named_formula(name, types, are_one)


@functools.lru_cache(maxsize=1024)
def _named_formula(name: str, types: Types, are_one: tuple[bool, ...]) -> str:
    """A named operator as a formula, which first promotes its inputs."""
    callee = OPERATORS[name]
    dtype = result_types(callee, types, [1] * len(types))[0]
    parameters = [Traced(parameter, is_input=True) for parameter in callee.parameters]
    factors = parameters[len(callee.roles) :]
    inputs = [
        x if role == "condition" else step(dtype, x)
        for x, role in zip(parameters, callee.roles, strict=False)
    ]

    def choose_form(kinds: list[str]) -> Traced:
        """A factor of 0 may leave a term out, whose NaNs must then not reach the gradients."""
        if len(kinds) == len(factors):
            return _tracing.inline(callee.form(kinds), inputs + factors)[0]
        if are_one[len(kinds)]:
            return choose_form([*kinds, "one"])
        zero, other = choose_form([*kinds, "zero"]), choose_form([*kinds, "other"])
        if _tracing.to_text(parameters, [zero]) == _tracing.to_text(parameters, [other]):
            return other
        held = step("f64" if dtype == "f64" else "f32", factors[len(kinds)])
        return step("where", held == 0, zero, other)

    return parsed(_tracing.to_text(parameters, [choose_form([])])).text
