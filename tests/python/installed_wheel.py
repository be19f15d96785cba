"""Checks an installed wheel. scripts/test-wheel.sh runs it where only tilecast and NumPy exist."""

import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import numpy as np

import tilecast as tc


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


package = Path(tc.__file__).resolve().parent
assert package.is_relative_to(Path(sys.prefix).resolve()), package
assert tc.__version__ == version("tilecast")
for name in ("py.typed", "_core.pyi", "torch.py", "include/tilecast/tilecast.h"):
    assert (package / name).is_file(), name
stand_in = package / "lib/tilecast/cann/python/site-packages/torch_npu"
for name in ("__init__.py", "csrc/device.cpp", "include/torch_npu/csrc/core/npu/NPUStream.h"):
    assert (stand_in / name).is_file(), name

x = np.arange(6, dtype=np.float32).reshape(2, 3)
assert np.array_equal(tc.add(x, x[0], alpha=np.float32(2)), x + 2 * x[0])

np.save("x.npy", x)
output(Path(sys.prefix, "bin/tilecast"), "run", "add", "x.npy", "x.npy", "-o", "y.npy")
assert np.array_equal(np.load("y.npy"), x + x)

# Nothing but the compiler's own run-time libraries may come from outside the package.
RUNTIME = {"libc", "libdl", "libgcc_s", "libgomp", "libm", "libomp", "libpthread", "libstdc++"}
for binary in (tc._core.__file__, *package.glob("bin/*"), *package.glob("lib/*.so*")):
    for line in output("ldd", binary).splitlines():
        name, found, place = line.strip().partition(" => ")
        if found and name.split(".")[0] not in RUNTIME and "ld-linux" not in name:
            assert Path(place.rpartition(" (")[0]).resolve().is_relative_to(package), (binary, line)

print("The installed wheel works.")
