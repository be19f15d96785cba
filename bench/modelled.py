"""Runs `tilecast profile`, which models the time of a call on an NPU."""

from __future__ import annotations

import ast
import json
import subprocess
import sys
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]
BAD_INPUT = 2


@dataclass(frozen=True)
class Profiler:
    program: str
    chip: str | None = None
    cores: int | None = None

    def run(self, call: list[str], *options: str) -> Json:
        """The report of `--json`. If the call is refused, it has only `error` and `refused`."""
        command = [self.program, "profile", *call, "--json", *options]
        command += [f"--chip={self.chip}"] if self.chip else []
        command += [f"--cores={self.cores}"] if self.cores else []
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", check=False
        )
        if done.returncode == BAD_INPUT or not done.stdout:
            message = done.stderr.strip().removeprefix("tilecast: error: ")
            return {
                "error": message or f"exit status {done.returncode}",
                "refused": done.returncode == BAD_INPUT,
            }
        report: Json = json.loads(done.stdout)
        if not report["error"] and not report["launches"]:
            report["error"] = "the result is empty"
        return report


def call_of(case: Json) -> list[str]:
    """The program's arguments for an entry of a cases file."""
    if "formula" not in case:
        factors = [f"--{name}={case[name]}" for name in ("alpha", "beta") if name in case]
        return [case["op"], *case["inputs"], *factors]
    text, inputs = case["formula"], case["inputs"]
    listed, colon, rest = text.partition(":")
    body = with_casts(rest if colon else text, case.get("outputs", []))
    if isinstance(inputs, list):
        return [f"{listed}: {body}" if colon else body, *inputs]
    names = [name.strip() for name in listed.split(",")] if colon else list(inputs)
    return [f"{', '.join(names)}: {body}", *(inputs[name] for name in names)]


def with_casts(statements: str, dtypes: list[str]) -> str:
    """`profile` gives outputs their results' types, so those of a case are written as casts."""
    try:
        tree = ast.parse(statements.strip())
    except SyntaxError:
        return statements  # The program says what is wrong.
    last = tree.body[-1] if tree.body else None
    if not dtypes or not isinstance(last, ast.Expr):
        return statements
    results = last.value.elts if isinstance(last.value, ast.Tuple) else [last.value]
    if len(results) != len(dtypes):
        sys.exit(f"npu.py: 'outputs' must list one dtype for each result of {statements!r}")
    casts = [f"{t}({ast.unparse(result)})" for t, result in zip(dtypes, results, strict=True)]
    return "; ".join([*map(ast.unparse, tree.body[:-1]), ", ".join(casts)])


def print_heading(cells: list[str]) -> None:
    print_row(cells)
    print_row(["---"] * len(cells))


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |", flush=True)


def print_list(title: str, items: list[str]) -> None:
    if items:
        print(f"\n{title}:\n\n" + "\n".join(f"- {item}" for item in items))
