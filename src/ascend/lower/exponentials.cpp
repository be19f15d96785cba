#include "ascend/lower/exponentials.h"

#include <cmath>

#include "ascend/lower/coefficients.h"
#include "ascend/lower/maths_tools.h"

namespace tilecast::ascend::lowering {
namespace {

/// Below this a short series is better than a sum with 1, which drops the low bits.
constexpr double kSeriesLimit = 1.0 / 32;
constexpr std::array kExpm1Series = {1.0, 1.0 / 2, 1.0 / 6};
constexpr std::array kLog1pSeries = {1.0, -1.0 / 2, 1.0 / 3, -1.0 / 4};

/// Each squaring doubles the error so far.
constexpr double kLargestPowerByProducts = 32;

Term series_near_zero(const Term& x, std::span<const double> series, const Term& elsewhere) {
  const Term near = polynomial(x, series) * x;
  return select(abs(x) < kSeriesLimit, near, elsewhere);
}

Term power_by_products(const Term& base, int exponent) {
  if (exponent < 0) return 1.0 / power_by_products(base, -exponent);
  if (exponent == 0) return base.builder->constant(Lane::f32, 1);
  if (exponent == 1) return base;
  const Term root = power_by_products(base, exponent / 2);
  return exponent % 2 == 0 ? root * root : root * root * base;
}

Term fractional_power(const Term& base, double exponent) {
  // Of the negative bases, only minus infinity has such a power.
  const Term x = select(equal(base, -kInfinity), kInfinity, base);
  if (exponent == 0.5) return sqrt(x);
  if (exponent == -0.5) return 1.0 / abs(sqrt(x));
  return exp(ln(x) * exponent);
}

Mask is_whole(const Term& x) { return equal(nearest_whole(x), x); }

Term any_power(const Term& base, const Term& exponent) {
  const Term size = abs(base);
  Term power = exp(ln(size) * exponent);
  // The largest float would not come back from its rounded logarithm.
  power = select(equal(exponent, 1.0), size, power);
  power = select(equal(size, 1.0) | equal(exponent, 0.0), 1.0, power);
  const Mask whole = is_whole(exponent);
  const Mask odd = whole & ~is_whole(exponent * 0.5);
  power = select(odd, with_sign_of(base, power), power);
  return select((base < 0.0) & (base > -kInfinity) & ~whole, kNan, power);
}

}  // namespace

Term expm1(const Term& x) { return series_near_zero(x, kExpm1Series, exp(x) - 1.0); }
Term log1p(const Term& x) { return series_near_zero(x, kLog1pSeries, ln(x + 1.0)); }
Term sigmoid(const Term& x) { return 1.0 / (exp(-x) + 1.0); }

Term tanh(const Term& x) {
  constexpr double kSaturated = 10;   // The result is 1 from here on, and Exp is still finite.
  constexpr double kLinear = 0.0045;  // Here x and the ratio are about equally good.
  const Term grown = exp(min(x, kSaturated) * 2.0);
  const Term above = grown - 1.0;
  const Term ratio = above / (grown + 1.0);
  return select(abs(x) < kLinear, x, ratio);
}

Term erf(const Term& x) { return tanh(odd_polynomial(x, kErfArgument)); }

Term one_plus_tanh(const Term& x) { return 2.0 / (exp(x * -2.0) + 1.0); }
Term one_plus_erf(const Term& x) { return 2.0 / (exp(odd_polynomial(x, kErfArgument, -2)) + 1.0); }

Term pow(const Term& base, const Term& exponent) {
  if (exponent.is_constant()) {
    const double y = value_of(exponent);
    if (std::isfinite(y) && y != std::floor(y)) return fractional_power(base, y);
    if (std::abs(y) <= kLargestPowerByProducts) return power_by_products(base, static_cast<int>(y));
  }
  if (base.is_constant()) {
    const double logarithm = std::log(value_of(base));
    if (std::isnormal(logarithm)) return exp(exponent * logarithm);
  }
  return any_power(base, exponent);
}

}  // namespace tilecast::ascend::lowering
