"""What the peers need from the process, to run at their best."""

from __future__ import annotations

import os
import sys
from pathlib import Path

# Freed results stay with the process, on huge pages, so a peer that allocates meets no page faults.
REUSED_MEMORY = {
    "GLIBC_TUNABLES": ":".join(
        f"glibc.malloc.{setting}"
        for setting in ("mmap_max=0", f"trim_threshold={1 << 40}", "arena_max=1", "hugetlb=1")
    )
}


def sleef() -> dict[str, str]:
    """conda-forge's PyTorch cannot load its own vector code unless SLEEF is loaded already."""
    library = Path(sys.base_prefix) / "lib/libsleef.so.3"
    return {"LD_PRELOAD": str(library)} if library.exists() else {}


def restart_with(settings: dict[str, str]) -> None:
    """Adds to variables that hold lists, and that only a new process reads."""
    missing = {
        name: ":".join(filter(None, [os.environ.get(name), value]))
        for name, value in settings.items()
        if value not in os.environ.get(name, "")
    }
    if missing:
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | missing)


def compiled_instruction_set() -> str:
    """Ends the run if torch.compile would write scalar code, which is ten times slower."""
    from torch._inductor import cpu_vec_isa

    chosen = cpu_vec_isa.pick_vec_isa()
    if chosen is cpu_vec_isa.invalid_vec_isa:
        sys.exit("torch.compile cannot build vector code here; put libsleef.so in LD_PRELOAD")
    return str(chosen)
