"""Runs what an author runs, in the present folder."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest


def run(*command, status=0):
    """Gives both streams, as one text."""
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def tilecast(*arguments, status=0):
    return run("tilecast", *arguments, status=status)


def need(program):
    if shutil.which(program) is None:
        assert not os.environ.get("TILECAST_TESTS_FORBID_SKIPS"), f"there is no {program}"
        pytest.skip(f"there is no {program}; scripts/setup.sh debug installs it")


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def line_of(path, words):
    lines = Path(path).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if words in line)
