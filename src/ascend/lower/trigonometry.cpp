#include "ascend/lower/trigonometry.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "ascend/lower/coefficients.h"
#include "ascend/lower/maths_tools.h"

namespace tilecast::ascend::lowering {
namespace {

using std::numbers::pi;

/// An angle is cut into digits that each fit an i32. The first counts units of 2^kTopPlace.
constexpr int kTopPlace = 97;
constexpr int kDigitBits = 31;

/// The first 64 bits after the point of 2^power / pi.
std::uint64_t inverse_pi_bits(int power) {
  std::uint64_t bits = 0;
  for (int at = std::max(power, 0); at < power + 64; ++at)
    bits = bits << 1 | (kInversePi.at(at / 32) >> (31 - at % 32) & 1U);
  return bits;
}

/// Sums up x 2^power / pi, but for a whole number, from the digits of x. A product of integers
/// wraps, which drops exactly the whole part.
class Cycles {
 public:
  explicit Cycles(int power) : power_(power) {}

  void add_digit(const Term& integer, const Term& real, int place) {
    const std::uint64_t bits = inverse_pi_bits(power_ + place);
    const auto high = static_cast<std::int32_t>((bits + (1U << 31)) >> 32);
    const double low = std::ldexp(static_cast<std::int32_t>(bits), -64);
    const bool is_first = place == kTopPlace;
    wrapped_ = is_first ? integer * high : wrapped_ + integer * high;
    rest_ = is_first ? real * low : axpy(rest_, real, low);
  }

  /// `tail` is what the digits leave of x.
  Term total(const Term& tail) const {
    const Term of_digits = axpy(rest_, to_float(wrapped_), 0x1p-32);
    return axpy(of_digits, tail, std::ldexp(1 / pi, power_));
  }

 private:
  int power_;
  Term wrapped_;  ///< In units of 2^-32.
  Term rest_;
};

/// For each power, x 2^power / pi, less a whole number that leaves it small. A vector call cannot
/// branch, so every angle pays for the largest.
template <class... Powers>
std::array<Term, sizeof...(Powers)> cycles_of(Term x, int digits, Powers... powers) {
  std::array<Cycles, sizeof...(Powers)> sums = {Cycles(powers)...};
  for (int digit = 0; digit < digits; ++digit) {
    const int place = kTopPlace - digit * kDigitBits;
    const Term integer = nearest_integer(x * std::ldexp(1.0, -place));
    const Term real = to_float(integer);
    x = axpy(x, real, -std::ldexp(1.0, place));
    for (Cycles& sum : sums) sum.add_digit(integer, real, place);
  }
  std::array<Term, sizeof...(Powers)> totals;
  for (std::size_t i = 0; i < sums.size(); ++i) totals.at(i) = sums.at(i).total(x);
  return totals;
}

Term turns_of(const Term& x) { return cycles_of(x, 4, -1)[0]; }

Term sin_of_turns(const Term& turns) {
  // Adding this rounds to half turns, and leaves their number in the low bits.
  constexpr double kRounder = 0x1.8p22;
  const Term rounded = turns + kRounder;
  const Term rest = turns - (rounded - kRounder);
  const Term sign = rounded.as(Lane::i32) << 31;
  const Term signed_rest = (rest.as(Lane::i32) + sign).as(Lane::f32);
  return within_one(odd_polynomial(signed_rest, kSinOfTurns));
}

Term fraction(const Term& x) { return x - nearest_whole(x); }

}  // namespace

Term sin(const Term& x) { return sin_of_turns(turns_of(x)); }
Term cos(const Term& x) { return sin_of_turns(turns_of(x) + 0.25); }

Term tan(const Term& x) {
  // A float can lie within 2^-30 of a pole, so the half turns are found at three scales. Each
  // coarser one tells which whole number the next has lost.
  const auto [first, second, third] = cycles_of(x, 5, 0, 16, 32);
  const Term middle = fraction(second);
  const Term coarse = nearest_whole(first * 0x1p16 - middle) * 0x1p-16;
  const Term fine = nearest_whole(middle * 0x1p16 - third) + third;
  const Term quarters = nearest_whole(coarse * 2.0);
  const Term rest = axpy(axpy(coarse, quarters, -0.5), fine, 0x1p-32);
  const Term tangent = odd_polynomial(rest, kTanOfHalfTurns);
  const Mask is_even = equal(fraction(quarters * 0.5), 0.0);
  return select(is_even, tangent, -1.0 / tangent);
}

Term atan(const Term& x) {
  const Term size = abs(x);
  const Term limited = within_one(x);
  const Term angle = odd_polynomial(limited / max(size, 1.0), kAtan);
  return select(size > 1.0, limited * (pi / 2) - angle, angle);
}

Term asin(const Term& x) {
  const Term below_one = 1.0 - x;
  return atan(x / sqrt(below_one * (x + 1.0)));
}

Term acos(const Term& x) {
  const Term below_one = 1.0 - x;
  return atan(sqrt(below_one / (x + 1.0))) * 2.0;
}

Term atan2(const Term& y, const Term& x) {
  const Term rise = abs(y);
  const Term run = abs(x);
  // Two zeros or two infinities have no quotient.
  const Term of_equals = select(rise > 0.0, 1.0, 0.0);
  const Term quotient = rise / run;
  const Term angle = atan(select(equal(rise, run), of_equals, quotient));
  const Mask is_left = with_sign_of(x, 1.0) < 0.0;
  return with_sign_of(y, select(is_left, pi - angle, angle));
}

}  // namespace tilecast::ascend::lowering
