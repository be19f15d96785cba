"""`tilecast new`, and what clangd makes of Ascend C."""

import json
import re
import shutil
from pathlib import Path

import pytest
from commands import edit, need, run, tilecast

SMALL = ("--max-elements", "4500", "--strict")


@pytest.mark.parametrize(
    "arguments",
    [
        ["addr"],
        [
            "int, Lambda, s, u: i8(round(int / Lambda)), int, tan(int) * (1 - s), bf16(u) > s",
            "--dtypes=f32+f32+number+u8,bf16+f16+number+u8",
        ],
        ["(a & b) << 2, i64(a) + i64(b) * 3, u8(a) ^ u8(7), 1.5"],
        ["abs(a) - minimum(b, c) * d + e >> 1", "--dtypes=i8,i16"],
    ],
    ids=["operator", "mixed", "bits", "five-narrow-inputs"],
)
def test_a_new_kernel_passes_its_problem(arguments):
    assert "Next: tilecast judge k/kernel.asc" in tilecast("new", "k", "--op", *arguments)
    assert "PASSED" in tilecast("judge", "k/kernel.asc", "--problem", "k/problem.py", *SMALL)


def test_a_new_project_passes_and_is_not_taken_for_an_export():
    formula = "where(m, a * s, 0), a > s"
    tilecast("new", "2 Masks", "--op", formula, "--dtypes", "bool+f16+number", "--project")
    assert "PASSED" in tilecast("judge", "2 Masks", "--problem", "2 Masks/problem.py", *SMALL)
    assert "neither empty" in tilecast("export", "add", "--project", "2 Masks", status=2)


def test_the_formula_forgives_nothing_once_the_reference_differs():
    tilecast("new", "k", "--op", "exp(x)", "--dtypes", "f32")
    edit("k/problem.py", "np.exp(x)", "np.exp(x) + 1")
    judge = ("judge", "k/kernel.asc", "--problem", "k/problem.py", "--case", "f32:40")
    assert "40 of 40 elements" in tilecast(*judge, status=1)


def test_nothing_is_overwritten():
    Path("k").mkdir()
    Path("k/problem.py").write_text("mine")
    assert "exists already" in tilecast("new", "k", "--op", "add", status=2)
    assert [path.name for path in Path("k").iterdir()] == ["problem.py"]
    Path("k/problem.py").rename("k/.clangd")
    assert "kept your k/.clangd" in tilecast("new", "k", "--op", "add")
    assert Path("k/.clangd").read_text() == "mine"


@pytest.mark.parametrize("op", ["f64(x) + 1", "i32(a) // i32(b)", "x +", "ad"])
def test_a_refusal_leaves_no_folder(op):
    assert "error" in tilecast("new", "k", "--op", op, status=2)
    assert not Path("k").exists()


def clangd_errors(path, status):
    need("clangd")
    log = run("clangd", f"--check={Path(path).resolve()}", "--check-lines=1", status=status)
    return re.findall(r"^E\[[^]]*\] \[(\w+)\]", log, re.MULTILINE)


def test_clangd_finds_only_the_real_error():
    tilecast("new", "it's", "--op", "a * sigmoid(b)")
    edit("it's/kernel.asc", "aQueue.FreeTensor", "aQueue.Nonsense")
    assert clangd_errors("it's/kernel.asc", status=3) == ["no_member"]


def test_clangd_reads_a_project_kernel():
    tilecast("new", "k", "--op", "add", "--project")
    assert clangd_errors("k/op_kernel/k_custom.cpp", status=0) == []


CMAKE_LISTS = """
cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(demo LANGUAGES ASC CXX)
add_executable(demo main.asc host.cpp)
target_compile_definitions(demo PRIVATE OWN=1 NAME="a b")
target_compile_options(demo PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=dav-3510>)
ascendc_library(kernels STATIC kernel.cpp)
ascendc_compile_definitions(kernels PRIVATE OWN=2)
"""
KERNEL = """
#include "kernel_operator.h"
static_assert(__NPU_ARCH__ == {arch} && OWN == {own});
__global__ __aicore__ void fill(GM_ADDR to) {{ to[AscendC::GetBlockIdx()] = min(1, 2); }}
void launch(GM_ADDR to) {{ fill<<<1, nullptr, nullptr>>>(to); }}
"""


def configure(*options):
    Path("CMakeLists.txt").write_text(CMAKE_LISTS)
    Path("main.asc").write_text(KERNEL.format(arch=3510, own=1) + "const char* name = NAME;\n")
    Path("kernel.cpp").write_text(KERNEL.format(arch=2201, own=2))
    Path("host.cpp").write_text("int main() {}\n")
    prefix = Path(shutil.which("tilecast")).resolve().parents[1]
    run("cmake", "-S", ".", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", *options)


def listed_sources():
    """Each with whether it is read as a kernel."""
    entries = json.loads(Path("build/compile_commands.json").read_text())
    return sorted((Path(entry["file"]).name, "-xcuda" in str(entry)) for entry in entries)


SOURCES = [("host.cpp", False), ("kernel.cpp", True), ("main.asc", True)]


def test_clangd_reads_the_commands_of_a_cmake_project():
    configure()
    assert listed_sources() == SOURCES
    assert clangd_errors("main.asc", status=0) == []
    assert clangd_errors("kernel.cpp", status=0) == []


def test_kernels_join_the_commands_that_cmake_is_asked_for():
    configure("-GNinja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    run("cmake", "--build", "build", "--target", "tilecast_compile_commands")
    assert listed_sources() == SOURCES
