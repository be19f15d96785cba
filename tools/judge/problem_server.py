"""Serves a problem file to the judge. This text is built into the program.

A byte on the socket passes the turn. Messages are lines of words, and tensors are 8 bytes an
element. A reply that starts with "!" is an error.
"""

import ast
import difflib
import importlib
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
REFERENCES = ("reference", "torch_reference")
KEYS = (
    *("inputs", "dtypes", "attributes", "ranges", "tolerances", "skip_values"),
    *("axis_ranges", "cases", "generate_cases", *REFERENCES),
)
# Words for a key that are not spelt like it.
SYNONYMS = {
    **dict.fromkeys(("atol", "rtol", "tol", "tols"), "tolerances"),
    **dict.fromkeys(("attr", "attrs"), "attributes"),
    **dict.fromkeys(("bounds", "domain", "domains"), "ranges"),
    **dict.fromkeys(("axis_bounds", "axis_limits", "size_ranges", "sizes"), "axis_ranges"),
}
NARROW_TYPES = {"f32": "f4", "f16": "f2", "bf16": "f4"}
TORCH_TYPES = {"f32": "float32", "f16": "float16", "bf16": "bfloat16"}
PACKAGES = {"numpy": "NumPy", "torch": "PyTorch"}
MOST_ELEMENTS, MOST_AXES, MOST_CASES, MOST_TERMS = 1 << 26, 64, 10000, 16
TERM = r"([A-Za-z_]\w*|[1-9][0-9]{0,7})"
SIZE = rf"{TERM}([*+-]{TERM}){{0,{MOST_TERMS - 1}}}"


def require(condition: object, message: str) -> None:
    if not condition:
        raise ValueError(message)


def names_read(tree: ast.Module) -> set[str]:
    """To append to a list is not to read it."""
    nodes = list(ast.walk(tree))
    grown = {
        node.value
        for node in nodes
        if isinstance(node, ast.Attribute) and node.attr in ("append", "extend")
    }
    uses = [node for node in nodes if isinstance(node, ast.Name) and node not in grown]
    return {use.id for use in uses if isinstance(use.ctx, ast.Load)}


def near_misses(tree: ast.Module, names: dict[str, Any]) -> dict[str, str]:
    """Names that the file sets and never reads, with the absent key that each is like."""
    written = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} | {
        node.name for node in tree.body if isinstance(node, ast.FunctionDef)
    }
    present = {*names, *(REFERENCES if names.keys() & REFERENCES else ())}
    absent = [key for key in KEYS if key not in present]
    misses = {}
    unread = written - names_read(tree) - {"reference_formula"}
    for name in sorted(unread.intersection(names).difference(KEYS)):
        word = SYNONYMS.get(name.lower(), name.lower())
        alike = difflib.get_close_matches(word, absent, 1, 0.75)
        if keys := alike or [key for key in absent if key.rstrip("s") in word.split("_")]:
            misses[name] = keys[0]
    return misses


def take_cases(problem: dict[str, Any], tree: ast.Module) -> list[str]:
    """Gives warnings. A file may use the name `cases` for something of its own."""
    example = "cases = ['f32:3x5 f32:5']"
    cases = problem.get("cases", [])
    is_list = isinstance(cases, (list, tuple))
    are_ours = is_list and any(isinstance(c, str) and re.match(r"\s*\w+:", c) for c in cases)
    problem["cases"] = cases if are_ours else []
    require(len(problem["cases"]) <= MOST_CASES, f"it lists more than {MOST_CASES} cases")
    generates = problem.setdefault("generate_cases", True)
    require(callable(generates) or generates in (0, 1), "generate_cases must be True or False")
    require(generates or are_ours, f"with generate_cases = False, it needs a line like {example}")
    if are_ours or (is_list and not cases) or "cases" in names_read(tree):
        return []
    return [f"'cases' is ignored; it must be a list of strings, as in {example}"]


def load(path: str) -> tuple[dict[str, Any], list[str]]:
    """Gives the file's keys, and warnings."""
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
    for name in ("attributes", "ranges", "tolerances", "axis_ranges"):
        require(isinstance(problem.setdefault(name, {}), dict), f"{name} must be a dict")
    problem["attributes"] = {name: plain_choices(c) for name, c in problem["attributes"].items()}
    require(
        callable(problem.get("reference", problem.get("torch_reference")))
        or (not problem.keys() & REFERENCES and isinstance(problem.get("reference_formula"), str)),
        "it needs a function named reference"
        + hints.get("reference", "")
        + ", or one named torch_reference"
        + hints.get("torch_reference", ""),
    )
    if "reference" not in problem and "torch_reference" in problem:
        importlib.import_module("torch")
    skipped = problem.setdefault("skip_values", [])
    require(
        isinstance(skipped, list) and all(str(s).isidentifier() and s != "plain" for s in skipped),
        'skip_values must be a list such as ["large", "ties"], without "plain"',
    )
    warnings = [f"'{name}' is ignored; did you mean '{key}'?" for name, key in misses.items()]
    return problem, warnings + take_cases(problem, tree)


