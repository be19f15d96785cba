"""Derives the numbers of the maths functions, and prints src/cpu/loop/maths/coefficients.h.

It needs NumPy and mpmath. Run `make format` on the result. Each fit makes the largest weighted
error small by Lawson's method: least squares, again and again, with more weight on the points
where the error is large.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal, getcontext
from typing import Any

import mpmath as mp
import numpy as np

mp.mp.dps = getcontext().prec = 90
POINTS = 200
BITS = {32: 24, 64: 53}

Real = Any  # An mpmath number.
Array = Any  # NumPy's array of Decimal, which is much quicker than one of mpmath numbers.


@dataclass
class Fit:
    """`target` from `low` to `high`, as a polynomial or a ratio of two."""

    target: Callable[[Real], Real]
    weight: Callable[[Real], Real]  # Turns an error into the relative error of the final result.
    low: Real
    high: Real
    degree: int
    divisor_degree: int = 0
    first: int | None = None  # The constant term, if it is not free.
    monic: bool = True  # A divisor's highest term is 1, which saves a multiplication.
    pin: tuple[Real, Real] | None = None  # A point that the curve must pass through.


def rounded(value: Real, width: int, rounding: str = "n") -> float:
    return float(mp.mpf(str(value), prec=BITS[width], rounding=rounding))


def solve(matrix: Array, right: Array) -> Array:
    rows = np.column_stack([matrix, right])
    for i in range(len(rows)):
        pivot = rows[i] / rows[i, i]
        rows -= np.outer(rows[:, i], pivot)
        rows[i] = pivot
    return rows[:, -1]


class Fitter:
    """Holds the terms of the dividend and then those of the divisor, lowest first."""

    def __init__(self, fit: Fit) -> None:
        shares = [(1 - mp.cospi(mp.mpf(2 * i + 1) / (2 * POINTS))) / 2 for i in range(POINTS)]
        points = [fit.low + (fit.high - fit.low) * share for share in shares]
        rows = [(point, fit.target(point), fit.weight(point)) for point in points]
        if fit.pin:
            rows.append((*fit.pin, 100 * fit.weight(fit.pin[0])))
        x, self.target, self.weight = np.array([[Decimal(str(v)) for v in row] for row in rows]).T
        self.split = fit.degree + 1
        above = np.column_stack([x**i for i in range(self.split)])
        self.below = np.column_stack([x**i for i in range(fit.divisor_degree + 1)])
        self.columns = np.hstack([above, -self.below * self.target[:, None]])
        self.terms = np.full(self.columns.shape[1], Decimal(0))
        self.terms[0], self.terms[self.split] = Decimal(fit.first or 0), Decimal(1)
        self.free = np.arange(len(self.terms)) != self.split
        self.free[0] = fit.first is None
        self.emphasis = np.full(len(x), Decimal(1))

    def scale(self) -> Array:
        return self.weight / (self.below @ self.terms[self.split :])

    def errors(self) -> Array:
        return abs((self.columns @ self.terms) * self.scale())

    def improve(self, rounds: int, emphasise: bool = True) -> None:
        for _ in range(rounds if self.free.any() else 0):
            free = self.columns[:, self.free]
            rest = self.columns[:, ~self.free] @ self.terms[~self.free]
            weighted = free.T * (self.emphasis * self.scale() ** 2)
            self.terms[self.free] = solve(weighted @ free, -(weighted @ rest))
            if emphasise:
                self.emphasis *= self.errors()
                self.emphasis = self.emphasis / self.emphasis.max() + Decimal("1e-6")


def fitted(fit: Fit, width: int) -> tuple[list[float], list[float], float]:
    """The dividend, the divisor, and the largest error in units of the finest ULP."""
    fitter = Fitter(fit)
    fitter.improve(6 if fit.divisor_degree else 0, emphasise=False)
    fitter.improve(20)
    if fit.divisor_degree and fit.monic:
        fitter.terms /= fitter.terms[-1]
        fitter.free[fitter.split], fitter.free[-1] = True, False
    # The terms are rounded one by one, so that the others can make up for each rounding.
    for i in sorted(
        np.flatnonzero(fitter.free), key=lambda i: i - fitter.split * (i >= fitter.split)
    ):
        fitter.terms[i], fitter.free[i] = Decimal(rounded(fitter.terms[i], width)), False
        fitter.improve(1)
    terms = [float(term) for term in fitter.terms]
    error = float(fitter.errors().max()) * 2 ** BITS[width]
    return terms[: fitter.split], terms[fitter.split :], error


def odd(f: Callable[[Real], Real], limit: Real, degree: int, divisor_degree: int = 0) -> Fit:
    """h, where f(x) = x + x h(x^2)."""

    def ratio(z: Real) -> Real:
        return f(mp.sqrt(z)) / mp.sqrt(z)

    high = mp.mpf(limit) ** 2
    return Fit(lambda z: ratio(z) - 1, lambda z: 1 / ratio(z), 0, high, degree, divisor_degree, 0)


def saturating(
    f: Callable[[Real], Real], limit: Real, degrees: tuple[int, int], width: int, first: int | None
) -> Fit:
    """h, where f(x) = u / (1 + u^2 / 4) and u = x + x h(x^2)."""

    def slope(x: Real) -> Real:
        return mp.sqrt(1 - f(x) ** 2)

    fit = odd(lambda x: 2 * f(x) / (1 + slope(x)), limit, *degrees)
    # Where the slope is gone, an error in u still counts through its square.
    least = mp.mpf(2) ** (-BITS[width] / 2) / 3
    fit.weight = lambda z: (slope(mp.sqrt(z)) + least) / (1 + fit.target(z))
    fit.first = first
    fit.pin = (fit.high, 2 / mp.mpf(limit) - 1)
    return fit


def sine(limit: Real, degree: int, width: int) -> Fit:
    """The top is a little over 1 and is cut off later, so that cos(0) is 1 despite rounding."""
    top = 1 + mp.mpf(2) ** -BITS[width]
    return replace(odd(mp.sin, limit, degree), pin=(mp.pi**2 / 4, top * 2 / mp.pi - 1))


def tangent(limit: Real, degree: int, divisor_degree: int) -> Fit:
    """tan(x) / x as a function of x^2."""
    h = odd(mp.tan, limit, degree, divisor_degree)
    return replace(h, target=lambda z: 1 + h.target(z), first=1, monic=False)


def log_tail(terms: int, degree: int) -> Fit:
    """p, where log((1 + s) / (1 - s)) = the first `terms` of its series + s z^terms p(z = s^2)."""

    def tail(z: Real) -> Real:
        series = sum(2 * z**i / (2 * i + 1) for i in range(terms))
        return (2 * mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - series) / z**terms

    return Fit(tail, lambda z: z**terms / 2, 0, 0.1716**2, degree)


def fits(width: int) -> dict[str, Fit]:
    def pick(single: Any, double: Any) -> Any:
        return single if width == 32 else double

    # Each range is a little wider than in theory, since the reductions round.
    r = 0.3467
    return {
        "Exp": Fit(mp.exp, lambda x: 1 if x < 0 else 0.5, -r, r, pick(5, 11), first=1),
        "Expm1": Fit(lambda x: (mp.expm1(x) - x) / x**2, lambda x: abs(x), -r, r, pick(4, 10)),
        "Sigmoid": Fit(lambda x: mp.exp(-x), mp.exp, -r, r, pick(5, 11), first=1),
        "Log": log_tail(1, pick(2, 6)),
        "PowLog": pick(log_tail(1, 3), log_tail(2, 6)),
        "Sin": sine(pick(1.665, 1.571), pick(4, 7), width),
        "Tan": tangent(pick(0.83, 0.786), pick(2, 3), pick(2, 4)),
        "Asin": odd(mp.asin, 0.5, pick(5, 12)),
        "Atan": odd(mp.atan, 1, *pick((3, 2), (6, 6))),
        "Tanh": saturating(mp.tanh, pick(9.5, 19.5), pick((3, 2), (6, 5)), width, 0),
        "Erf": saturating(mp.erf, pick(4, 6), pick((4, 3), (11, 11)), width, None),
    }


def parts(value: Real, width: int, count: int, rounding: str = "n") -> list[float]:
    """Floats whose sum is nearly `value`, largest first."""
    result: list[float] = []
    for _ in range(count):
        result.append(rounded(value - mp.fsum(result), width, rounding))
    return result


def show(name: str, single: list[float], double: list[float]) -> None:
    for width, values in ((32, single), (64, double)):
        print(f"inline constexpr std::array k{name}F{width} = {{{', '.join(map(repr, values))}}};")
    print(f"inline constexpr Numbers k{name} = {{k{name}F32, k{name}F64}};")


def main() -> None:
    print("// Made by scripts/fit_maths.py. Polynomials start with their lowest term.")
    print('#pragma once\n\n#include <array>\n\n#include "cpu/loop/maths/tools.h"\n')
    print("namespace tilecast::cpu::maths {\n\n// Constants, as sums of floats.")
    sums = {"Ln2": mp.ln2, "Log2E": 1 / mp.ln2, "Log10E": 1 / mp.ln10, "Log10Of2": mp.log10(2)}
    sums["TwoThirds"] = mp.mpf(2) / 3
    for name, value in sums.items():
        show(name, parts(+value, 32, 2), parts(+value, 64, 2))
    print("// Every part is positive, so that subtracting 0 times each leaves -0 as it is.")
    show("Pi", parts(+mp.pi, 32, 3, "d"), parts(+mp.pi, 64, 3, "d"))
    for name in fits(32):
        single, double = (fitted(fits(width)[name], width) for width in BITS)
        print(f"\n// The fit errs by {single[2]:.2g} / 2^24 and by {double[2]:.2g} / 2^53.")
        show(name, single[0], double[0])
        if len(single[1]) > 1:
            show(f"{name}Divisor", single[1], double[1])
    print("\n}  // namespace tilecast::cpu::maths")


if __name__ == "__main__":
    main()
