"""The stand-in for torch_npu. It changes PyTorch for good, so it runs in other processes."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

HERE = Path(__file__).parent
EXAMPLE = HERE.parents[2] / "examples/torch_extension"
TOOLKIT = os.environ.get("TILECAST_TEST_TOOLKIT")
PYTHON = sys.executable

pytestmark = [
    pytest.mark.skipif(find_spec("torch") is None, reason="PyTorch is not installed"),
    pytest.mark.skipif(TOOLKIT is None, reason="ctest names the toolkit in TILECAST_TEST_TOOLKIT"),
]


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return tmp_path_factory.mktemp("npu")


@pytest.fixture(scope="module")
def run(work):
    """Runs a command after `source set_env.sh`, checks its status, and gives what it printed."""

    def run(*command, status=0, **variables):
        result = subprocess.run(
            ["bash", "-c", 'source "$0/set_env.sh" && exec "$@"', TOOLKIT, *command],
            cwd=work,
            env={"TILECAST_CACHE": str(work / "cache")} | os.environ | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert result.returncode == status, result.stdout
        return result.stdout

    return run


@pytest.fixture(scope="module")
def example(run):
    run("cmake", "-S", EXAMPLE, "-B", ".", f"-DPython3_EXECUTABLE={PYTHON}")
    run("cmake", "--build", ".")


def test_only_the_environment_brings_it():
    assert find_spec("torch_npu") is None


@pytest.mark.parametrize("is_first", [True, False])
def test_a_real_package_wins(run, tmp_path, is_first):
    real = tmp_path / "torch_npu"
    real.mkdir()
    (real / "__init__.py").write_text("from torch_npu.npu import name")
    (real / "npu.py").write_text("name = 'real'")
    place = 0 if is_first else "len(sys.path)"
    code = f"""
import sys
sys.path.insert({place}, {str(tmp_path)!r})
import torch_npu.npu
print(torch_npu.name, torch_npu.npu.name, torch_npu.__file__, "torch" in sys.modules)
"""
    assert run(PYTHON, "-c", code) == f"real real {real}/__init__.py False\n"


def test_a_failed_build_says_why_and_leaves_no_library(run, tmp_path):
    code = """
import os
for compiler in ("no-such-compiler", "false"):
    os.environ["TILECAST_CXX"] = compiler
    try:
        import torch_npu
    except ImportError as error:
        print(error)
"""
    output = run(PYTHON, "-c", code, TILECAST_CACHE=str(tmp_path))
    assert "'no-such-compiler' was not found" in output
    assert "cannot build tilecast's torch_npu:\nfalse " in output
    assert not list(tmp_path.glob("*/torch_npu"))


def test_the_device_and_the_example_pass_although_findings_are_expected(run, example):
    files = [HERE / "device_cases.py", EXAMPLE / "test_scale.py"]
    output = run(PYTHON, "-m", "pytest", "-qs", "-p", "no:cacheprovider", "--noconftest", *files)
    assert "[out-of-bounds]" in output
    assert ": warning: " not in output
    assert "building torch_npu" not in output  # CMake's import has done that.


def test_setuptools_builds_with_the_other_headers(run):
    code = f"""
import glob, setuptools, torch
from torch_npu.utils.cpp_extension import NpuExtension
sources = [{str(HERE / "headers.cpp")!r}]
extension = NpuExtension("headers", sources, extra_compile_args=["-O0", "-g0"])
setuptools.setup(ext_modules=[extension], packages=[], script_args=["-q", "build_ext", "-i"])
torch.ops.load_library(*glob.glob("headers*.so"))
print(torch.ops.headers.copy(torch.tensor([1, 2]).npu(), 0))
torch.ops.headers.copy(torch.tensor([1, 2]).npu(), 507035)
"""
    output = run(PYTHON, "-c", code, status=1)
    assert "tensor([1, 2], device='npu:0')" in output
    assert "RuntimeError: Copy failed with error code 507035" in output


def test_a_finding_that_was_never_raised_fails_the_process(run, work, example):
    # Some projects link their kernels in this way, with the host's compiler.
    kernel = next(work.rglob("scale.asc.o"))
    run("c++", "-shared", kernel, f"-L{TOOLKIT}/lib64", "-lascendc_runtime", "-o", "libkernel.so")
    code = """
import ctypes, torch, torch_npu
x = torch.ones(8).npu()
stream, data = map(ctypes.c_void_p, (torch.npu.current_stream().npu_stream, x.data_ptr()))
launch = ctypes.CDLL("./libkernel.so").launch_scale
launch(stream, data, data, ctypes.c_float(2), ctypes.c_uint64(1000))
"""
    assert "[out-of-bounds]" in run(PYTHON, "-c", code, status=1)
