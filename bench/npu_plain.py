"""Small calls beside the kernels in plain/, each of which is written for one shape."""

from __future__ import annotations

import sys
from pathlib import Path

from modelled import Profiler, print_heading, print_list, print_row

KERNELS = Path(__file__).resolve().with_name("plain")

# A call, its kernel, and the kernel's macros.
CASES = [
    ("add f32:16 f32:16", "add.asc", "TYPE=float CORES=1 TILES=1 TILE=16"),
    ("add f32:8x2048 f32:8x2048", "add.asc", "TYPE=float CORES=8 TILES=1 TILE=2048"),
    ("add f16:1024x1024 f16:1024x1024", "add.asc", "TYPE=half CORES=32 TILES=4 TILE=8192"),
    ("add f32:512x512 f32:512", "add_row.asc", "CORES=32"),
    ("fused_mul_add_add f32:256x256 f32:1 f32:256 f32:256x256", "scale_bias.asc", "CORES=16"),
    ("a*sigmoid(a)*b f32:4096 f32:4096", "swiglu.asc", "CORES=4"),
]


def compare(profiler: Profiler, wanted: str) -> bool:
    """False if a case failed."""
    cases = [case for case in CASES if wanted in case[0]]
    if not cases:
        sys.exit("npu.py: no case matches")
    print_heading(["Call", "Ours, modelled µs", "Plain, modelled µs", "Difference µs", "Form"])
    differences, failed = [], []
    for call, kernel, macros in cases:
        ours = profiler.run(call.split())
        flags = [f"-D{macro}" for macro in macros.split()]
        plain = profiler.run(call.split(), f"--kernel={KERNELS / kernel}", *flags)
        if ours["error"] or plain["error"]:
            failed.append(f"{call}: {ours['error'] or plain['error']}")
            continue
        differences.append(ours["modelled_us"] - plain["modelled_us"])
        times = [f"{ours['modelled_us']:.2f}", f"{plain['modelled_us']:.2f}"]
        print_row([f"`{call}`", *times, f"{differences[-1]:+.2f}", ours["form"]])
    if differences:
        print(f"\nThe largest difference is {max(differences):+.2f} µs.")
    print_list("Failed", failed)
    return not failed
