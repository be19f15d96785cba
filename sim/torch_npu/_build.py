"""Builds libtorch_npu.so for this PyTorch, in an entry of tilecast's build cache."""

import fcntl
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import torch

# In a build tree the package is a link to the sources, which must not be followed.
PACKAGE = Path(os.path.abspath(__file__)).parent
TOOLKIT = PACKAGE.parents[2]
TORCH = Path(torch.__file__).parent
LIBRARY = "lib/libtorch_npu.so"

# Extensions include these for names that our OpPreparation.h brings along.
FORWARDING_HEADERS = (
    "aten/NPUNativeFunctions.h",
    "core/npu/NPUFormat.h",
    "framework/interface/EnvVariables.h",
    "framework/utils/CalcuOpUtil.h",
    "framework/utils/OpAdapter.h",
)


def cache_root() -> Path:
    if own := os.environ.get("TILECAST_CACHE"):
        return Path(own).absolute()
    common = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (common if common.is_absolute() else Path.home() / ".cache") / "tilecast"


def digest() -> str:
    torch_library = (TORCH / "lib/libc10.so").stat()
    facts = (TOOLKIT, TORCH, torch.__version__, torch_library.st_size, torch_library.st_mtime_ns)
    result = hashlib.blake2b(repr(facts).encode(), digest_size=16)
    for source in sorted([Path(__file__), *PACKAGE.glob("csrc/*"), *PACKAGE.rglob("*.h")]):
        result.update(source.read_bytes())
    return result.hexdigest()


def compiler() -> list[str]:
    words = shlex.split(os.environ.get("TILECAST_CXX") or os.environ.get("CXX") or "") or ["c++"]
    if shutil.which(words[0]) is None:
        raise ImportError(
            f"tilecast's torch_npu needs a C++ compiler for its first import, but '{words[0]}' "
            "was not found. Install g++, or name a compiler in TILECAST_CXX."
        )
    return words


def command(folder: Path) -> list[str]:
    from torch.utils.cpp_extension import include_paths  # Slow, and only a build needs it.

    words = [*compiler(), "-std=c++17" if torch.__version__ < "2.11" else "-std=c++20"]
    words += [
        "-O0",
        "-gdwarf-4",
        "-g1",
        "-w",
    ]  # Findings name lines of the allocator and of copies.
    words += ["-fPIC", "-shared", "-fvisibility=hidden", "-Wl,-soname,libtorch_npu.so"]
    words += [f"-D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}"]
    words += [f"-I{path}" for path in (folder / "include", TOOLKIT / "include", *include_paths())]
    # As one unit, since reading PyTorch's headers is nearly all of the time.
    for source in sorted(PACKAGE.glob("csrc/*.cpp")):
        words += ["-include", str(source)]
    words += ["-x", "c++", os.devnull, "-o", str(folder / LIBRARY)]
    for path in (TORCH / "lib", TOOLKIT / "lib64"):
        words += [f"-L{path}", "-Xlinker", "-rpath", "-Xlinker", str(path)]
    # Some extensions link only this library, and reach PyTorch's through it.
    words += ["-Wl,--no-as-needed", "-lc10", "-ltorch_cpu", "-ltorch_python", "-ltilecast_sim"]
    return words


def write_headers(include: Path) -> None:
    for header in (PACKAGE / "include").rglob("*.h"):
        write(include / header.relative_to(PACKAGE / "include"), header.read_text())
    for name in FORWARDING_HEADERS:
        text = '#include "torch_npu/csrc/framework/utils/OpPreparation.h"\n'
        write(include / "torch_npu/csrc" / name, text)
    # Not links: the device rules know the simulator's headers by their paths.
    for header in (TOOLKIT / "include/acl").rglob("*.h"):
        for place in (include, include / "third_party/acl/inc"):
            write(place / header.relative_to(TOOLKIT / "include"), f'#include "{header}"\n')


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def build(folder: Path) -> None:
    """The folder appears whole or not at all."""
    partial = folder.with_name("partial")
    words = command(partial)
    print(f"tilecast: building torch_npu for PyTorch {torch.__version__}, once", file=sys.stderr)
    for stale in (partial, folder):
        shutil.rmtree(stale, ignore_errors=True)
    (partial / LIBRARY).parent.mkdir(parents=True)
    write_headers(partial / "include")
    result = subprocess.run(words, capture_output=True, text=True, errors="replace", check=False)
    if result.returncode != 0:
        raise ImportError(
            f"cannot build tilecast's torch_npu:\n{shlex.join(words)}\n{result.stderr}"
        )
    partial.rename(folder)


def built_folder() -> Path:
    """Gives the folder that has include/ and lib/."""
    if torch.__version__ < "2.6":
        raise ImportError(
            f"tilecast's torch_npu needs PyTorch 2.6 or newer, not {torch.__version__}"
        )
    entry = cache_root() / digest()
    folder = entry / "torch_npu"
    try:
        entry.mkdir(parents=True, exist_ok=True)
        # Opening it sets its time, which keeps an entry in use from being trimmed.
        with open(entry / "lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (folder / LIBRARY).exists():
                build(folder)
    except OSError as error:
        raise ImportError(
            f"cannot build tilecast's torch_npu: {error}. TILECAST_CACHE can name another folder."
        ) from error
    return folder
