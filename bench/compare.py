"""Times tilecast beside PyTorch, NumPy, numexpr and torch.compile. See docs/performance.md."""

from __future__ import annotations

import os

import environment

# LLVM's OpenMP spins for 200 ms after a call, and every turn would have to wait that out.
os.environ.setdefault("KMP_BLOCKTIME", "1")
if __name__ == "__main__":
    environment.restart_with(environment.sleef())

import argparse
import json
import sys
from importlib import metadata
from pathlib import Path
from typing import Any

import report
import torch
from libraries import LIBRARIES, OURS, OURS_ON_TENSORS, PEERS
from program import Program
from timing import Entrant, race
from workload import Case, Workload, cases_in

import tilecast

HERE = Path(__file__).resolve().parent


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    source = parser.add_mutually_exclusive_group().add_argument
    source("--cases", type=Path, default=HERE / "cases.json", metavar="FILE")
    source("--draw", type=int, metavar="SEED", help="the cases of `tilecast bench --draw`")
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
    program = Program(options.program)
    try:
        drawn = options.draw is not None
        document = program.draw(options.draw) if drawn else json.loads(options.cases.read_text())
        cases = [case for case in cases_in(document) if options.filter in case.name]
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"cannot read the cases in {options.cases}: {error}")
    if not cases:
        parser.error(f"no case's name contains '{options.filter}'")

    peers = [peer for peer in PEERS if peer in options.peers]
    libraries = [OURS, OURS_ON_TENSORS, *peers]
    set_threads(options.threads, peers)
    if "torch.compile" in peers:
        environment.compiled_instruction_set()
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
            own = program.time("large", case.entry(), options.threads)
            result["limit_seconds"] = own["limit_seconds"]
        results["large" if case.large else "small"].append(result)
    results["summary"] = report.summary(results)
    print(json.dumps(results, indent=1) if options.json else report.tables(results))
    return 0


if __name__ == "__main__":
    sys.exit(main())
