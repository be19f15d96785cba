"""Fits the timing model's constants, to all sources and then without each in turn.

Writes folds_*.json, and prints the lines for the architecture's `pace` in sim/arch.
"""

import argparse
import json
import sys
from collections import Counter
from typing import TypeAlias

import numpy as np
import timings
from numpy.typing import NDArray
from timings import Constants, Point

Array: TypeAlias = NDArray[np.float64]

# Every fit starts here, and a constant that its points say nothing about stays here. These are
# round numbers, or come from the vendor's cost models pto, ge and autofuse.
PRIORS_2201: Constants = {
    "launch_us": 1,
    "counter_mode_cycles": 16,  # pto
    "queue_call_cycles": 10,
    "scalar_load_cycles": 10,
    "dma_call_cycles": 27,  # ge
    "core_bytes_per_cycle": 128,
    "l2_latency_us": 0.115,  # pto
    "hbm_latency_us": 0.2,
    "small_call_penalty": 0.5,
    "turnaround_penalty": 0.5,
    "same_line_us": 0.01,
}
PRIORS_3510: Constants = {
    "dma_call_cycles": 34,  # autofuse
    "hbm_latency_us": 0.47,  # autofuse, for a small load
    "small_call_penalty": 0.2,
    "turnaround_penalty": 0.5,
    "load_cycles": 1,
    "steps_per_cycle": 2.5,
    "forwarding_cycles": 1,
}
PRIORS = {"2201": PRIORS_2201, "3510": PRIORS_3510}
# A constant that is off by a factor of e weighs as much as a source that is off by this share.
# Ascend 950 has few independent kernels, so its priors count for more.
PRIOR_WEIGHTS = {"2201": 0.03, "3510": 0.15}
# Beyond this error a point pulls no harder, so that one odd kernel cannot bend the rest.
OUTLIER = 0.1
NUDGE = 0.1
LONGEST_STEP = 0.5


def constants_at(priors: Constants, place: Array) -> Constants:
    """A place holds the logarithm of each constant over its prior."""
    values = np.array(list(priors.values())) * np.exp(place)
    return {name: float(f"{value:.3g}") for name, value in zip(priors, values, strict=True)}


def weights_without(left_out: str, points: list[Point]) -> Array:
    """Each source counts the same, however many points it has."""
    sizes = Counter(point.source for point in points)
    return np.array([(left_out not in (p.source, p.publisher)) / sizes[p.source] for p in points])


def step_from(place: Array, errors: Array, slopes: Array, weights: Array, pull: float) -> Array:
    """A Gauss-Newton step for Huber's loss."""
    rows = np.sqrt(weights * OUTLIER / np.maximum(np.abs(errors), OUTLIER))
    matrix = np.vstack([slopes * rows[:, None], pull * np.eye(len(place))])
    wanted = np.concatenate([-errors * rows, -pull * place])
    step: Array = np.linalg.lstsq(matrix, wanted, rcond=None)[0]
    return step.clip(-LONGEST_STEP, LONGEST_STEP)


def fit(program: str, architecture: str, points: list[Point], rounds: int) -> dict[str, Constants]:
    """Each fit sees only its own errors. To save time, all share the slopes of the first."""
    priors, pull = PRIORS[architecture], PRIOR_WEIGHTS[architecture]
    groups = [point.source for point in points] + [point.publisher for point in points]
    places = {name: np.zeros(len(priors)) for name in [timings.ALL_SOURCES, *groups]}
    for number in range(rounds):
        nudged = places[timings.ALL_SOURCES] + NUDGE * np.eye(len(priors))
        sets = [constants_at(priors, place) for place in [*places.values(), *nudged]]
        errors = np.log(timings.model(program, [(point, sets) for point in points]))
        slopes = (errors[:, len(places) :] - errors[:, :1]) / NUDGE
        print(f"round {number}: mean error {np.abs(errors[:, 0]).mean():.1%}", file=sys.stderr)
        # The model has corners, so shorter steps at the end keep a fit from jumping across one.
        damping = 1 if number < rounds - 2 else 0.5
        for column, (name, place) in enumerate(places.items()):
            weights = weights_without(name, points)
            step = step_from(place, errors[:, column], slopes, weights, pull)
            places[name] = place + damping * step
    return {name: constants_at(priors, place) for name, place in places.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="tilecast_calibration")
    parser.add_argument("architecture", choices=timings.ARCHITECTURES)
    parser.add_argument("--rounds", type=int, default=8)
    options = parser.parse_args()
    listed = timings.read_points(options.architecture)
    points = [point for point in listed if point.publisher != timings.NEVER_FITTED]
    quick = [point for point in points if not point.is_slow]
    folds = fit(options.program, options.architecture, quick, options.rounds)
    lines = [f"  {json.dumps(name)}: {json.dumps(values)}" for name, values in folds.items()]
    timings.folds_file(options.architecture).write_text(
        "{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8"
    )
    held_out = timings.model(options.program, [(p, [folds[p.source]]) for p in points])
    figures = timings.error_figures([ratios[0] for ratios in held_out])
    for name, value in folds[timings.ALL_SOURCES].items():
        print(f"  it.{name} = {value:g};")
    for name, value in figures.items():
        print(f"  it.{name} = {value:.2f};")


if __name__ == "__main__":
    main()
