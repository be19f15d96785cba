"""From a failing case to its cause: prints, reports, `judge --keep` and gdb."""

import json
import re
import shutil
from pathlib import Path

from commands import edit, line_of, need, run, tilecast

KERNEL = "k/kernel.asc"
JUDGE = ("judge", KERNEL, "--problem", "k/problem.py")
FREE = "    xQueue.FreeTensor(xTile);"


def new_kernel(formula="x + y", dtypes="f16"):
    tilecast("new", "k", "--op", formula, "--dtypes", dtypes)


def gdb(*commands):
    need("gdb")
    steps = [word for command in commands for word in ("-ex", command)]
    return run("gdb", "-nx", "-batch", "-x", "kept/tilecast_gdb.py", *steps, "kept/case")


PRINTS = """
    CreateVecIndex(xTile, half(0.5), 32);
    uint32_t shape[] = {2, 3};
    PRINTF("count %u\\n", count);
    DumpTensor(xTile, 1, 5, ShapeInfo(2, shape));
    DumpAccChkPoint(xTile, 2, 16, 2);
    xTile.Print(18);
"""
PRINTED = """count 7
DumpTensor: desc=1, position=UB, dump_size=5
[[0.5, 1.5, 2.5],
[3.5, 4.5, -]]
DumpTensor: desc=2, position=UB, dump_size=2
[16.5, 17.5]
0000: 0.5 1.5 2.5 3.5 4.5 5.5 6.5 7.5 8.5 9.5 10.5 11.5 12.5 13.5 14.5 15.5
0016: 16.5 17.5
"""


def test_the_judge_and_the_profiler_show_what_a_kernel_prints_once():
    new_kernel("x * x")
    edit(KERNEL, FREE, PRINTS + FREE)
    judged = tilecast(*JUDGE, "--case", "f16:7")
    assert judged.replace("  | ", "").count(PRINTED) == 1
    assert "LocalTensor::Print only in CPU mode" in judged
    profiled = tilecast("profile", "--kernel", *JUDGE[1:], "--case", "f16:7")
    assert profiled.count(PRINTED) == 1


def test_a_wrong_value_shows_its_inputs_and_gdb_shows_the_same():
    new_kernel()
    edit(KERNEL, FREE, "    if (GetBlockIdx() == 2) Muls(outTile, xTile, half(1), count);\n" + FREE)
    report = tilecast(*JUDGE, "--case", "f16:5x1024 f16:5x1", "--keep", "kept", "--json", status=1)
    wrong = json.JSONDecoder().raw_decode(report)[0]["failures"][0]["first_wrong"]
    x, y = wrong["inputs"]
    assert (x["name"], x["index"], y["name"], y["index"]) == ("x", [4, 0], "y", [4, 0])
    assert x["values"] == [wrong["actual"]]
    assert abs(float(x["values"][0]) + float(y["values"][0]) - float(wrong["expected"])) < 0.002

    stop = f"break kernel.asc:{line_of(KERNEL, FREE)} if $core() == 2"
    shown = gdb(stop, "run", "print start", "print xTile", "print $elements(yTile)[9]", "continue")
    assert shown.count("hit Breakpoint") + shown.count("\nBreakpoint 1,") == 1
    assert "$1 = 4096" in shown
    assert f"of 2048 elements at byte 0 of UB = {{{float(x['values'][0]):.6g}, " in shown
    assert f"$3 = {float(y['values'][0]):.6g}\n" in shown

    shutil.rmtree("k")
    alone = run(shutil.move("kept/case", "./moved"), status=1)
    assert f"output[4, 0] is {wrong['actual']}, expected {wrong['expected']}" in alone
    assert f"y[4, 0] = {y['values'][0]}" in alone
    assert alone.endswith("FAILED: wrong-value\n")


def test_an_overflow_lists_the_buffers_and_its_case_is_kept_shrunk():
    new_kernel()
    edit(KERNEL, "kTile = 2048", "kTile = 20000")
    report = tilecast(*JUDGE, "--max-elements", "100", "--keep", "kept", status=1)
    alone = run("kept/case", status=1)
    for name, start in (("x", 0), ("y", 80000)):
        line = line_of(KERNEL, f"InitBuffer({name}Queue")
        note = f"a queue has 2 x 40000 bytes from byte {start}, and was made at {KERNEL}:{line}"
        assert note in report
        assert note in alone
    assert alone.startswith("case f16:1 f16:1")
    assert alone.endswith("FAILED: ub-overflow\n")


def test_a_kept_crash_is_a_crash():
    new_kernel()
    edit(KERNEL, "  if (tiling.total == 0) return;", "  std::exit(0);")
    report = tilecast(*JUDGE, "--case", "f16:1 f16:1", "--keep", "kept", status=1)
    assert report.startswith("crash: ")
    assert report.splitlines()[0] in run("kept/case", status=1)


def test_a_kept_division_by_zero_is_a_finding():
    new_kernel()
    edit(KERNEL, FREE, "    start = tiling.total / (count - 1);\n" + FREE)
    report = tilecast(*JUDGE, "--case", "f16:1 f16:1", "--keep", "kept", status=1)
    assert report.startswith("bad-parameter: ")
    assert run("kept/case", status=1).endswith("FAILED: bad-parameter\n")


def test_a_project_is_kept_too():
    tilecast("new", "k", "--op", "x * x", "--dtypes", "f32", "--project")
    source = "k/op_kernel/k_custom.cpp"
    edit(source, "Mul(out,", "Add(out,")
    case = ("--case", "f32:3000", "--keep", "kept")
    report = tilecast("judge", "k", "--problem", "k/problem.py", *case, status=1)
    assert re.search("  first .*\n  input .*", report)[0] in run("kept/case", status=1)
    stop = f"break k_custom.cpp:{line_of(source, FREE)} if $core() == 1"
    assert "$1 = 952" in gdb(stop, "run", "print count")


def test_keep_overwrites_no_other_file():
    new_kernel()
    Path("k/case").write_text("mine")
    assert "would overwrite 'k/case'" in tilecast(*JUDGE, "--keep", "k", status=2)
    assert Path("k/case").read_text() == "mine"
