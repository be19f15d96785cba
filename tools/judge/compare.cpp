#include "tools/judge/compare.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tilecast::judge {
namespace {

std::uint64_t steps_between(std::uint64_t a, std::uint64_t b) { return std::min(a - b, b - a); }

bool is_nan_for_infinity(double a, double b) {
  return (std::isnan(a) && std::isinf(b)) || (std::isinf(a) && std::isnan(b));
}

}  // namespace

Tolerance usual_tolerance(ContestType type) {
  if (type == ContestType::f32) return {9.77e-4, 1.53e-5, 1e-2};
  if (type == ContestType::f16) return {1.95e-3, 1.95e-3, 1e-1};
  if (type == ContestType::bf16) return {1.56e-2, 1.56e-2, 1};
  return {};
}

double error_at(const Array& a, const Array& b, std::int64_t index) {
  if (!is_float(a.type())) return static_cast<double>(steps_between(a.bits(index), b.bits(index)));
  const double x = a.real(index);
  const double y = b.real(index);
  if (x == y || (std::isnan(x) && std::isnan(y))) return 0;
  return std::isnan(x - y) ? std::numeric_limits<double>::infinity() : std::abs(x - y);
}

Comparison compare(const Array& actual, const Array& expected, const Tolerance& tolerance,
                   const Leeway& leeway) {
  Comparison result = {.count = expected.count()};
  const bool is_real = is_float(expected.type());
  for (std::int64_t i = 0; i < result.count; ++i) {
    const std::uint64_t steps = steps_between(actual.bits(i), expected.bits(i));
    const double forgiven = leeway.errors.empty() ? 0 : leeway.errors[i];
    if (steps == 0 || std::isinf(forgiven)) continue;
    const double wanted = is_real ? expected.real(i) : 0;
    if (leeway.nan_matches_infinity && is_nan_for_infinity(actual.real(i), wanted)) continue;
    const double error = error_at(actual, expected, i);
    const double excess = error - forgiven;
    const double scale = leeway.errors.empty() ? 1 : std::max(1.0, std::abs(wanted));
    const bool is_gross = !std::isfinite(excess) || excess > tolerance.most_error * scale;
    const bool is_wrong =
        is_gross || excess > tolerance.absolute * scale + tolerance.relative * std::abs(wanted);
    if (is_wrong && leeway.excuse && leeway.excuse(actual, i, tolerance)) continue;
    result.max_error = std::max(result.max_error, error);
    if (!is_wrong) continue;
    if (is_gross) result.passes = false;
    if (result.wrong++ == 0) result.first_wrong = i;
    if (!is_real || steps > 1) result.only_last_bit = false;
  }
  result.passes = result.passes && result.wrong * 100 <= result.count;
  return result;
}

}  // namespace tilecast::judge
