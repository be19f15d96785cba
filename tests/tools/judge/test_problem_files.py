"""The cann-bench examples, and runs with several cases or submissions. $TILECAST is the program."""

import contextlib
import importlib.util
import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

EXAMPLES = Path(__file__).parents[3] / "examples" / "cann_bench"
# For each kernel, a mistake that only the problem's own attributes or cases can show.
MISTAKES = {
    "gelu": ('== "tanh"', '== "fast"', "wrong-value"),
    "swi_glu": ("dim < 0 ? dim + info.numDims : dim", "info.numDims - 1", "wrong-value"),
    "transpose": ("strides[perm[axis]]", "strides[perm[perm[perm[axis]]]]", "out-of-bounds"),
}
# It suits every problem, and writes nothing.
IDLE = f"""struct Any {{ template <class... T> Any(T...) {{}} }};
void run_kernel({", ".join(["Any = {}"] * 20)}) {{}}
"""

needs_torch = pytest.mark.skipif(
    not importlib.util.find_spec("torch") and not os.environ.get("TILECAST_TESTS_FORBID_SKIPS"),
    reason="no PyTorch",
)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TILECAST_PYTHON", sys.executable)
    monkeypatch.setenv("TILECAST_CACHE", str(tmp_path / "cache"))


def judge(*arguments, stderr=subprocess.PIPE):
    command = [os.environ["TILECAST"], "judge", "--no-device-rules", *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=stderr, text=True, check=False)


@needs_torch
@pytest.mark.parametrize("task", MISTAKES)
def test_a_right_kernel_passes_and_a_wrong_one_fails(task):
    right = EXAMPLES / f"{task}.asc"
    code, mistake, cause = MISTAKES[task]
    Path("wrong.asc").write_text(right.read_text().replace(code, mistake))
    options = ["--problem", right.with_suffix(".py"), "-I", EXAMPLES, "--max-elements", "5000"]
    run = judge(right, "wrong.asc", *options, "--json", "--junit", "all.xml")
    assert run.returncode == 1, run.stderr
    passed, failed = (entry["report"] for entry in json.loads(run.stdout)["submissions"])
    assert passed["passed"], passed["failures"]
    assert failed["failures"][0]["cause"] == cause

    first, second = ElementTree.parse("all.xml").getroot()
    assert (first.get("name"), first.get("failures")) == (str(right), "0")
    assert second.findall("testcase/failure")
    rows = re.findall(r"^ +([\d.]+) +[\d.]+ +- +\d+  (.*)", first.findtext("system-out"), re.M)
    times = sorted((case["modelled_us"] for case in passed["cases"]), reverse=True)
    assert [float(time) for time, _ in rows] == pytest.approx([*times[:5], sum(times)], abs=0.02)
    assert rows[-1][1] == f"all {len(times)} cases together"


@needs_torch
@pytest.mark.parametrize("task", sorted({p.stem for p in EXAMPLES.glob("*.py")} - set(MISTAKES)))
def test_the_other_tasks_have_a_result_for_each_case(task):
    Path("idle.asc").write_text(IDLE)
    run = judge("idle.asc", "--problem", EXAMPLES / f"{task}.py", "--max-elements", "300", "--json")
    assert run.returncode == 1, run.stderr
    report = json.loads(run.stdout)
    assert len(report["cases"]) > 20
    assert {case["cause"] for case in report["cases"]} == {"unwritten"}
    assert not [line for line in report["not_checked"] if "no result" in line]


def test_several_cases_take_strings_and_lists_and_show_progress():
    Path("p.py").write_text(
        "inputs = {'x': 'n'}\ndtypes = ['i8']\nreference = lambda x, **attributes: x\n"
        "attributes = {'mode': ['', 'a-b'], 'axes': [(), (1, 2)], 'scales': [[0.5, 2]]}\n"
    )
    Path("k.asc").write_text(r"""#include <string>
#include <vector>
void run_kernel(uint8_t* x, const TensorGroupInfo& info, uint8_t* y, const TensorGroupInfo&,
                int64_t, aclrtStream, const std::string& mode, const std::vector<int64_t>& axes,
                const std::vector<float>& scales) {
  printf("<%s> %zu %g\n", mode.c_str(), axes.size(), scales.back());
  const size_t bytes = info.tensors[0].shape[0];
  aclrtMemcpy(y, bytes, x, bytes, ACL_MEMCPY_DEVICE_TO_DEVICE);
}
""")
    cases = ["--case", "i8:3", "--case", "i8:5 mode=a-b axes=[4, -5, 6] scales=[0.25]"]
    screen, terminal = pty.openpty()
    run = judge(
        *cases, "k.asc", "absent.asc", "--problem", "p.py", "--junit", "r.xml", stderr=terminal
    )
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError):  # A terminal's end is an error.
        while part := os.read(screen, 4096):
            shown += part
    os.close(screen)
    assert run.returncode == 2
    assert re.search(r"\| <> 0 2\n.*\n +\| <a-b> 3 0.25\n", run.stdout), run.stdout
    assert run.stdout.endswith(
        "k.asc: PASSED: 2 cases\nabsent.asc: NOT JUDGED\n1 of 2 submissions passed\n"
    )
    assert b"k.asc: case 2 of 2: i8:5" in shown
    assert "cannot read" in ElementTree.parse("r.xml").findtext("testsuite/testcase/error")


def test_a_failing_reference_names_its_case():
    Path("p.py").write_text("inputs = {'x': 'n'}\ndtypes = ['f32']\nreference = lambda x: x[1]\n")
    Path("idle.asc").write_text(IDLE)
    run = judge("idle.asc", "--problem", "p.py")
    assert run.returncode == 2
    assert re.search(r"p.py: line 3: IndexError.*in the case 'f32:1'", run.stderr)


@needs_torch
@pytest.mark.parametrize(
    ("name", "status", "words"),
    [("torch_reference", 1, "expected 3"), ("reference", 2, "name the function torch_reference")],
)
def test_only_a_torch_reference_gets_tensors(name, status, words):
    Path("p.py").write_text(
        "import torch\ninputs = {'x': 'n'}\ndtypes = ['f16']\n"
        f"def {name}(x): return torch.ones_like(x) @ torch.ones(len(x))\n"
    )
    Path("idle.asc").write_text(IDLE)
    run = judge("idle.asc", "--problem", "p.py", "--case", "f16:3")
    assert run.returncode == status
    assert words in run.stdout + run.stderr
