"""Serves a problem file to the judge. This text is built into the program.

A byte on the socket passes the turn. Messages are lines of words, and tensors are 8 bytes an
element. A reply that starts with "!" is an error.
"""

import math
import numbers
import os
import re
import sys
import traceback
from collections.abc import Callable
from typing import Any

SOCKET, MESSAGES, TENSORS = 3, 4, 5
KINDS = {bool: "bool", int: "int", float: "float"}


def require(condition: object, message: str) -> None:
    if not condition:
        raise ValueError(message)


def load(path: str) -> dict[str, Any]:
    with open(path, "rb") as file:
        source = file.read()
    try:
        text = source.decode("utf-16" if source[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        text = source.decode("gb18030", "replace")
    sys.path[0] = os.path.dirname(os.path.abspath(path))
    problem: dict[str, Any] = {"__name__": "problem", "__file__": path}
    exec(compile(text, path, "exec"), problem)
    for name, kind, example in (
        ("inputs", dict, '{"x": "... n"}'),
        ("dtypes", list, '["f32", "f16"]'),
    ):
        value = problem.get(name)
        require(isinstance(value, kind) and value, f"it needs a line such as {name} = {example}")
    for name in ("attributes", "ranges", "tolerances"):
        require(isinstance(problem.setdefault(name, {}), dict), f"{name} must be a dict")
    require(callable(problem.get("reference")), "it needs a function named reference")
    return problem


def as_numbers(value: object, count: int) -> list[float]:
    """Gives an empty list unless the value is that many numbers."""
    if not isinstance(value, (list, tuple)) or len(value) != count:
        return []
    return [float(x) for x in value] if all(isinstance(x, numbers.Real) for x in value) else []


def describe_range(name: str, value: object) -> str:
    ends = as_numbers(value, 2)
    require(
        ends and -(2.0**63) <= ends[0] < ends[1] <= 2.0**63,
        f"the range of {name!r} must be (low, high), with low below high and both within 2**63",
    )
    return f"range {ends[0]} {ends[1]}"


def describe_tolerance(dtype: str, value: object) -> str:
    limits = as_numbers(value, 3)
    require(
        dtype in ("f32", "f16", "bf16") and limits and all(x >= 0 for x in limits),
        f"the tolerance of {dtype!r} must be for f32, f16 or bf16, and be (atol, rtol, limit)",
    )
    return " ".join(["tolerance", dtype, *map(str, limits)])


def describe(problem: dict[str, Any]) -> str:
    lines = [describe_tolerance(*item) for item in problem["tolerances"].items()]
    for name in problem["ranges"]:
        require(name in problem["inputs"], f"ranges has {name!r}, which is not an input")
    for name, axes in problem["inputs"].items():
        axis = r"([A-Za-z_]\w*|[1-9]\d{0,6})"
        require(
            str(name).isidentifier()
            and isinstance(axes, str)
            and re.fullmatch(rf"\*|(\.\.\.|{axis})( +{axis})*", axes),
            f'input {name!r} needs a name and a shape such as "*", "...", "... n" or "m 64"',
        )
        lines.append(f"input {name} {axes}")
        if name in problem["ranges"]:
            lines.append(describe_range(name, problem["ranges"][name]))
    for name, choices in problem["attributes"].items():
        require(
            str(name).isidentifier()
            and name not in ("cores", "values")
            and isinstance(choices, list)
            and len({type(choice) for choice in choices}) == 1
            and type(choices[0]) in KINDS,
            f"attribute {name!r} needs a list of only bools, only ints or only floats, "
            "and a name other than cores and values",
        )
        lines.append(" ".join([KINDS[type(choices[0])], name, *map(str, choices)]).strip())
    count = len(problem["inputs"])
    columns = [[d] * (count + 1) if isinstance(d, str) else d for d in problem["dtypes"]]
    for column in columns:
        require(
            isinstance(column, (list, tuple)) and count < len(column) == len(columns[0]),
            "each of dtypes must be a name, or a tuple with one for each input and output",
        )
        lines.append(" ".join(["column", *map(str, column)]))
    return "\n".join(lines)


def wide_type(name: str) -> str:
    return "f8" if "f" in name else "u8" if name == "u64" else "i8"


def answer(problem: dict[str, Any], request: str) -> str:
    import numpy as np

    inputs, outputs = [], []
    attributes: dict[str, Any] = {}
    with open(TENSORS, "r+b", closefd=False) as file:
        file.seek(0)
        for kind, name, *rest in map(str.split, request.splitlines()):
            if kind == "input":
                shape = [int(size) for size in rest]
                data = np.frombuffer(bytearray(file.read(8 * math.prod(shape))), wide_type(name))
                inputs.append((data != 0 if name == "bool" else data).reshape(shape))
            elif kind == "output":
                outputs.append(name)
            else:
                value_type = type(problem["attributes"][name][0])
                attributes[name] = rest[0] == "true" if value_type is bool else value_type(rest[0])
        with np.errstate(all="ignore"):
            results = problem["reference"](*inputs, **attributes)
            results = results if isinstance(results, tuple) else (results,)
            require(len(results) == len(outputs), f"reference must return {len(outputs)} array(s)")
            file.seek(0)
            lines = []
            for name, result in zip(outputs, map(np.asarray, results), strict=True):
                require(result.dtype.kind in "biuf", "reference must return real numbers")
                file.write(
                    (result != 0 if name == "bool" else result).astype(wide_type(name)).tobytes()
                )
                lines.append(" ".join(["shape", *map(str, result.shape)]))
    return "\n".join(lines)


def reply(path: str, work: Callable[[], str]) -> None:
    try:
        text = work()
    except Exception as error:
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == path]
        text = f"!line {lines[-1]}: {type(error).__name__}: {error}" if lines else f"!{error}"
    os.ftruncate(MESSAGES, 0)
    os.pwrite(MESSAGES, text.encode(errors="replace"), 0)
    os.write(SOCKET, b".")


def serve(path: str) -> None:
    problem: dict[str, Any] = {}

    def start() -> str:
        try:
            import numpy  # noqa: F401
        except ImportError:
            return f"!{sys.executable} has no NumPy; install it, or set TILECAST_PYTHON"
        problem.update(load(path))
        return describe(problem)

    reply(path, start)
    while os.read(SOCKET, 1):
        reply(path, lambda: answer(problem, os.pread(MESSAGES, 1 << 20, 0).decode()))


if __name__ == "__main__":
    serve(sys.argv[1])