def as_numbers(value: object, count: int) -> list[float]:
    """Gives an empty list unless the value is that many numbers."""
    if not isinstance(value, (list, tuple)) or len(value) != count:
        return []
    return [float(x) for x in value] if all(isinstance(x, numbers.Real) for x in value) else []


def without_gaps(sizes: str) -> str:
    return re.sub(r"(?<=\w) *([*+-]) *(?=\w)", r"\1", sizes)


def describe_range(name: str, value: Any) -> str:
    """An end that is a size is known only in a case. Until then it stands as the widest one."""
    given = list(value) if isinstance(value, (list, tuple)) else []
    lines = []
    for i, (kind, widest) in enumerate((("low-size", -(2.0**63)), ("high-size", 2.0**63))):
        size = without_gaps(given[i]) if len(given) == 2 and isinstance(given[i], str) else ""
        if re.fullmatch(f"-?{SIZE}", size):
            lines.append(f"{kind} {'0' if size[0] == '-' else ''}{size}")
            given[i] = widest
    ends = as_numbers(given, 2)
    require(
        ends and -(2.0**63) <= ends[0] < ends[1] <= 2.0**63,
        f"the range of {name!r} must be (low, high), with low below high and both within 2**63. "
        'An end may be a size, such as "n"',
    )
    return "\n".join([f"range {ends[0]} {ends[1]}", *lines])


def describe_tolerance(dtype: str, value: object) -> str:
    limits = as_numbers(value, 3)
    require(
        dtype in ("f32", "f16", "bf16") and limits and all(x >= 0 for x in limits),
        f"the tolerance of {dtype!r} must be for f32, f16 or bf16, and be (atol, rtol, limit)",
    )
    return " ".join(["tolerance", dtype, *map(str, limits)])


def describe_axis(name: str, value: Any) -> str:
    least, most = (0, MOST_AXES) if name == "..." else (1, MOST_ELEMENTS)
    is_pair = isinstance(value, (list, tuple)) and len(value) == 2
    ends = [value[0], most if value[1] is None else value[1]] if is_pair else []
    require(
        ends
        and all(isinstance(end, numbers.Integral) for end in ends)
        and least <= ends[0] <= min(ends[1], most)
        and (name == "..." or str(name).isidentifier()),
        f"axis_ranges[{name!r}] must be (low, high): whole numbers with {least} <= low <= high. "
        "high may be None",
    )
    return f"axis {name} {int(ends[0])} {int(min(ends[1], most))}"


def describe_input(name: str, axes: object) -> str:
    text = without_gaps(axes) if isinstance(axes, str) else ""
    require(len(text.split()) <= MOST_AXES, f"input {name!r} has more than {MOST_AXES} axes")
    require(
        str(name).isidentifier() and re.fullmatch(rf"\*|\?|(\.\.\.|{SIZE})( +{SIZE})*", text),
        f'input {name!r} needs a name and a shape such as "*", "...", "... n" or "m 2*n+1". '
        f"A size has up to {MOST_TERMS} names and whole numbers, joined by *, + and -. "
        'In place of "n" and "n/2", write "2*n" and "n"',
    )
    return f"input {name} {text}"


def describe_case(case: object) -> str:
    require(isinstance(case, str), f"each of cases must be a text such as 'f32:3x5', not {case!r}")
    return " ".join(["case", *str(case).split()])


def plain_choices(choices: Any) -> Any:
    """Tuples become lists, and ints among floats become floats."""
    if not isinstance(choices, (list, tuple, range)):
        return choices
    if {type(choice) for choice in choices} == {int, float}:
        return [float(choice) for choice in choices]
    return [list(choice) if isinstance(choice, tuple) else choice for choice in choices]


def attribute_kind(choices: list[Any]) -> str:
    kind = KINDS[type(choices[0])]
    has_floats = kind == "list" and any(type(x) is float for choice in choices for x in choice)
    return "floats" if has_floats else kind


def parse_attribute(text: str, choices: list[Any]) -> Any:
    kind = attribute_kind(choices)
    if kind == "floats":
        return [float(item) for item in text[1:-1].split(",") if item]
    return json.loads(text) if kind in ("bool", "list") else type(choices[0])(text)


