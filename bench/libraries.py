"""The ways in which each library can compute a case. All are timed, and its fastest counts."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from report import OURS, OURS_ON_TENSORS
from workload import Workload

import tilecast


@dataclass(frozen=True)
class Form:
    """Python statements, so that a timing holds no wrapper of ours.

    They see the inputs as `a`, `b`, `c` and `d`, and leave the result in `y`.
    """

    mode: str  # "out", "allocating" or "donating"
    code: str
    names: dict[str, Any]


def namespace(inputs: list[Any], out: Any, work: Workload, **more: Any) -> dict[str, Any]:
    factors = {"alpha": 1, "beta": 1} | work.factors
    return dict(zip("abcd", inputs, strict=False)) | factors | {"out": out} | more


def both_modes(code: str, names: dict[str, Any]) -> Iterator[Form]:
    """`code` has `{out}` at the end of the arguments of the call that makes the result."""
    yield Form("out", code.format(out=", out=out"), names)
    yield Form("allocating", code.format(out=""), names)


def arguments(work: Workload) -> str:
    return ", ".join([*"abcd"[: len(work.arrays)], *(f"{name}={name}" for name in work.factors)])


def tilecast_forms(work: Workload, inputs: list[Any], out: Any) -> Iterator[Form]:
    names = namespace(inputs, out, work, tc=tilecast)
    yield from both_modes(f"y = tc.{work.op}({arguments(work)}{{out}})", names)


def torch_forms(work: Workload) -> Iterator[Form]:
    if work.op != "fused_mul_add_add":
        codes = [f"y = torch.{work.op}({arguments(work)}{{out}})"]
    elif torch.broadcast_shapes(*(x.shape for x in work.tensors[:3])) != work.expected.shape:
        codes = ["y = torch.add(torch.addcmul(c, a, b), d{out})"]
    else:
        codes = ["y = torch.addcmul(c, a, b{out}).add_(d)"]
        if work.tensors[1].numel() == 1:
            codes.append("y = torch.add(c, a, alpha=b.item(){out}).add_(d)")
    if work.op == "addr" and work.tensors[0].shape == work.expected.shape:
        codes.append("y = torch.mul(a, beta{out}).addcmul_(b[:, None], c, value=alpha)")
    for code in codes:
        yield from both_modes(code, namespace(work.tensors, work.out_tensor, work, torch=torch))


def numpy_forms(work: Workload) -> Iterator[Form]:
    out = work.out_array
    names = namespace(work.arrays, out, work, np=np, spare=np.empty_like(out))
    names |= {name: out.dtype.type(names[name]) for name in ("alpha", "beta")}
    if work.op == "add":
        second = "alpha * b" if work.factors else "b"
        yield from both_modes(f"y = np.add(a, {second}{{out}})", names)
    elif work.op == "where":
        yield Form("out", "y = out; np.copyto(y, c); np.copyto(y, b, where=a)", names)
        yield Form("out", "y = out; y[...] = np.where(a, b, c)", names)
        yield Form("allocating", "y = np.where(a, b, c)", names)
    elif work.op == "addr":
        code = "y = np.multiply((alpha * b)[:, None], c{out}); y += np.multiply(beta, a, out=spare)"
        yield from both_modes(code, names)
    elif np.broadcast_shapes(work.arrays[0].shape, work.arrays[1].shape) == out.shape:
        yield from both_modes("y = np.multiply(a, b{out}); y += c; y += d", names)
    else:
        yield from both_modes("y = np.add(a * b + c, d{out})", names)


def numexpr_forms(work: Workload) -> Iterator[Form]:
    import numexpr

    out = work.out_array
    if out.dtype.kind not in "fi":
        return
    text = {
        "add": "a + alpha * b" if work.factors else "a + b",
        "where": "where(a, b, c)",
        "fused_mul_add_add": "a * b + c + d",
        "addr": "beta * a + alpha * b * c",
    }[work.op]
    names = namespace(work.arrays, out, work, np=np)
    names |= {name: np.asarray(names[name], out.dtype) for name in ("alpha", "beta")}
    if work.op == "addr":
        names["b"] = names["b"][:, None]
    # Compiled beforehand, which `evaluate` would look up on every call.
    used, _ = numexpr.necompiler.getExprNames(text, {})
    signature = [(name, numexpr.necompiler.getType(names[name])) for name in used]
    names["program"] = numexpr.NumExpr(text, signature)
    # Left to allocate, it would widen the narrow types.
    call = f"y = program({', '.join(used)}, out={{}}, casting='unsafe', ex_uses_vml=False)"
    yield Form("out", call.format("out"), names)
    yield Form("allocating", call.format("np.empty_like(out)"), names)


def compiled_forms(work: Workload) -> Iterator[Form]:
    alpha, beta = work.factors.get("alpha", 1), work.factors.get("beta", 1)
    formulas: dict[str, Callable[..., torch.Tensor]] = {
        "add": lambda a, b: torch.add(a, b, alpha=alpha),
        "where": lambda a, b, c: torch.where(a, b, c),
        "fused_mul_add_add": lambda a, b, c, d: a * b + c + d,
        "addr": lambda a, b, c: beta * a + (alpha * b)[:, None] * c,
    }
    formula = formulas[work.op]

    def into(out: torch.Tensor, *inputs: torch.Tensor) -> torch.Tensor:
        return out.copy_(formula(*inputs))

    # Every case gets code for its own shapes; without this Dynamo would stop after eight.
    torch.compiler.reset()
    names = namespace(work.tensors, work.out_tensor, work)
    names["into"] = torch.compile(into, fullgraph=True, dynamic=False)
    names["formula"] = torch.compile(formula, fullgraph=True, dynamic=False)
    inputs = ", ".join("abcd"[: len(work.tensors)])
    yield Form("out", f"y = into(out, {inputs})", names)
    yield Form("allocating", f"y = formula({inputs})", names)


LIBRARIES: dict[str, Callable[[Workload], Iterator[Form]]] = {
    OURS: lambda work: tilecast_forms(work, work.arrays, work.out_array),
    OURS_ON_TENSORS: lambda work: tilecast_forms(work, work.tensors, work.out_tensor),
    "torch": torch_forms,
    "numpy": numpy_forms,
    "numexpr": numexpr_forms,
    "torch.compile": compiled_forms,
}
PEERS = [name for name in LIBRARIES if name not in (OURS, OURS_ON_TENSORS)]
