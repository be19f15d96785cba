"""Measures the simulator against the CPU engine, `tilecast cc` against a hello-world, and
register code against the tensor API."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE = ROOT / "examples" / "ascend_add" / "add.asc"
REGISTERS = ROOT / "bench" / "registers.asc"
HELLO = '#include <iostream>\nint main() { std::cout << "hello\\n"; }\n'


def wall_seconds(command: list[str | Path]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True)
    return time.perf_counter() - start


def engine_seconds(tilecast: Path, elements: int) -> float:
    operand = f"f32:{elements}"
    report = json.loads(
        subprocess.check_output([tilecast, "bench", "add", operand, operand, "--json"])
    )
    return float((report["large"] + report["small"])[0]["seconds"])


def simulate(program: Path, *arguments: int | str) -> tuple[float, int]:
    """The seconds from launch to synchronisation, and the process's peak memory in bytes."""
    with subprocess.Popen([program, *map(str, arguments)], stdout=subprocess.PIPE) as child:
        assert child.stdout is not None
        output = child.stdout.read().decode()
        _, status, usage = os.wait4(child.pid, 0)
    found = re.search(r"in ([\d.]+) s", output)
    if status != 0 or found is None:
        sys.exit(f"the example failed: {output}")
    return float(found[1]), usage.ru_maxrss * 1024


def compare_registers(program: Path, elements: int, tile: int, repeats: range) -> None:
    for steps in (0, 4):
        tensors, registers = (
            min(simulate(program, elements // tile * tile, tile, steps, api)[0] for _ in repeats)
            for api in ("tensors", "registers")
        )
        print(
            f"{2 * steps + 1} operations in registers, tiles of {tile}: {registers:.3f} s, "
            f"{registers / tensors:.1f} times the tensor API's {tensors:.3f} s"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tilecast", type=Path, default=ROOT / "build" / "bin" / "tilecast")
    parser.add_argument("--elements", type=int, default=64 * 2**20)
    parser.add_argument("--tiles", type=int, nargs="*", default=[4096, 128])
    parser.add_argument("--repeats", type=int, default=3, help="the best one counts")
    args, flags = parser.parse_known_args()
    compiler = os.environ.setdefault("TILECAST_CXX", "g++").split()
    repeats = range(args.repeats)

    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        (work / "hello.cpp").write_text(HELLO)
        program = work / "add"
        hello = min(
            wall_seconds([*compiler, work / "hello.cpp", "-o", work / "hello"]) for _ in repeats
        )
        ours = min(
            wall_seconds([args.tilecast, "cc", EXAMPLE, "-o", program, *flags]) for _ in repeats
        )
        print(f"tilecast cc: {ours:.2f} s, {ours / hello:.1f} times hello-world's {hello:.2f} s")

        engine = engine_seconds(args.tilecast, args.elements)
        tensors = 3 * 4 * args.elements
        for tile in args.tiles:
            seconds, peak = min(simulate(program, args.elements, tile) for _ in repeats)
            print(
                f"tiles of {tile}: {seconds:.3f} s, {seconds / engine:.1f} times the CPU engine's "
                f"{engine:.3f} s; peak memory {peak / tensors:.2f} times the tensors'"
            )

        build = [args.tilecast, "cc", "--npu-arch=dav-3510", REGISTERS, "-o", program, *flags]
        subprocess.run(build, check=True)
        for tile in args.tiles:
            compare_registers(program, args.elements // 4, tile, repeats)


if __name__ == "__main__":
    main()
