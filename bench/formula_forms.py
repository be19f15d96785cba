"""The ways in which each library can compute a formula. All are timed, and its fastest counts."""

from __future__ import annotations

import ast
import functools
import math
from collections.abc import Callable, Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import torch
from libraries import Form
from workload import DTYPES, allocate, as_tensor, memory_order, random_operand

import tilecast

jax.config.update("jax_enable_x64", True)

HALVES = ("f16", "bf16")
TORCH_DTYPES = {name: as_tensor(np.zeros(1, dtype)).dtype for name, dtype in DTYPES.items()}
SPELT_ALIKE = [
    *("where", "clip", "abs", "sign", "floor", "ceil", "round", "trunc", "sqrt", "pow"),
    *("isnan", "isinf", "isfinite", "exp", "expm1", "log", "log1p", "log2", "log10"),
    *("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "tanh"),
]
Results = Callable[..., tuple[Any, ...]]


def plain_number(text: str) -> bool | int | float:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    return int(text) if text.lstrip("+-").isdigit() else float(text)


class FormulaWork:
    """The inputs and outputs of a case. Its formula has not been called yet."""

    def __init__(self, entry: dict[str, Any]) -> None:
        self.text = entry["formula"]
        # Only the standard form of a text that tilecast accepts is ever run as Python.
        listed, _, self._body = str(tilecast.fuse(self.text)).partition(":")
        self.names = [name.strip() for name in listed.split(",")]
        given = entry["inputs"]
        self.specs = [given[name] for name in self.names] if isinstance(given, dict) else given
        self.types = [spec.partition(":")[0] for spec in self.specs]
        rng = np.random.default_rng(0)
        self.inputs: list[Any] = [
            random_operand(s, rng) if ":" in s else plain_number(s) for s in self.specs
        ]
        shape = np.broadcast_shapes(*map(np.shape, self.inputs))
        self.outputs = [allocate(shape, DTYPES[name]) for name in entry["outputs"]]
        self.output_types: list[str] = entry["outputs"]

    def has_halves(self) -> bool:
        return any(name in self.types or f"{name}(" in self._body for name in HALVES)

    def spoil_outputs(self) -> None:
        for output in self.outputs:
            output.reshape(-1).view(np.uint8).fill(0xFF)

    def function(self, names: dict[str, Any], convert: Callable[..., Any], wide: bool) -> Results:
        """The formula in a peer's terms. If `wide`, 16-bit floats are computed in f32."""

        def cast(name: str) -> Callable[[Any], Any]:
            if wide and name in HALVES:
                return lambda x: convert(convert(x, name), "f32")
            return lambda x: convert(x, name)

        *statements, last = ast.unparse(ast.parse(self._body.strip())).splitlines()
        typed = zip(self.names, self.types, strict=True)
        lines = [f"{name} = f32({name})" for name, kind in typed if wide and kind in HALVES]
        lines += [*statements, f"return {last}" + ("," if len(self.outputs) == 1 else "")]
        scope = names | {name: cast(name) for name in DTYPES} | {"inf": math.inf, "nan": math.nan}
        exec(f"def formula({', '.join(self.names)}): {'; '.join(lines)}", scope)
        formula: Any = scope["formula"]
        types = self.output_types

        def results(*inputs: Any) -> tuple[Any, ...]:
            return tuple(convert(y, types[i]) for i, y in enumerate(formula(*inputs)))

        return results


def our_forms(work: FormulaWork) -> Iterator[Form]:
    out = tuple(work.outputs) if len(work.outputs) > 1 else work.outputs[0]
    names = {"f": tilecast.fuse(work.text), "inputs": work.inputs, "out": out}
    yield Form("out", "y = f(*inputs, out=out)", names)


def torch_extreme(of_tensors: Callable[..., Any], of_number: Callable[..., Any]) -> Any:
    def extreme(a: Any, b: Any) -> Any:
        if not isinstance(a, torch.Tensor):
            return of_number(b, a)
        return of_tensors(a, b) if isinstance(b, torch.Tensor) else of_number(a, b)

    return extreme


def torch_forms(work: FormulaWork) -> Iterator[Form]:
    functions = {name: getattr(torch, name) for name in [*SPELT_ALIKE, "sigmoid", "erf", "rsqrt"]}
    functions["minimum"] = torch_extreme(torch.minimum, torch.clamp_max)
    functions["maximum"] = torch_extreme(torch.maximum, torch.clamp_min)
    # Inductor itself computes 16-bit floats in f32.
    results = work.function(functions, lambda x, name: x.to(TORCH_DTYPES[name]), wide=False)
    shape = work.outputs[0].shape

    def into(outputs: list[torch.Tensor], *inputs: Any) -> None:
        for output, result in zip(outputs, results(*inputs), strict=True):
            output.copy_(result)

    def allocating(*inputs: Any) -> list[torch.Tensor]:
        return [result.expand(shape).contiguous() for result in results(*inputs)]

    # Every case gets code for its own shapes; without this Dynamo would stop after eight.
    torch.compiler.reset()
    compiled = functools.partial(torch.compile, fullgraph=True, dynamic=False)
    names = {
        "inputs": [as_tensor(x) if isinstance(x, np.ndarray) else x for x in work.inputs],
        "out": [as_tensor(output) for output in work.outputs],
        "into": compiled(into),
        "allocating": compiled(allocating),
    }
    yield Form("out", "y = into(out, *inputs)", names)
    yield Form("allocating", "y = allocating(*inputs)", names)


def jax_forms(work: FormulaWork) -> Iterator[Form]:
    functions = {name: getattr(jnp, name) for name in [*SPELT_ALIKE, "minimum", "maximum"]}
    functions |= {"sigmoid": jax.nn.sigmoid, "erf": jax.lax.erf, "rsqrt": jax.lax.rsqrt}
    # JAX has no strides. It gets each array as that lies in memory, and transposes it in the loop.
    orders = {i: memory_order(spec) for i, spec in enumerate(work.specs) if ":" in spec}
    stored = [jax.device_put(work.inputs[i].transpose(order)) for i, order in orders.items()]

    def whole(results: Results, _donated: Any, *arrays: Any) -> list[Any]:
        inputs = list(work.inputs)
        for (i, order), array in zip(orders.items(), arrays, strict=True):
            inputs[i] = array.transpose(np.argsort(order))
        return [jnp.broadcast_to(y, work.outputs[0].shape) for y in results(*inputs)]

    for wide in (True, False) if work.has_halves() else (False,):
        results = work.function(functions, lambda x, name: x.astype(DTYPES[name]), wide)
        function = functools.partial(whole, results)
        names = {
            "inputs": stored,
            "out": [jnp.zeros(output.shape, output.dtype) for output in work.outputs],
            "donating": jax.jit(function, donate_argnums=0, keep_unused=True),
            "allocating": jax.jit(function),
            "wait": jax.block_until_ready,
        }
        yield Form("donating", "out[:] = y = wait(donating(out, *inputs))", names)
        yield Form("allocating", "y = wait(allocating(None, *inputs))", names)


LIBRARIES = {"tilecast": our_forms, "torch.compile": torch_forms, "jax.jit": jax_forms}
