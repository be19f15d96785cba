"""Prints Markdown tables of modelled NPU time, from `tilecast profile`."""

from __future__ import annotations

import argparse
import json
import statistics
import sys
from pathlib import Path

import npu_operators
import npu_plain
import npu_vendor
from modelled import Json, Profiler, call_of, print_heading, print_list, print_row
from program import BUILT_PROGRAM, Program

DRAWN_CASES = 40


def drawn_cases(program: str, seed: int) -> list[Json]:
    """The first cases of `tilecast bench --draw`, with every input dense."""
    cases = Program(program).draw(seed)["large"][:DRAWN_CASES]
    for case in cases:
        case["inputs"] = [operand.partition(":P")[0] for operand in case["inputs"]]
        case["name"] = " ".join([case["op"], *case["inputs"]])
    return list(cases)


def chosen_cases(options: argparse.Namespace) -> list[Json]:
    if options.draw is not None:
        cases = drawn_cases(options.tilecast, options.draw)
    else:
        cases = json.loads(options.cases.read_text(encoding="utf-8")).get(options.group, [])
    cases = [case for case in cases if options.filter in case["name"]]
    if not cases:
        sys.exit("npu.py: no case matches")
    return cases


def has_f64(case: Json) -> bool:
    return any(operand.startswith("f64:") for operand in call_of(case)[1:])


def rival_cells(
    case: Json, ours: Json, profiler: Profiler, options: argparse.Namespace
) -> list[str]:
    if case.get("op", case.get("formula")) != options.op:
        return ["", ""]
    theirs = profiler.run(call_of(case), f"--kernel={options.kernel}")
    if not theirs.get("launches"):
        print(f"{case['name']}: {theirs['error']}", file=sys.stderr)
        return ["cannot run", ""]
    remark = " (simulator error)" if theirs["error"] else ""
    ratio = theirs["modelled_us"] / ours["modelled_us"]
    return [f"{theirs['modelled_us']:.1f}{remark}", f"{ratio:.2f}"]


def print_summary(reports: list[tuple[str, Json]]) -> None:
    worst_name, worst = min(reports, key=lambda pair: pair[1]["roofline_share"])
    mean = statistics.geometric_mean(report["roofline_share"] for _, report in reports)
    print(
        f"\nModelled share of the roofline over {len(reports)} cases on {worst['cores']} cores of "
        f"an {worst['chip']}: geometric mean {mean:.1%}, "
        f"least {worst['roofline_share']:.1%} ({worst_name})."
    )
    walked = [(name, report) for name, report in reports if report["form"] != "exported"]
    print_list(
        "Not timed as exported", [f"{name}: {report['form_detail']}" for name, report in walked]
    )


def against_roofline(profiler: Profiler, options: argparse.Namespace) -> bool:
    cases = chosen_cases(options)
    heads = ["Case", "Modelled µs", "Roofline µs", "Share of roofline", "Bottleneck"]
    if options.kernel:
        heads += [f"{options.kernel.name}, modelled µs", "Its time over ours"]
    print_heading(heads)

    reports, skipped = [], []
    for case in cases:
        if has_f64(case):
            skipped.append(f"{case['name']}: an NPU has no f64")
            continue
        ours = profiler.run(call_of(case))
        if ours.get("refused") and "only dense tensors" in ours["error"]:
            skipped.append(f"{case['name']}: {ours['error']}")
            continue
        if ours["error"]:
            print(f"{case['name']}: {ours['error']}", file=sys.stderr)
            print_row([case["name"], "failed"] + [""] * (len(heads) - 2))
            continue
        reports.append((case["name"], ours))
        cells = [case["name"], f"{ours['modelled_us']:.1f}", f"{ours['roofline_us']:.1f}"]
        cells += [f"{ours['roofline_share']:.0%}", ours["bottleneck"]]
        print_row(cells + (rival_cells(case, ours, profiler, options) if options.kernel else []))
    if reports:
        print_summary(reports)
    print_list("Skipped", skipped)
    return len(reports) + len(skipped) == len(cases)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tilecast", default=BUILT_PROGRAM, help="the program")
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--cases", type=Path, default=Path(__file__).with_name("cases.json"))
    what.add_argument("--draw", type=int, metavar="SEED", help=f"{DRAWN_CASES} random dense cases")
    what.add_argument("--plain", action="store_true", help="small calls beside plain kernels")
    what.add_argument(
        "--cann-bench", type=Path, metavar="DIR", help="beside the times in this checkout"
    )
    parser.add_argument("--group", default="large", help="which list of the cases file")
    parser.add_argument("--filter", default="", help="only cases whose name contains this")
    parser.add_argument("--chip", help="the chip to model (default: 910B1, or 950 with --vendor)")
    parser.add_argument(
        "--vendor", type=Path, metavar="OPS_MATH_DIR", help="beside this checkout's operators"
    )
    parser.add_argument("--cores", type=int, help="vector cores (default: the chip's)")
    parser.add_argument("--kernel", type=Path, help="a CANNJudge kernel to show beside ours")
    parser.add_argument("--op", default="add", help="the operator or formula of --kernel")
    options = parser.parse_args()
    if options.kernel and (options.plain or options.cann_bench):
        parser.error("--kernel goes only with --cases or --draw")
    if options.vendor and (options.plain or options.cann_bench or options.kernel):
        parser.error("--vendor goes only with --cases or --draw")
    if options.chip and options.cann_bench:
        parser.error("--cann-bench has its own chip")
    return options


def main() -> bool:
    options = parse_options()
    if options.cann_bench:
        profiler = Profiler(options.tilecast, npu_vendor.CHIP, options.cores)
        return npu_vendor.compare(profiler, options.cann_bench, options.filter)
    if options.vendor:
        profiler = Profiler(options.tilecast, options.chip or npu_operators.CHIP, options.cores)
        return npu_operators.compare(profiler, options.vendor, chosen_cases(options))
    profiler = Profiler(options.tilecast, options.chip, options.cores)
    if options.plain:
        return npu_plain.compare(profiler, options.filter)
    return against_roofline(profiler, options)


if __name__ == "__main__":
    try:
        sys.exit(0 if main() else 1)
    except (OSError, json.JSONDecodeError) as error:
        sys.exit(f"npu.py: {error}")
    except KeyError as error:
        sys.exit(f"npu.py: a case lacks {error}")
