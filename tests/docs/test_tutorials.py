"""Does what a page tells its reader to do, in an empty folder, with the `tilecast` on PATH.

console   Each `$ command` must print what follows it. `...` stands for any text.
diff      The edit is made in the file that `+++` names.
pycon     A Python session, checked by doctest.
python    It must run.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pages import ROOT, blocks


def matches(shown: str, printed: str) -> bool:
    pattern = "".join(
        r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
        for line in shown.splitlines()
    )
    return re.fullmatch(pattern, printed) is not None


def run_commands(text: str) -> None:
    before, *steps = re.split(r"^\$ ", text, flags=re.MULTILINE)
    assert not before
    for step in steps:
        command, _, shown = step.partition("\n")
        if command.startswith("cd "):
            os.chdir(command.removeprefix("cd "))
            continue
        result = subprocess.run(
            command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        report = f"$ {command}\n{result.stdout}\nThe page shows:\n{shown}"
        assert matches(shown, result.stdout), report
        assert result.returncode == (1 if "FAILED" in shown else 0), report


def apply_edit(text: str) -> None:
    header, _, body = text.partition("\n")
    path = Path(header.removeprefix("+++ "))
    source = path.read_text()
    for hunk in body.split("@@\n"):
        old, new = (
            "".join(line[1:] + "\n" for line in hunk.splitlines() if not line.startswith(other))
            for other in "+-"
        )
        assert source.count(old) == 1, f"{path} must have this once:\n{old}\nIt is:\n{source}"
        source = source.replace(old, new)
    path.write_text(source)


def run_session(text: str, names: dict) -> None:
    session = doctest.DocTestParser().get_doctest(text, names, "the page", None, 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session, clear_globs=False)
    assert result.attempted and not result.failed
    names.update(session.globs)


def follow(page: str) -> None:
    names: dict = {}
    assert "console" in dict(blocks(page))
    for language, text in blocks(page):
        if language == "console":
            run_commands(text)
        elif language == "diff":
            apply_edit(text)
        elif language == "pycon":
            run_session(text, names)
        elif language == "python":
            exec(text, names)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TILECAST_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("TILECAST_PYTHON", sys.executable)


def test_kernel_tutorial():
    follow("docs/tutorial-kernel.md")


def test_formula_tutorial():
    follow("docs/tutorial-formula.md")


def test_readme():
    Path("examples").symlink_to(ROOT / "examples")
    Path("build/bin").mkdir(parents=True)
    Path("build/bin/tilecast").symlink_to(shutil.which("tilecast"))
    follow("README.md")


def test_only_dots_stand_for_other_output():
    assert matches("a\n...\nd ... f\n", "a\nb\nc\nd e f\n")
    assert not matches("a\nc\n", "a\nb\nc\n")
    assert not matches("a ...\n", "a b\nc\n")
    assert not matches("", "a\n")
