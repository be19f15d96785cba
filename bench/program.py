"""Runs `tilecast bench`, which measures the memory limit and draws cases."""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

BUILT_PROGRAM = str(Path(__file__).resolve().parent.parent / "build/bin/tilecast")


class Program:
    def __init__(self, path: str | None) -> None:
        places = [path] if path else [BUILT_PROGRAM, "tilecast"]
        found = next(filter(None, map(shutil.which, places)), None)
        if found is None:
            sys.exit("cannot find the tilecast program; name it with --program")
        self._path = found

    def _bench(self, *options: str, given: str = "") -> str:
        command = [self._path, "bench", *options]
        done = subprocess.run(command, input=given, text=True, stdout=subprocess.PIPE, check=False)
        if done.returncode != 0:
            sys.exit(done.returncode)  # It has said why.
        return done.stdout

    def time(self, size: str, entry: dict[str, Any], threads: int) -> dict[str, Any]:
        """The program's figures for one entry of a cases file."""
        options = ["--cases=/dev/stdin", f"--threads={threads}", "--json"]
        return json.loads(self._bench(*options, given=json.dumps({size: [entry]})))[size][0]

    def draw(self, seed: int) -> dict[str, Any]:
        """In the form of a cases file. A drawn case is named by its call."""
        names = self._bench(f"--draw={seed}", "--list").splitlines()
        return {"large": [{"name": n, "op": n.split()[0], "inputs": n.split()[1:]} for n in names]}
