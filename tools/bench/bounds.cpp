#include "tools/bench/bounds.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "formula/primitive_table.h"
#include "formula/scalar.h"

namespace tilecast::bench {
namespace {

using formula::is_float;
using formula::kNoStep;
using formula::Primitive;
using formula::real_in;
using formula::Step;
using Operands = std::array<Bounds, 3>;

constexpr Bounds kUnknown = {.is_unknown = true};

bool is_certain(const Bounds& bounds) { return bounds.low.bytes == bounds.high.bytes; }
bool is_nan(const Element& value, DType dtype) { return std::isnan(real_in(value, dtype)); }

bool is_below(const Element& a, const Element& b, DType dtype) {
  if (is_float(dtype)) return real_in(a, dtype) < real_in(b, dtype);
  return formula::integer_in(a, dtype) < formula::integer_in(b, dtype);
}

/// Whether a step of uncertain operands has its extremes at their ends, or for a sine, near them.
bool is_bounded_by_ends(const Step& step, DType from, const Operands& operands) {
  const auto may_be_zero = [&](int i) {
    return !is_certain(operands[i]) && operands[i].holds({}, from);
  };
  using enum Primitive;
  switch (step.primitive) {
    case where:
    case minimum:
    case maximum:
    case clip:
    case less:
    case less_equal:
    case greater:
    case greater_equal:
      return true;
    case equal:
    case not_equal:
    case remainder:
    case floor_divide:
    case tan:
      return false;
    case cast:
      if (step.type == DType::boolean) return !may_be_zero(0);
      return is_float(from) || is_float(step.type);
    case divide:
      return !may_be_zero(1);
    case abs:
    case pow:
    case atan2:
      return is_float(from) && !may_be_zero(0) && !may_be_zero(1);
    default:
      return is_float(from);  // Integers wrap.
  }
}

Bounds over_ends(const Step& step, DType from, const Operands& operands) {
  const auto at = [&](int corner) {
    const auto end = [&](int i) {
      return (corner >> i & 1) != 0 ? operands[i].high : operands[i].low;
    };
    return formula::apply(step, from, end(0), end(1), end(2));
  };
  Bounds bounds = {at(0), at(0)};
  if (std::ranges::all_of(operands, is_certain)) return bounds;
  if (!is_bounded_by_ends(step, from, operands)) return kUnknown;
  for (int corner = 1; corner < 8; ++corner) {
    const Element value = at(corner);
    if (is_nan(value, step.type) != is_nan(bounds.low, step.type)) return kUnknown;
    if (is_below(value, bounds.low, step.type)) bounds.low = value;
    if (is_below(bounds.high, value, step.type)) bounds.high = value;
  }
  return bounds;
}

/// Goes `distance` in the direction of `sign`, and then `ulps` values further.
Element moved(const Element& value, DType dtype, double sign, double distance, int ulps) {
  double real = real_in(value, dtype) + sign * distance;
  for (int i = 0; i < ulps; ++i) {
    real = dtype == DType::f64
               ? std::nextafter(real, sign * HUGE_VAL)
               : std::nextafter(static_cast<float>(real), static_cast<float>(sign * HUGE_VAL));
  }
  return formula::from_real(real, dtype);
}

Bounds bound_step(const Step& step, DType from, const Operands& operands) {
  if (std::ranges::any_of(operands, &Bounds::is_unknown)) return kUnknown;
  const Bounds bounds = over_ends(step, from, operands);
  const int ulps = formula::info_of(step.primitive).ulps;
  if (ulps == 0 || bounds.is_unknown || !is_float(step.type)) return bounds;
  // A wave may turn between the ends, but its slope is at most 1.
  const bool is_wave = step.primitive == Primitive::sin || step.primitive == Primitive::cos;
  const double turn = is_wave && !is_certain(operands[0])
                          ? real_in(operands[0].high, from) - real_in(operands[0].low, from)
                          : 0;
  // Below a power of two, a ULP of the true result spans two values.
  const int values = 2 * ulps + 1;
  return {moved(bounds.low, step.type, -1, turn, values),
          moved(bounds.high, step.type, 1, turn, values)};
}

}  // namespace

bool Bounds::holds(const Element& value, DType dtype) const {
  if (is_unknown) return true;
  if (is_nan(value, dtype) || is_nan(low, dtype)) return is_nan(value, dtype) == is_nan(low, dtype);
  return !is_below(value, low, dtype) && !is_below(high, value, dtype);
}

std::vector<Bounds> bound_steps(const formula::Program& program, std::span<const Element> inputs,
                                std::span<const Element> uniforms) {
  std::vector<Bounds> bounds;
  bounds.reserve(program.steps.size());
  for (const Step& step : program.steps) {
    if (step.operands[0] == kNoStep) {
      const Element value = formula::leaf_value(step, inputs, uniforms);
      bounds.push_back({value, value});
      continue;
    }
    Operands operands;
    for (std::size_t i = 0; i < operands.size() && step.operands[i] != kNoStep; ++i) {
      operands[i] = bounds[step.operands[i]];
    }
    bounds.push_back(bound_step(step, program.steps[step.operands[0]].type, operands));
  }
  return bounds;
}

}  // namespace tilecast::bench
