"""Prints the output of `compare.py --json` as Markdown tables: report.py results.json"""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from statistics import geometric_mean
from typing import Any

OURS = "tilecast"
OURS_ON_TENSORS = "tilecast on tensors"
EAGER = ["torch", "numpy", "numexpr"]
MODES = {"out": "with `out=`", "allocating": "allocating"}

# Size, mode, our form, and the peers whose fastest it is set against on each case.
COMPARISONS = [
    ("large", "out", OURS, EAGER),
    ("large", "out", OURS, ["torch.compile"]),
    ("large", "allocating", OURS_ON_TENSORS, ["torch"]),
    ("large", "allocating", OURS, ["numpy"]),
    ("small", "out", OURS_ON_TENSORS, ["torch"]),
    ("small", "allocating", OURS_ON_TENSORS, ["torch"]),
    ("small", "out", OURS, ["numpy"]),
    ("small", "allocating", OURS, ["numpy"]),
]


def summary(results: dict[str, Any]) -> list[dict[str, Any]]:
    """Speed-ups: the peer's time over ours."""
    rows = []
    for size, mode, ours, peers in COMPARISONS:
        ratios = {}
        for case in results[size]:
            times = [case[mode][peer] for peer in peers if peer in case[mode]]
            if times:
                ratios[case["name"]] = min(times) / case[mode][ours]
        if ratios:
            worst = min(ratios, key=ratios.__getitem__)
            rows.append(
                {
                    "size": size,
                    "mode": mode,
                    "against": [peer for peer in peers if peer in results["libraries"]],
                    "geomean": geometric_mean(ratios.values()),
                    "worst": ratios[worst],
                    "worst_case": worst,
                }
            )
    return rows


def table(head: list[str], rows: list[list[str]], text_columns: int = 1) -> str:
    rule = "|" + "---|" * text_columns + "--:|" * (len(head) - text_columns)
    lines = ["| " + " | ".join(cells) + " |" for cells in [head, *rows]]
    return "\n".join([lines[0], rule, *lines[1:]])


def figure(value: float) -> str:
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f}"


def times_table(results: dict[str, Any], size: str, mode: str) -> str:
    unit, scale = ("ms", 1e3) if size == "large" else ("µs", 1e6)
    libraries = results["libraries"]
    rows = [
        [f"`{case['name']}`"]
        + [figure(case[mode][name] * scale) if name in case[mode] else "n/a" for name in libraries]
        for case in results[size]
    ]
    return table([f"{size.capitalize()}, {MODES[mode]} ({unit})", *libraries], rows)


def summary_table(results: dict[str, Any]) -> str:
    rows = [
        [
            f"{row['size'].capitalize()}, {MODES[row['mode']]}",
            ("the fastest of " if len(row["against"]) > 1 else "") + ", ".join(row["against"]),
            f"{row['geomean']:.2f}×",
            f"{row['worst']:.2f}× (`{row['worst_case']}`)",
        ]
        for row in results["summary"]
    ]
    return table(["Cases", "Speed-up over", "Geometric mean", "Worst case"], rows, text_columns=2)


def tables(results: dict[str, Any]) -> str:
    sizes = [size for size in ("large", "small") if results[size]]
    times = [times_table(results, size, mode) for size in sizes for mode in MODES]
    return "\n\n".join([*times, summary_table(results)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    print(tables(json.loads(parser.parse_args().results.read_text())))
