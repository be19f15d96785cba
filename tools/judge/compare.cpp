#include "tools/judge/compare.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tilecast::judge {
namespace {

double error_between(double actual, double expected) {
  if (actual == expected || (std::isnan(actual) && std::isnan(expected))) return 0;
  const double error = std::abs(actual - expected);
  return std::isnan(error) ? std::numeric_limits<double>::infinity() : error;
}

}  // namespace

Tolerance usual_tolerance(ContestType type) {
  if (type == ContestType::f32) return {9.77e-4, 1.53e-5, 1e-2};
  if (type == ContestType::f16) return {1.95e-3, 1.95e-3, 1e-1};
  if (type == ContestType::bf16) return {1.56e-2, 1.56e-2, 1};
  return {};
}

Comparison compare(const Array& actual, const Array& expected, const Tolerance& tolerance) {
  Comparison result = {.count = expected.count()};
  for (std::int64_t i = 0; i < result.count; ++i) {
    const std::uint64_t apart = actual.bits(i) - expected.bits(i);
    if (apart == 0) continue;
    const std::uint64_t steps = std::min(apart, -apart);
    const bool is_real = is_float(expected.type());
    const double error =
        is_real ? error_between(actual.real(i), expected.real(i)) : static_cast<double>(steps);
    result.max_error = std::max(result.max_error, error);
    if (error == 0 ||
        (std::isfinite(error) && error <= tolerance.most_error &&
         error <= tolerance.absolute + tolerance.relative * std::abs(expected.real(i)))) {
      continue;
    }
    if (result.wrong++ == 0) result.first_wrong = i;
    if (!is_real || steps > 1) result.only_last_bit = false;
  }
  result.passes = result.wrong * 100 <= result.count && std::isfinite(result.max_error) &&
                  result.max_error <= tolerance.most_error;
  return result;
}

}  // namespace tilecast::judge
