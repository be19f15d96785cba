// The C library is too slow for 2^32 arguments. So one loop compares each f32 result with our own
// f64 result, which other tests check, and the C library measures the worst stretches again.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

#include "cpu/loop/maths.h"
#include "cpu/loop/maths/functions.h"
#include "cpu/maths/measure.h"

namespace tilecast::test {
namespace {

using cpu::Lane;
using cpu::Op;
using cpu::Value;

constexpr std::uint32_t kRow = 256;
constexpr std::uint32_t kStretch = kRow * kRow;
constexpr std::uint32_t kStretches = (std::uint64_t{1} << 32) / kStretch;
constexpr int kMeasuredAgain = 8;

Value widened(Value x) { return convert(Op::to_float, Lane::f64, x); }
Value narrowed(Value x) { return convert(Op::to_float, Lane::f32, x); }

/// As in `Worst`.
Value error_of(Value result, Value truth) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const Value octave = minimum(maximum(truth & kInfinity, 0x1p-126), 0x1p127);
  const Value distance =
      minimum(magnitude(widened(result)), 0x1p128) - minimum(magnitude(truth), 0x1p128);
  const Value error = magnitude(narrowed(distance / octave)) * 0x1p23;
  const Value rounded = narrowed(truth);
  const Value is_wrong = (reinterpret(Lane::i32, result ^ rounded) < 0.0) | (result != result);
  return select(rounded != rounded, select(result == result, kInfinity, error & 0.0),
                select(is_wrong, kInfinity, error));
}

/// The streams are the largest errors (out and in), each column's number and each row's start.
cpu::Code comparing_code(formula::Primitive primitive) {
  cpu::Builder builder;
  const Value so_far = builder.emit(Op::load, Lane::f32, {}, 1);
  const Value column = builder.emit(Op::load, Lane::i32, {}, 2);
  const Value x = reinterpret(Lane::f32, column + builder.emit(Op::hold, Lane::i32, {}, 3));
  const Value result = maths_function(primitive, x, x);
  const Value truth = maths_function(primitive, widened(x), widened(x));
  return builder.finish(std::array{maximum(so_far, error_of(result, truth))});
}

float largest_error(const cpu::Loop& loop, std::uint32_t start) {
  std::array<float, kRow> errors = {};
  std::array<std::uint32_t, kRow> columns = {};
  std::array<std::uint32_t, kRow> rows = {};
  std::iota(columns.begin(), columns.end(), 0);
  for (std::uint32_t i = 0; i < kRow; ++i) rows[i] = start + i * kRow;
  cpu::Block block = {kRow, kRow, nullptr, {}};
  block.streams[0].data = block.streams[1].data = reinterpret_cast<std::byte*>(errors.data());
  block.streams[2].data = reinterpret_cast<std::byte*>(columns.data());
  block.streams[3] = {reinterpret_cast<std::byte*>(rows.data()), sizeof(rows[0]), 0};
  loop.run(block);
  return std::ranges::max(errors);
}

/// Both sides of the comparison would be one slow call of the C library.
bool is_huge_angle(formula::Primitive primitive, std::uint32_t start) {
  using enum formula::Primitive;
  const float size = std::abs(std::bit_cast<float>(start));
  const bool is_angle = primitive == sin || primitive == cos || primitive == tan;
  return is_angle && size > cpu::maths::kLargestF32Angle && std::isfinite(size);
}

}  // namespace

Worst worst_of_every_float(const MathsFunction& function) {
  const auto loop = fastest_loop(comparing_code(function.primitive), {.held = 0b100});
  std::vector<std::pair<float, std::uint32_t>> stretches;
  for (std::uint32_t i = 0; i < kStretches; ++i) {
    if (is_huge_angle(function.primitive, i * kStretch)) continue;
    stretches.emplace_back(largest_error(*loop, i * kStretch), i * kStretch);
  }
  std::ranges::sort(stretches, std::greater());

  Points<float> points;
  for (const auto& [error, start] : std::span(stretches).first(kMeasuredAgain)) {
    for (std::uint32_t i = 0; i < kStretch; ++i) points.add(std::bit_cast<float>(start + i));
  }
  Worst worst = worst_at(function, points);
  // If the two ways disagree, the f64 function is at fault, and that must not pass either.
  worst.error = std::max<double>(worst.error, stretches.front().first);
  return worst;
}

}  // namespace tilecast::test
