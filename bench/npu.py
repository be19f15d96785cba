"""Prints a Markdown table of modelled NPU time against the roofline, from `tilecast profile`."""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BAD_INPUT = 2

Json = dict[str, Any]


def profile(case: Json, options: argparse.Namespace, kernel: Path | None = None) -> Json:
    """The profile of one case. If the call is refused, it has only an error."""
    command = [options.tilecast, "profile", case["op"], *case["inputs"], "--json"]
    command += [f"--{name}={case[name]}" for name in ("alpha", "beta") if name in case]
    command += [f"--cores={options.cores}"] + ([f"--kernel={kernel}"] if kernel else [])
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode == BAD_INPUT or not done.stdout:
        return {"error": done.stderr.strip() or f"exit status {done.returncode}"}
    result: Json = json.loads(done.stdout)
    return result


def rival_cells(case: Json, ours: Json, options: argparse.Namespace) -> list[str]:
    if case["op"] != options.op:
        return ["", ""]
    theirs = profile(case, options, options.kernel)
    if not theirs.get("launches"):
        print(f"{case['name']}: {theirs['error']}", file=sys.stderr)
        return ["cannot run", ""]
    remark = " (simulator error)" if theirs["error"] else ""
    ratio = theirs["modelled_us"] / ours["modelled_us"]
    return [f"{theirs['modelled_us']:.1f}{remark}", f"{ratio:.2f}"]


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tilecast", default=ROOT / "build/bin/tilecast", help="the program")
    parser.add_argument("--cases", type=Path, default=ROOT / "bench/cases.json")
    parser.add_argument("--group", default="large", help="which list of the cases file")
    parser.add_argument("--filter", default="", help="only cases whose name contains this")
    parser.add_argument("--cores", type=int, default=48)
    parser.add_argument("--kernel", type=Path, help="a CANNJudge kernel to show beside ours")
    parser.add_argument("--op", default="add", help="the operator that --kernel implements")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    listed = json.loads(options.cases.read_text(encoding="utf-8")).get(options.group, [])
    cases = [case for case in listed if options.filter in case["name"]]
    if not cases:
        sys.exit("npu.py: no case matches")
    heads = ["Case", "Modelled µs", "Roofline µs", "Share of roofline", "Bottleneck"]
    if options.kernel:
        heads += [f"{options.kernel.name}, modelled µs", "Its time over ours"]
    print_row(heads)
    print_row(["---"] * len(heads))

    shares = []
    for case in cases:
        ours = profile(case, options)
        if ours["error"] or not ours["launches"]:
            print(f"{case['name']}: {ours['error'] or 'the result is empty'}", file=sys.stderr)
            print_row([case["name"], "failed"] + [""] * (len(heads) - 2))
            continue
        shares.append(ours["roofline_share"])
        cells = [case["name"], f"{ours['modelled_us']:.1f}", f"{ours['roofline_us']:.1f}"]
        cells += [f"{shares[-1]:.0%}", ours["bottleneck"]]
        print_row(cells + (rival_cells(case, ours, options) if options.kernel else []))
    if shares:
        print(
            f"\nModelled share of the roofline over {len(shares)} cases on {options.cores} cores: "
            f"geometric mean {statistics.geometric_mean(shares):.1%}, least {min(shares):.1%}."
        )
    return 0 if len(shares) == len(cases) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, json.JSONDecodeError) as error:
        sys.exit(f"npu.py: {error}")
