"""Times formulas beside torch.compile and jax.jit. See docs/performance.md."""

from __future__ import annotations

import os

import environment

# LLVM's OpenMP spins for 200 ms after a call, and every turn would have to wait that out.
os.environ.setdefault("KMP_BLOCKTIME", "1")
if __name__ == "__main__":
    environment.restart_with(environment.sleef() | environment.REUSED_MEMORY)

import argparse
import json
import sys
import time
from importlib import metadata
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np
import torch
from formula_forms import LIBRARIES, FormulaWork
from libraries import Form
from program import Program
from report import OURS, figure, table
from timing import Entrant, race

import tilecast

PEERS = [name for name in LIBRARIES if name != OURS]
SMALL_CALLS = [("a * sigmoid(a) * b", "add", 2), ("(a - b) * rsqrt(c) + d", "fused_mul_add_add", 4)]


def sample(result: Any) -> np.ndarray:
    """Elements from all over a result of any library."""
    step = 101
    if isinstance(result, torch.Tensor):
        return result.reshape(-1)[::step].double().numpy()
    return np.asarray(result).reshape(-1)[::step].astype(np.float64)


def agrees(got: np.ndarray, ours: np.ndarray, dtype: str) -> bool:
    """Loose, as a peer may round every step. It is to catch a peer that computes something else."""
    tolerance = {"f64": 1e-9, "f16": 0.02, "bf16": 0.1}.get(dtype, 1e-4)
    slack = tolerance if "f" in dtype else int(dtype != "bool")
    close = np.isclose(got, ours, rtol=tolerance, atol=slack, equal_nan=True)
    return bool(close.mean() > 0.99)


def first_calls(work: FormulaWork, libraries: list[str]) -> list[tuple[Entrant, float]]:
    """Runs and checks every form, and gives the time of that first call."""
    entrants = []
    ours: list[np.ndarray] = []
    for library in libraries:
        for form in LIBRARIES[library](work):
            work.spoil_outputs()
            start = time.perf_counter()
            exec(form.code, form.names)
            entrants.append((Entrant(library, form), time.perf_counter() - start))
            results = form.names.pop("y")
            samples = [sample(y) for y in (work.outputs if form.mode == "out" else results)]
            ours = ours or samples
            if not all(map(agrees, samples, ours, work.output_types)):
                sys.exit(f"{library} and tilecast disagree on {work.text}")
    return entrants


def measure(entry: dict[str, Any], libraries: list[str], rounds: int) -> dict[str, Any]:
    work = FormulaWork(entry)
    start = time.perf_counter()
    tilecast.fuse(work.text)
    parsing = time.perf_counter() - start
    entrants = first_calls(work, libraries)
    race([entrant for entrant, _ in entrants], rounds)
    result: dict[str, Any] = {"name": entry["name"], "seconds": {}, "form": {}, "wait": {}}
    for library in libraries:
        own = [pair for pair in entrants if pair[0].library == library]
        best, first = min(own, key=lambda pair: pair[0].best)
        result["seconds"][library] = best.best
        result["form"][library] = best.form.mode
        result["wait"][library] = max(first - best.best, 0) + (parsing if library == OURS else 0)
    return result


def small_calls(program: Program, rounds: int) -> list[dict[str, Any]]:
    """A formula beside a named operator with as many operands, on 16 elements."""
    rows = []
    for text, op, count in SMALL_CALLS:
        for caller, ones in (("NumPy", np.ones), ("PyTorch", torch.ones)):
            dtype: Any = np.float32 if caller == "NumPy" else torch.float32
            names: dict[str, Any] = {name: ones(16, dtype=dtype) for name in "abcdo"}
            code = f"y = f({', '.join('abcd'[:count])}, out=o)"
            functions = tilecast.fuse(text), getattr(tilecast, op)
            pair = [Entrant(OURS, Form("out", code, names | {"f": f})) for f in functions]
            race(pair, rounds)
            rows.append(
                {"formula": text, "op": op, "from": caller, "seconds": [e.best for e in pair]}
            )
        entries = [
            {"name": "", "op": callee, "inputs": ["f32:16"] * count} for callee in (text, op)
        ]
        seconds = [program.time("small", entry, 1)["seconds"] for entry in entries]
        rows.append({"formula": text, "op": op, "from": "C++", "seconds": seconds})
    return rows


