"""Derives the numbers of the NPU's maths functions, and prints src/ascend/lower/coefficients.h.

It needs what fit_maths.py needs. Run `make format` on the result.
"""

import mpmath as mp
from fit_maths import Fit, Real, fitted


def erf_argument() -> Fit:
    """p, where erf(x) = tanh(x p(x^2)). At this degree p keeps rising, so x needs no limit."""

    def weight(z: Real) -> Real:
        value = mp.erf(mp.sqrt(z))
        return mp.sqrt(z) * (1 - value**2) / value

    return Fit(lambda z: mp.atanh(mp.erf(mp.sqrt(z))) / mp.sqrt(z), weight, 0, 16, 4)


def odd(name: str, unit: Real, limit: Real, degree: int) -> Fit:
    """p, where the function of `unit` x is x p(x^2)."""

    def ratio(z: Real) -> Real:
        return getattr(mp, name)(unit * mp.sqrt(z)) / mp.sqrt(z)

    return Fit(ratio, lambda z: 1 / ratio(z), 0, mp.mpf(limit) ** 2, degree)


def fits() -> dict[str, Fit]:
    sine = odd("sin", 2 * mp.pi, 0.25, 4)
    # The top is a little over 1 and is cut off later, so that cos(0) is 1 despite rounding.
    sine.pin = (sine.high, 4 * (1 + mp.mpf(2) ** -23))
    return {
        "ErfArgument": erf_argument(),
        "SinOfTurns": sine,
        "TanOfHalfTurns": odd("tan", mp.pi, 0.2501, 6),
        "Atan": odd("atan", 1, 1, 6),
    }


def main() -> None:
    print("// Made by scripts/fit_npu_maths.py. Polynomials start with their lowest term.")
    print("#pragma once\n\n#include <array>\n#include <cstdint>\n")
    print("namespace tilecast::ascend::lowering {\n\n// The bits of 1 / pi after the point.")
    words = (int(mp.floor(2 ** (32 * i) / mp.pi)) % 2**32 for i in range(1, 8))
    listed = ", ".join(f"0x{word:08X}" for word in words)
    print(f"inline constexpr std::array<std::uint32_t, 7> kInversePi = {{{listed}}};")
    for name, fit in fits().items():
        terms, _, error = fitted(fit, 32)
        print(f"\n// The fit errs by {error:.2g} / 2^24.")
        print(f"inline constexpr std::array k{name} = {{{', '.join(map(repr, terms))}}};")
    print("\n}  // namespace tilecast::ascend::lowering")


if __name__ == "__main__":
    main()
