"""Times tilecast beside PyTorch, NumPy, numexpr and torch.compile. See docs/performance.md."""

from __future__ import annotations

import os

# LLVM's OpenMP spins for 200 ms after a call, and every turn would have to wait that out.
os.environ.setdefault("KMP_BLOCKTIME", "1")

import argparse
import json
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from typing import Any

import report
import torch
from libraries import LIBRARIES, OURS, OURS_ON_TENSORS, PEERS
from timing import Entrant, race
from workload import Case, Workload, read_cases

import tilecast

HERE = Path(__file__).resolve().parent
BUILT_PROGRAM = str(HERE.parent / "build/bin/tilecast")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--cases", type=Path, default=HERE / "cases.json", metavar="FILE")
    add("--filter", default="", metavar="TEXT", help="only cases whose name contains this")
    add("--peers", nargs="*", choices=PEERS, default=PEERS, help="default: all")
    add("--threads", type=positive, default=tilecast.get_num_threads(), metavar="N")
    add("--rounds", type=positive, default=5, metavar="N", help="turns for each form (default: 5)")
    add("--program", metavar="FILE", help="the tilecast program, which measures the memory limit")
    add("--json", action="store_true", help="print one JSON document in place of the tables")
    return parser


def set_threads(count: int, peers: list[str]) -> None:
    tilecast.set_num_threads(count)
    torch.set_num_threads(count)
    if "numexpr" in peers:
        import numexpr

        numexpr.set_num_threads(count)


def memory_limit(program: str, case: Case, threads: int) -> float:
    factors = [f"--{name}={value}" for name, value in case.factors.items()]
    command = [program, "bench", case.op, *case.inputs, *factors, f"--threads={threads}", "--json"]
    document = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return document["large"][0]["limit_seconds"]


def checked_entrants(work: Workload, libraries: list[str]) -> list[Entrant]:
    """Runs every form once, which also compiles it and touches its memory."""
    entrants = []
    for library in libraries:
        for form in LIBRARIES[library](work):
            if form.mode == "out":
                work.spoil_output()
            exec(form.code, form.names)
            result = form.names.pop("y")
            if form.mode == "out":
                result = work.out_array
            if not work.is_right(result, exact=library not in PEERS):
                raise ValueError(f"{library} gave a wrong result for `{form.code}`")
            entrants.append(Entrant(library, form))
    return entrants


def measure(case: Case, libraries: list[str], rounds: int) -> dict[str, Any]:
    entrants = checked_entrants(Workload(case), libraries)
    race(entrants, rounds)
    result: dict[str, Any] = {"name": case.name, "out": {}, "allocating": {}}
    for entrant in entrants:
        times = result[entrant.form.mode]
        times[entrant.library] = min(entrant.best, times.get(entrant.library, entrant.best))
    return result


def main() -> int:
    parser = make_parser()
    options = parser.parse_args()
    try:
        cases = [case for case in read_cases(options.cases) if options.filter in case.name]
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"cannot read the cases in {options.cases}: {error}")
    if not cases:
        parser.error(f"no case's name contains '{options.filter}'")
    places = [options.program] if options.program else [BUILT_PROGRAM, "tilecast"]
    program = next(filter(None, map(shutil.which, places)), None)
    if program is None:
        parser.error("cannot find the tilecast program; name it with --program")

    peers = [peer for peer in PEERS if peer in options.peers]
    libraries = [OURS, OURS_ON_TENSORS, *peers]
    set_threads(options.threads, peers)
    results: dict[str, Any] = {
        "threads": options.threads,
        "versions": {name: metadata.version(name) for name in peers if name != "torch.compile"},
        "libraries": libraries,
        "large": [],
        "small": [],
    }
    for case in cases:
        if case.mixes_types():
            print(f"{case.name}: skipped, as the libraries promote differently", file=sys.stderr)
            continue
        print(case.name, file=sys.stderr)
        try:
            result = measure(case, libraries, options.rounds)
        except ValueError as error:
            print(f"{case.name}: {error}", file=sys.stderr)
            return 1
        if case.large:
            result["limit_seconds"] = memory_limit(program, case, options.threads)
        results["large" if case.large else "small"].append(result)
    results["summary"] = report.summary(results)
    print(json.dumps(results, indent=1) if options.json else report.tables(results))
    return 0


if __name__ == "__main__":
    sys.exit(main())