def summary(cases: list[dict[str, Any]]) -> dict[str, float]:
    figures = {"longest_wait": max(case["wait"][OURS] for case in cases)}
    for key in ("speed_up", "share"):
        values = [case[key] for case in cases if key in case]
        if values:
            figures |= {f"geomean_{key}": geometric_mean(values), f"worst_{key}": min(values)}
    return figures


def tables(results: dict[str, Any]) -> str:
    libraries, total = results["libraries"], results["summary"]

    def ratios(speed_up: float | None, share: float) -> list[str]:
        return [f"{speed_up:.2f}×" if speed_up else "n/a", f"{share:.0%}"]

    def times(case: dict[str, Any], key: str) -> list[str]:
        return [f"`{case['name']}`", *(figure(case[key][name] * 1e3) for name in libraries)]

    speed = [times(c, "seconds") + ratios(c.get("speed_up"), c["share"]) for c in results["large"]]
    for label, key in (("**Geometric mean**", "geomean"), ("**Worst**", "worst")):
        figures = ratios(total.get(f"{key}_speed_up"), total[f"{key}_share"])
        speed.append([label, *[""] * len(libraries), *figures])
    small = [
        [f"`{row['formula']}`", f"`{row['op']}`", row["from"]]
        + [figure(seconds * 1e9) for seconds in row["seconds"]]
        + [f"{row['seconds'][0] / row['seconds'][1]:.2f}×"]
        for row in results["small"]
    ]
    parts = [
        table(["Case (ms)", *libraries, "Over the better peer", "Share of the limit"], speed),
        table(["First call's wait (ms)", *libraries], [times(c, "wait") for c in results["large"]]),
        table(["Small call", "Beside", "From", "Formula (ns)", "Named (ns)", "Ratio"], small, 3),
    ]
    return "\n\n".join(parts)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--cases", type=Path, default=Path(__file__).with_name("formulas.json"), metavar="FILE")
    add("--filter", default="", metavar="TEXT", help="only cases whose name contains this")
    add("--peers", nargs="*", choices=PEERS, default=PEERS, help="default: all")
    add("--rounds", type=int, default=10, choices=range(1, 1000), metavar="N", help="default: 10")
    add("--program", metavar="FILE", help="the tilecast program, which measures the memory limit")
    add("--json", action="store_true", help="print one JSON document in place of the tables")
    return parser


def main() -> None:
    parser = make_parser()
    options = parser.parse_args()
    try:
        listed = json.loads(options.cases.read_text())["large"]
        entries = [entry for entry in listed if options.filter in entry["name"]]
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"cannot read the cases in {options.cases}: {error}")
    if not entries or not all("formula" in entry and "outputs" in entry for entry in entries):
        parser.error("expected one or more large cases, each with 'formula' and 'outputs'")
    program = Program(options.program)
    # JAX takes every CPU that the process may use, so the others do too.
    threads = len(os.sched_getaffinity(0))
    tilecast.set_num_threads(threads)
    torch.set_num_threads(threads)

    peers = [peer for peer in PEERS if peer in options.peers]
    results: dict[str, Any] = {
        "threads": threads,
        "versions": {name: metadata.version(name) for name in ("torch", "jax")},
        "libraries": [OURS, *peers],
        "large": [],
    }
    if "torch.compile" in peers:
        results["compiled_instruction_set"] = environment.compiled_instruction_set()
    for entry in entries:
        print(entry["name"], file=sys.stderr)
        # The program also checks our result against the scalar evaluator.
        own = program.time("large", entry, threads)
        case = measure(entry, results["libraries"], options.rounds)
        case |= {"limit_seconds": own["limit_seconds"], "share": own["share"]}
        if peers:
            case["speed_up"] = min(case["seconds"][peer] for peer in peers) / case["seconds"][OURS]
        results["large"].append(case)
    results["small"] = small_calls(program, options.rounds)
    results["summary"] = summary(results["large"])
    print(json.dumps(results, indent=1) if options.json else tables(results))


if __name__ == "__main__":
    main()
