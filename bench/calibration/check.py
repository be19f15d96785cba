"""Prints the error of the timing model on kernels left out of its fit, and holds it to limits."""

import argparse
import json
import sys
from itertools import groupby

import timings
from timings import Constants, Point

LIMITS = {
    "2201": {"median_error": 0.12, "ninth_decile_error": 0.30},
    # This model misses the limits above, so these only keep it from getting worse.
    "3510": {"median_error": 0.14, "ninth_decile_error": 0.45},
}
ROUNDING = 0.005


def describe(ratios: list[float]) -> str:
    figures = timings.error_figures(ratios)
    return (
        f"{len(ratios)} times, median error {figures['median_error']:.1%}, "
        f"90% within {figures['ninth_decile_error']:.1%}"
    )


def shown(us: float) -> str:
    return f"{us:,.1f}" if us >= 1 else f"{us:.2f}"


def print_table(points: list[Point], ratios: list[float]) -> None:
    print("| Kernel | Published µs | Error of each time, in % |\n|---|---|---|")
    for source, group in groupby(zip(points, ratios, strict=True), lambda pair: pair[0].source):
        rows = list(group)
        times = [point.published_us for point, _ in rows]
        errors = ", ".join(f"{round(100 * (ratio - 1)):+}" for _, ratio in rows)
        print(f"| {source} | {shown(min(times))} to {shown(max(times))} | {errors} |")


def complaints(
    table: Constants, fitted: Constants, figures: Constants, limits: Constants
) -> list[str]:
    found = [f"{name} is not the fitted {it}" for name, it in fitted.items() if table[name] != it]
    for name, value in figures.items():
        if value > limits[name]:
            found.append(f"{name} is {value:.3f}, over its limit of {limits[name]}")
        if value > table[name] + ROUNDING:
            found.append(f"{name} is {value:.3f}, but profiles state only {table[name]}")
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="tilecast_calibration")
    parser.add_argument("architecture", choices=timings.ARCHITECTURES)
    parser.add_argument("--all", action="store_true", help="also model the slow points")
    options = parser.parse_args()
    folds = json.loads(timings.folds_file(options.architecture).read_text(encoding="utf-8"))
    fitted = folds[timings.ALL_SOURCES]
    points = [p for p in timings.read_points(options.architecture) if options.all or not p.is_slow]
    jobs = [(p, [folds.get(p.source, fitted), folds.get(p.publisher, fitted)]) for p in points]
    results = dict(zip(points, timings.model(options.program, jobs), strict=True))
    print_table(points, [ratios[0] for ratios in results.values()])

    restated = [point for point in points if point.publisher != timings.NEVER_FITTED]
    print("\nWithout their kernel:", describe([results[point][0] for point in restated]))
    print("Without their publisher:", describe([results[point][1] for point in restated]))
    figures = timings.error_figures([results[point][0] for point in restated])
    table = timings.table_constants(options.program, options.architecture)
    found = complaints(table, fitted, figures, LIMITS[options.architecture])
    for complaint in found:
        print(f"check.py: {complaint}; run fit.py after changing the model", file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
