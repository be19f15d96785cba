"""Serves a problem file to the judge. This text is built into the program.

A byte on the socket passes the turn. Messages are lines of words, and tensors are 8 bytes an
element. A reply that starts with "!" is an error.
"""

import ast
import difflib
import json
import math
import numbers
import os
import re
import sys
import traceback
import types
from collections.abc import Callable
from typing import Any

SOCKET, MESSAGES, TENSORS = 3, 4, 5
KINDS = {bool: "bool", int: "int", float: "float", str: "str", list: "list"}
KEYS = ("inputs", "dtypes", "reference", "attributes", "ranges", "tolerances", "skip_values")
# Words for a key that are not spelt like it.
SYNONYMS = {
    **dict.fromkeys(("atol", "rtol", "tol", "tols"), "tolerances"),
    **dict.fromkeys(("attr", "attrs"), "attributes"),
    **dict.fromkeys(("bounds", "domain", "domains"), "ranges"),
}
NARROW_TYPES = {"f32": "f4", "f16": "f2", "bf16": "f4"}


def require(condition: object, message: str) -> None:
    if not condition:
        raise ValueError(message)


def near_misses(tree: ast.Module, names: dict[str, Any]) -> dict[str, str]:
    """Names that the file sets and never reads, with the absent key that each is like."""
    uses = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    read = {use.id for use in uses if isinstance(use.ctx, ast.Load)}
    written = {use.id for use in uses} | {
        node.name for node in tree.body if isinstance(node, ast.FunctionDef)
    }
    absent = [key for key in KEYS if key not in names]
    misses = {}
    for name in sorted((written - read).intersection(names).difference(KEYS)):
        word = SYNONYMS.get(name.lower(), name.lower())
        alike = difflib.get_close_matches(word, absent, 1, 0.75)
        if keys := alike or [key for key in absent if key.rstrip("s") in word.split("_")]:
            misses[name] = keys[0]
    return misses


def load(path: str) -> tuple[dict[str, Any], dict[str, str]]:
    """Gives the file's keys, and its near misses."""
    with open(path, "rb") as file:
        source = file.read()
    try:
        text = source.decode("utf-16" if source[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        text = source.decode("gb18030", "replace")
    sys.path[0] = os.path.dirname(os.path.abspath(path))
    # Dataclasses and pickle look a class's module up by its name.
    module = sys.modules["__problem__"] = types.ModuleType("__problem__")
    module.__file__ = path
    tree = ast.parse(text, path)
    exec(compile(tree, path, "exec"), vars(module))
    problem = dict(vars(module))
    misses = near_misses(tree, problem)
    hints = {key: f" (it has {name!r})" for name, key in misses.items()}
    for name, kind, example in (
        ("inputs", dict, '{"x": "... n"}'),
        ("dtypes", list, '["f32", "f16"]'),
    ):
        value = problem.get(name)
        require(
            isinstance(value, kind) and value,
            f"it needs a line such as {name} = {example}{hints.get(name, '')}",
        )
    for name in ("attributes", "ranges", "tolerances"):
        require(isinstance(problem.setdefault(name, {}), dict), f"{name} must be a dict")
    require(
        callable(problem.get("reference")),
        "it needs a function named reference" + hints.get("reference", ""),
    )
    skipped = problem.setdefault("skip_values", [])
    require(
        isinstance(skipped, list) and all(str(s).isidentifier() and s != "plain" for s in skipped),
        'skip_values must be a list such as ["large", "ties"], without "plain"',
    )
    return problem, misses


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


def describe_attribute(name: str, choices: Any) -> str:
    require(
        str(name).isidentifier()
        and name not in ("cores", "values")
        and isinstance(choices, list)
        and len({type(choice) for choice in choices}) == 1
        and type(choices[0]) in KINDS,
        f"attribute {name!r} needs a list of only bools, only ints, only floats, only strings "
        "or only lists of ints, and a name other than cores and values",
    )
    kind = KINDS[type(choices[0])]
    words = [str(choice).replace(", ", ",") for choice in choices]
    if kind == "str":
        require(
            all(re.fullmatch(r"\w+", word, re.ASCII) for word in words),
            f"the strings of attribute {name!r} must be words of letters, digits and _",
        )
    if kind == "list":
        require(
            all(type(item) is int for choice in choices for item in choice),
            f"the lists of attribute {name!r} must hold only ints",
        )
    return " ".join([kind, name, *words])


def describe(problem: dict[str, Any]) -> str:
    lines = [describe_tolerance(*item) for item in problem["tolerances"].items()]
    lines += [f"skip {kind}" for kind in problem["skip_values"]]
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
    lines += [describe_attribute(*item) for item in problem["attributes"].items()]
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
    narrow_types: dict[str, str] = {}
    with open(TENSORS, "r+b", closefd=False) as file:
        file.seek(0)
        for kind, name, *rest in map(str.split, request.splitlines()):
            if kind == "precision":
                narrow_types = NARROW_TYPES
            elif kind == "input":
                shape = [int(size) for size in rest]
                data = np.frombuffer(bytearray(file.read(8 * math.prod(shape))), wide_type(name))
                data = data.astype(narrow_types.get(name, data.dtype), copy=False)
                inputs.append((data != 0 if name == "bool" else data).reshape(shape))
            elif kind == "output":
                outputs.append(name)
            else:
                value_type = type(problem["attributes"][name][0])
                parse = json.loads if value_type in (bool, list) else value_type
                attributes[name] = parse(rest[0])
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
        keys, misses = load(path)
        problem.update(keys)
        return "\n".join([describe(problem), *(f"misspelt {a} {b}" for a, b in misses.items())])

    reply(path, start)
    while os.read(SOCKET, 1):
        reply(path, lambda: answer(problem, os.pread(MESSAGES, 1 << 20, 0).decode()))


if __name__ == "__main__":
    serve(sys.argv[1])
