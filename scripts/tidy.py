"""Runs clang-tidy on C++ sources, a folder at a time.

Most of its time goes in the standard library's headers, so sources that are compiled alike are
checked as one translation unit. If their private names clash, the group is split.

Usage: tidy.py BUILD_FOLDER JOBS SOURCE...
"""

import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Highway would have each kernel parsed once for every instruction set. One is enough here.
EXTRA_FLAGS = ["-DHWY_COMPILE_ONLY_STATIC", "-fno-caret-diagnostics"]
INCLUDE = re.compile(r'#include "(.*)"')
STANDS_ALONE = re.compile(r"foreach_target\.h|^int main\(", re.MULTILINE)

Flags = tuple[str, ...]


def flags_by_source(build: Path) -> dict[Path, Flags]:
    found = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        unit = Path(entry["file"])
        members = INCLUDE.findall(unit.read_text()) if unit.parent.name == "Unity" else [unit]
        for source in members:
            found[Path(source)] = tuple(words[1 : words.index("-o")])
    return found


def group(sources: list[Path], flags: dict[Path, Flags]) -> list[tuple[list[Path], Flags]]:
    # Sources that only a test's script compiles use the vendor's headers, as aclnn's tests do.
    fallback = next(known for path, known in flags.items() if path.match("tests/aclnn/*"))
    # The rest are the library's, for another kind of CPU.
    fallback += (f"-I{ROOT}/include", f"-I{ROOT}/src")
    groups = defaultdict(list)
    for source in sources:
        alone = STANDS_ALONE.search(source.read_text(errors="replace"))
        groups[source if alone else source.parent, flags.get(source, fallback)].append(source)
    return [(members, key[1]) for key, members in groups.items()]


def check(sources: list[Path], flags: Flags, build: Path) -> str:
    """Gives the findings."""
    with tempfile.NamedTemporaryFile("w", suffix=".cpp", dir=build) as joined:
        joined.writelines(f'#include "{source}"\n' for source in sources)
        joined.flush()
        unit = joined.name if len(sources) > 1 else str(sources[0])
        command = ["clang-tidy", "--quiet", unit, "--", *flags, *EXTRA_FLAGS]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    if len(sources) > 1 and "[clang-diagnostic-error]" in result.stdout:
        print(f"tidy: splitting the sources of {sources[0].parent}", file=sys.stderr)
        half = len(sources) // 2
        return check(sources[:half], flags, build) + check(sources[half:], flags, build)
    return result.stdout + result.stderr if result.returncode != 0 else ""


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    groups = group([Path(name).resolve() for name in sys.argv[3:]], flags_by_source(build))
    with ThreadPoolExecutor(int(sys.argv[2])) as pool:
        findings = "".join(pool.map(lambda one: check(one[0], one[1], build), groups))
    print(findings, end="")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main())
