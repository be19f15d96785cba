"""Our kernels beside the vendor's operators for Ascend 950, both in the same model."""

from __future__ import annotations

import statistics
import sys
from pathlib import Path

from modelled import Json, Profiler, call_of, print_heading, print_list, print_row

CHIP = "950"
FOLDERS = {
    "add": "math/add",
    "where": "math/select_v2",
    "fused_mul_add_add": "math/fused_mul_add_add",
    "addr": "math/addr",
}
FAR_FROM_ROOFLINE = 0.7


def print_summary(speeds: list[tuple[float, str]], far: list[float]) -> None:
    least, name = min(speeds)
    mean = statistics.geometric_mean(speed for speed, _ in speeds)
    print(
        f"\nOur modelled speed over the vendor's, on {len(speeds)} cases: "
        f"geometric mean {mean:.2f}, least {least:.2f} ({name})."
    )
    if far:
        print(
            f"On the {len(far)} where the vendor's is under {FAR_FROM_ROOFLINE:.0%} of the "
            f"roofline: geometric mean {statistics.geometric_mean(far):.2f}."
        )


def compare(profiler: Profiler, checkout: Path, cases: list[Json]) -> bool:
    """`checkout` is the user's copy of the vendor's ops-math. False if one of ours fails."""
    for folder in FOLDERS.values():
        if not (checkout / folder).is_dir():
            sys.exit(f"npu.py: {checkout} has no {folder}, so it is no checkout of ops-math")
    print_heading(["Case", "Roofline µs", "Vendor's µs", "Ours µs", "Our speed over theirs"])
    speeds, far, skipped = [], [], []
    has_failed = False
    for case in cases:
        name, call = case["name"], call_of(case)
        if case.get("op") not in FOLDERS:
            skipped.append(f"{name}: the vendor has no such operator")
            continue
        ours = profiler.run(call)
        if ours["error"]:
            has_failed = has_failed or not ours.get("refused")
            skipped.append(f"{name}: {ours['error']}")
            continue
        theirs = profiler.run(call, f"--kernel={checkout / FOLDERS[case['op']]}")
        roofline, our_time = f"{ours['roofline_us']:.1f}", f"{ours['modelled_us']:.1f}"
        if theirs["error"]:
            print(f"{name}: {theirs['error']}", file=sys.stderr)
            print_row([name, roofline, "cannot run", our_time, ""])
            continue
        speed = theirs["modelled_us"] / ours["modelled_us"]
        speeds.append((speed, name))
        if theirs["roofline_share"] < FAR_FROM_ROOFLINE:
            far.append(speed)
        print_row([name, roofline, f"{theirs['modelled_us']:.1f}", our_time, f"{speed:.2f}"])
    if speeds:
        print_summary(speeds, far)
    print_list("Skipped", skipped)
    return bool(speeds) and not has_failed
