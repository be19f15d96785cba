"""Our modelled times beside the measured ones in a checkout of hicann/cann-bench.

Shapes, types, attributes and times are read from the checkout. Each task is stated here as a
formula that computes what its golden.py does.
"""

from __future__ import annotations

import csv
import json
import math
import statistics
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from modelled import Json, Profiler, print_heading, print_list, print_row

CHIP = "Ascend910B2"
DTYPES = {
    "float32": "f32",
    "float16": "f16",
    "bfloat16": "bf16",
    "int8": "i8",
    "uint8": "u8",
    "int32": "i32",
    "int64": "i64",
}
# Stands for every numeric attribute. No step can be dropped for it, as one could for 0 or 1.
NUMBER = "0.75"


@dataclass(frozen=True)
class Case:
    task: str
    name: str
    shapes: list[list[int]]
    dtypes: list[str]
    attributes: Json
    published_us: float | None  # None for a placeholder.

    def tensors(self) -> list[str]:
        return [operand(*pair) for pair in zip(self.dtypes, self.shapes, strict=True)]


def operand(dtype: str, shape: list[int]) -> str:
    return f"{dtype}:{'x'.join(map(str, shape)) or 'scalar'}"


def exp(case: Case) -> list[str]:
    if case.attributes.get("base", -1) > 0:
        return ["exp((x * scale + shift) * log(base))", *case.tensors(), *[NUMBER] * 3]
    return ["exp(x * scale + shift)", *case.tensors(), *[NUMBER] * 2]


def gelu(case: Case) -> list[str]:
    if case.attributes.get("approximate") == "tanh":
        return ["0.5 * x * (1 + tanh(0.79788456 * (x + 0.044715 * x * x * x)))", *case.tensors()]
    return ["0.5 * x * (1 + erf(x * 0.70710678))", *case.tensors()]


def swi_glu(case: Case) -> list[str]:
    half = list(case.shapes[0])
    half[case.attributes.get("dim", -1)] //= 2
    return ["a * sigmoid(a) * b", *[operand(case.dtypes[0], half)] * 2]


def has_strided_halves(case: Case) -> bool:
    """An export takes dense tensors, so ours is then an easier task than theirs."""
    return (
        case.task == "swi_glu" and math.prod(case.shapes[0][: case.attributes.get("dim", -1)]) > 1
    )


def apply_adam_w(case: Case) -> list[str]:
    update = "(u + p * decay)" if case.attributes["weight_decay"] != 0 else "u"
    text = (
        "p, g, m, v, lr, beta1, beta2, decay, epsilon, step: "
        "m = (beta1 * m + (1 - beta1) * g) / (1 - beta1 ** step); "
        "v = (beta2 * v + (1 - beta2) * g * g) / (1 - beta2 ** step); "
        "u = m / (sqrt(v) + epsilon); "
        f"p {'+' if case.attributes.get('maximize') else '-'} lr * {update}"
    )
    return [text, *case.tensors(), *[NUMBER] * 6]


TASKS: dict[str, Callable[[Case], list[str]]] = {
    "level1/exp": exp,
    "level1/gelu": gelu,
    "level1/mish": lambda case: ["x * tanh(log1p(exp(x)))", *case.tensors()],
    "level1/sigmoid": lambda case: ["sigmoid(x)", *case.tensors()],
    "level1/swi_glu": swi_glu,
    "level1/masked_scale": lambda c: [f"{c.dtypes[0]}(x * mask * scale)", *c.tensors(), NUMBER],
    "level2/maximum": lambda case: ["maximum(a, b)", *case.tensors()],
    "level2/apply_adam_w": apply_adam_w,
}


def measured_time(entry: Json | None) -> float | None:
    """Where nothing was measured, or the time was long, the file has ten times its own bound."""
    if entry is None:
        return None
    time = float(entry["baseline_perf_us"])
    return None if abs(time - max(10 * entry["t_hw_us"], 10)) < 0.011 else time


def read_attributes(text: str) -> Json:
    attributes: Json = json.loads(text.replace(": inf", ": Infinity").replace(": nan", ": NaN"))
    return attributes


def read_cases(checkout: Path, folder: str) -> Iterator[Case]:
    level, task = folder.split("/")
    times = json.loads((checkout / "tasks/metadata/910b2.json").read_text(encoding="utf-8"))
    with (checkout / "tasks" / folder / "cases.csv").open(encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            yield Case(
                task,
                f"{task} {row['case_id']}",
                json.loads(row["input_shape"]),
                [DTYPES.get(dtype, dtype) for dtype in json.loads(row["dtype"])],
                read_attributes(row["attrs"] or "{}"),
                measured_time(times[level][task].get(row["case_id"])),
            )


def print_means(ratios: list[tuple[Case, float]]) -> None:
    def print_mean(title: str, chosen: list[float]) -> None:
        if chosen:
            mean = statistics.geometric_mean(chosen)
            print_row([title, str(len(chosen)), f"{mean:.2f}", f"{max(chosen):.2f}"])

    alike = [(case, ratio) for case, ratio in ratios if not has_strided_halves(case)]
    print(f"\nOur time, modelled for an {CHIP}, over theirs, measured on one:\n")
    print_heading(["Task", "Cases", "Geometric mean", "Worst"])
    for task in dict.fromkeys(case.task for case, _ in alike):
        print_mean(task, [ratio for case, ratio in alike if case.task == task])
    print_mean("All", [ratio for _, ratio in alike])
    if len(alike) < len(ratios):
        print_mean("All, and those with halves made dense", [ratio for _, ratio in ratios])


def compare(profiler: Profiler, checkout: Path, wanted: str) -> bool:
    """False if a case failed."""
    cases = [(c, TASKS[f]) for f in TASKS for c in read_cases(checkout, f) if wanted in c.name]
    if not cases:
        sys.exit("npu.py: no case matches")
    print_heading(["Case", "Inputs", "Ours, modelled µs", "Theirs, measured µs", "Ratio", "Form"])
    ratios = []
    skipped: list[str] = []
    failed: list[str] = []
    for case, call_for in cases:
        if case.published_us is None:
            skipped.append(f"{case.name}: its time is a placeholder or a cap")
            continue
        ours = profiler.run(call_for(case))
        if ours["error"]:
            (skipped if ours.get("refused") else failed).append(f"{case.name}: {ours['error']}")
            continue
        ratio = ours["modelled_us"] / case.published_us
        ratios.append((case, ratio))
        inputs = " ".join(dict.fromkeys(case.tensors()))
        inputs += ", halves made dense" if has_strided_halves(case) else ""
        times = [f"{ours['modelled_us']:.1f}", f"{case.published_us:.1f}", f"{ratio:.2f}"]
        print_row([case.name, inputs, *times, ours["form"]])
    print_means(ratios)
    print_list("Skipped", skipped)
    print_list("Failed", failed)
    return not failed