def describe_attribute(name: str, choices: Any) -> str:
    require(
        str(name).isidentifier()
        and name not in ("cores", "values")
        and isinstance(choices, list)
        and len({type(choice) for choice in choices}) == 1
        and type(choices[0]) in KINDS,
        f"attribute {name!r} needs a list of only bools, only ints, only floats, only strings "
        "or only lists of numbers, and a name other than cores and values",
    )
    kind = attribute_kind(choices)
    if kind == "str":
        require(
            all(re.fullmatch("[!-~]*", choice) for choice in choices),
            f"the strings of attribute {name!r} must be words: printable ASCII, with no spaces",
        )
    if kind in ("list", "floats"):
        require(
            all(type(item) in (int, float) for choice in choices for item in choice),
            f"the lists of attribute {name!r} must hold only ints or floats",
        )
    return " ".join([kind, name, *(f"={choice}".replace(" ", "") for choice in choices)])


def describe(problem: dict[str, Any]) -> str:
    lines = [describe_tolerance(*item) for item in problem["tolerances"].items()]
    lines += [f"skip {kind}" for kind in problem["skip_values"]]
    for name in problem["ranges"]:
        require(name in problem["inputs"], f"ranges has {name!r}, which is not an input")
    for name, axes in problem["inputs"].items():
        lines.append(describe_input(name, axes))
        if name in problem["ranges"]:
            lines.append(describe_range(name, problem["ranges"][name]))
    lines += [describe_attribute(*item) for item in problem["attributes"].items()]
    lines += [describe_axis(*item) for item in problem["axis_ranges"].items()]
    lines += [describe_case(case) for case in problem["cases"]]
    if isinstance(formula := problem.get("reference_formula"), str):
        lines.append("formula " + "; ".join(filter(str.strip, formula.splitlines())))
    if not problem.keys() & REFERENCES:
        lines.append("formula-only")
    if problem["generate_cases"]:
        require(
            "?" not in problem["inputs"].values(),
            'an input with the shape "?" needs a list of cases, and generate_cases = False',
        )
    else:
        lines.append("listed-only")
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


def call_torch(
    reference: Callable[..., Any], inputs: list[Any], dtypes: list[str], attributes: dict[str, Any]
) -> tuple[Any, ...]:
    """An input whose dtype is named is narrowed to it here, since NumPy has no bf16."""
    import torch

    tensors = [torch.from_numpy(array) for array in inputs]
    for i, name in enumerate(dtypes):
        if name in TORCH_TYPES:
            tensors[i] = tensors[i].to(getattr(torch, TORCH_TYPES[name]))
    # So that a tensor which the reference makes, as with torch.zeros, suits the wide inputs.
    torch.set_default_dtype(torch.float32 if any(dtypes) else torch.float64)
    with torch.no_grad():
        results = reference(*tensors, **attributes)
    results = results if isinstance(results, (tuple, list)) else [results]
    require(all(map(torch.is_tensor, results)), "torch_reference must return tensors")
    return tuple((r.double() if r.is_floating_point() else r).numpy(force=True) for r in results)


def call_numpy(reference: Callable[..., Any], inputs: list[Any], attributes: dict[str, Any]) -> Any:
    try:
        return reference(*inputs, **attributes)
    except (TypeError, AttributeError) as error:
        if "torch" in sys.modules:
            error.args = (f"{error} (to get tensors, name the function torch_reference)",)
        raise


def answer(problem: dict[str, Any], request: str) -> str:
    import numpy as np

    inputs, dtypes, outputs = [], [], []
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
                dtypes.append(name if narrow_types else "")
            elif kind == "output":
                outputs.append(name)
            else:
                attributes[name] = parse_attribute(rest[0][1:], problem["attributes"][name])
        with np.errstate(all="ignore"):
            if "reference" in problem:
                results = call_numpy(problem["reference"], inputs, attributes)
            else:
                results = call_torch(problem["torch_reference"], inputs, dtypes, attributes)
            results = results if isinstance(results, tuple) else (results,)
            require(len(results) == len(outputs), f"reference must return {len(outputs)} array(s)")
            file.seek(0)
            lines = []
            for name, result in zip(outputs, map(np.asarray, results), strict=True):
                require(result.dtype.kind in "biuf", "reference must return real numbers")
                require(
                    result.size <= MOST_ELEMENTS,
                    f"an output has more than {MOST_ELEMENTS} elements",
                )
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
        if isinstance(error, ModuleNotFoundError) and error.name in PACKAGES:
            package = PACKAGES[error.name]
            text = f"!{sys.executable} has no {package}; install it, or set TILECAST_PYTHON"
    os.ftruncate(MESSAGES, 0)
    os.pwrite(MESSAGES, text.encode(errors="replace"), 0)
    os.write(SOCKET, b".")


def serve(path: str) -> None:
    problem: dict[str, Any] = {}

    def start() -> str:
        importlib.import_module("numpy")
        keys, warnings = load(path)
        problem.update(keys)
        return "\n".join([describe(problem), *(f"warning {text}" for text in warnings)])

    reply(path, start)
    while os.read(SOCKET, 1):
        reply(path, lambda: answer(problem, os.pread(MESSAGES, 1 << 20, 0).decode()))


if __name__ == "__main__":
    serve(sys.argv[1])
