"""The published times in timings_*.json, and what the model makes of them."""

import json
import math
import os
import statistics
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ARCHITECTURES = ("2201", "3510")
ALL_SOURCES = "nothing"
# Our own kernels are set against these times, so they must not shape the model.
NEVER_FITTED = "cann-bench"

Constants = dict[str, float]


@dataclass(frozen=True)
class Point:
    source: str
    publisher: str
    name: str
    published_us: float
    words: tuple[str, ...]
    is_slow: bool  # Too slow to simulate for the fit and the test.


def settings(values: Constants) -> list[str]:
    return [f"{name}={value}" for name, value in values.items()]


def folds_file(architecture: str) -> Path:
    """For each source and each publisher, it has the constants that were fitted without it."""
    return HERE / f"folds_{architecture}.json"


def read_points(architecture: str) -> list[Point]:
    text = (HERE / f"timings_{architecture}.json").read_text(encoding="utf-8")
    return [
        Point(
            source["name"],
            source["publisher"],
            point["name"],
            point["us"],
            (
                architecture,
                point.get("kernel") or source["kernel"],
                *settings(source["arguments"] | point["arguments"]),
            ),
            point.get("slow", False),
        )
        for source in json.loads(text)["sources"]
        for point in source["points"]
    ]


def run(command: Sequence[str], text: str = "") -> list[str]:
    done = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True)
    return done.stdout.split()


def table_constants(program: str, architecture: str) -> Constants:
    pairs = (word.split("=") for word in run([program, architecture]))
    return {name: float(value) for name, value in pairs}


def model(program: str, jobs: Sequence[tuple[Point, Sequence[Constants]]]) -> list[list[float]]:
    """For each point, its modelled time over its published time with each set of constants."""

    def ratios(job: tuple[Point, Sequence[Constants]]) -> list[float]:
        point, sets = job
        lines = "".join(" ".join(settings(constants)) + "\n" for constants in sets)
        return [float(us) / point.published_us for us in run([program, *point.words], lines)]

    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        return list(pool.map(ratios, jobs))


def error_figures(ratios: Sequence[float]) -> Constants:
    errors = sorted(abs(ratio - 1) for ratio in ratios)
    return {
        "median_error": statistics.median(errors),
        "ninth_decile_error": errors[math.ceil(0.9 * len(errors)) - 1],
    }
