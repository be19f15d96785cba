#include "support/rounding_points.h"

#include <cmath>

#include "support/value.h"

namespace tilecast::test {

std::vector<std::uint64_t> rounding_points(DType dtype) {
  // Infinity, the largest f32, and NaNs that truncation or a carry would spoil.
  std::vector<std::uint64_t> points = {0x7F800000, 0x7F7FFFFF, 0x7F800001, 0x7F808000, 0x7FFFFFFF};
  const auto value_at = [&](std::uint64_t code) { return to_double({dtype, code}); };
  const auto f32_bits = [](double value) { return convert(value_of(value), DType::f32).bits; };
  for (std::uint64_t code = 0; std::isfinite(value_at(code)); ++code) {
    const double value = value_at(code);
    const double next = value_at(code + 1);
    const double spacing = std::isfinite(next) ? next - value : value - value_at(code - 1);
    const std::uint64_t tie = f32_bits(value + spacing / 2);
    points.insert(points.end(), {f32_bits(value), tie - 1, tie, tie + 1});
  }
  const std::size_t positive = points.size();
  for (std::size_t i = 0; i < positive; ++i) points.push_back(points[i] | 0x80000000);
  return points;
}

}  // namespace tilecast::test
