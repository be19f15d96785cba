#include "formula/ranges.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/float_mode.h"
#include "formula/primitive_table.h"
#include "formula/scalar.h"

namespace tilecast::formula {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

bool is_nan(const Element& value, DType dtype) { return std::isnan(real_in(value, dtype)); }

/// -0.0 comes before 0.0, since a division tells them apart.
bool precedes(const Element& a, const Element& b, DType dtype) {
  if (!is_float(dtype)) return integer_in(a, dtype) < integer_in(b, dtype);
  const double x = real_in(a, dtype);
  const double y = real_in(b, dtype);
  return x == y ? std::signbit(x) && !std::signbit(y) : x < y;
}

/// A range with its type.
struct Interval {
  Range range = {};
  DType type = DType::boolean;

  static Interval of(const Element& value, DType type) {
    return {{value, value, is_nan(value, type)}, type};
  }

  double low() const { return real_in(range.low, type); }
  double high() const { return real_in(range.high, type); }
  bool is_wide() const { return precedes(range.low, range.high, type); }
  bool surrounds(const Element& value) const {
    return precedes(range.low, value, type) && precedes(value, range.high, type);
  }

  void include(const Element& value) {
    if (is_nan(value, type)) {
      range.may_be_nan = true;
      return;
    }
    if (std::isnan(low())) range.low = range.high = value;
    if (precedes(value, range.low, type)) range.low = value;
    if (precedes(range.high, value, type)) range.high = value;
  }

  void include(double value) { include(from_real(value, type)); }

  void include_everything() {
    include(-kInfinity);
    include(kInfinity);
  }
};

using Operands = std::array<Interval, 3>;

/// The ends of an interval, and the points within it where some primitive turns, jumps or stops.
std::vector<Element> samples(const Interval& interval, const Interval& other) {
  std::vector<Element> points = {interval.range.low};
  if (interval.range.may_be_nan) points.push_back(from_real(kNan, interval.type));
  if (!interval.is_wide()) return points;
  points.push_back(interval.range.high);
  const auto offer = [&](const Element& point) {
    if (interval.surrounds(point)) points.push_back(point);
  };
  const double most = interval.type == DType::f64 ? std::numeric_limits<double>::max()
                                                  : std::numeric_limits<float>::max();
  for (const double point : {-most, -1.0, -0.0, 0.0, 1.0, most})
    offer(from_real(point, interval.type));
  if (other.type == interval.type) {
    offer(other.range.low);
    offer(other.range.high);
  }
  return points;
}

/// Whether an integer step's true result lies outside its type.
bool wraps(const Step& step, DType from, const Element& a, const Element& b, const Element& c) {
  if (kind_of(step.type) != Kind::integer || kind_of(from) != Kind::integer) return false;
  const auto real = info_of(step.primitive).meaning.real;
  double value = real_in(a, from);
  if (real != nullptr) value = real(value, real_in(b, from), real_in(c, from));
  return value < real_in(from_real(-kInfinity, step.type), step.type) ||
         value >= real_in(from_real(kInfinity, step.type), step.type) + 1;
}

/// What the samples give. That is all for a step that is monotonic between them.
Interval sampled(const Step& step, const Operands& operands) {
  const auto& [a, b, c] = operands;
  const bool is_wide = a.is_wide() || b.is_wide() || c.is_wide();
  Interval result =
      Interval::of(apply(step, a.type, a.range.low, b.range.low, c.range.low), step.type);
  const auto is_never_nan = [](const Interval& interval) { return !interval.range.may_be_nan; };
  if (!is_wide && std::all_of(operands.begin(), operands.end(), is_never_nan)) return result;
  const std::vector<Element> seconds = samples(b, a);
  const std::vector<Element> thirds = samples(c, a);
  for (const Element& x : samples(a, b)) {
    for (const Element& y : seconds) {
      for (const Element& z : thirds) {
        result.include(apply(step, a.type, x, y, z));
        if (is_wide && wraps(step, a.type, x, y, z)) result.include_everything();
      }
    }
  }
  return result;
}

void include_remainders(const Operands& operands, Interval& result) {
  constexpr double kSureQuotients = 1 << 22;  // Larger ones may be rounded.
  const Interval quotient = sampled({Primitive::floor_divide, result.type}, operands);
  if (!quotient.is_wide() && std::fabs(quotient.low()) < kSureQuotients) return;
  for (const double zero : {-0.0, 0.0}) result.include(zero);
  result.include(operands[1].range.low);
  result.include(operands[1].range.high);
}

/// Adds what a step that is not monotonic can give between the samples.
void include_turns(const Step& step, const Operands& operands, Interval& result) {
  const auto& [a, b, c] = operands;
  if ((!a.is_wide() && !b.is_wide()) || step.type == DType::boolean) return;
  const double width = a.high() - a.low();
  switch (step.primitive) {
    case Primitive::sin:
    case Primitive::cos: {
      // With a curvature of at most 1, they stray no further than this from a straight line.
      const double bulge = width * width / 8;
      result.include(std::fmax(result.low() - bulge, -1));
      result.include(std::fmin(result.high() + bulge, 1));
      return;
    }
    case Primitive::tan:
      if (width > 1 || std::tan(a.low()) > std::tan(a.high())) result.include_everything();
      return;
    case Primitive::remainder:
      return include_remainders(operands, result);
    case Primitive::pow:
      if (is_float(step.type) && !(std::signbit(a.low()) && b.is_wide())) return;
      result.include(kNan);
      [[fallthrough]];
    case Primitive::bit_and:
    case Primitive::bit_or:
    case Primitive::bit_xor:
    case Primitive::shift_left:
      return result.include_everything();
    default:
      return;
  }
}

void include_error(const Step& step, const StepError& error, Interval& result) {
  const double low = result.low();
  const double high = result.high();
  for (const double end : {low, high}) {
    const double allowed = std::isfinite(end) ? error(step, end) : 0;
    if (allowed == 0) continue;
    result.include(end - allowed);
    result.include(end + allowed);
  }
}

}  // namespace

double cpu_error(const Step& step, double value) {
  const int ulps = info_of(step.primitive).ulps;
  if (ulps == 0) return 0;
  const auto spacing = [value](auto limits) {
    const double size = std::max<double>(std::fabs(value), limits.min());
    return std::ldexp(static_cast<double>(limits.epsilon()), std::ilogb(size));
  };
  return ulps * (step.type == DType::f64 ? spacing(std::numeric_limits<double>())
                                         : spacing(std::numeric_limits<float>()));
}

bool is_inexact_on_npu(Primitive primitive) {
  return info_of(primitive).ulps != 0 || primitive == Primitive::divide ||
         primitive == Primitive::floor_divide || primitive == Primitive::remainder ||
         primitive == Primitive::sqrt;
}

std::vector<bool> follows_inexact_step(const Program& program, const StepError& error) {
  std::vector<bool> steps;
  for (const Step& step : program.steps) {
    bool inexact = step.operands[0] != kNoStep && is_float(step.type) && error(step, 1) != 0;
    for (const int operand : step.operands) inexact |= operand != kNoStep && steps[operand];
    steps.push_back(inexact);
  }
  std::vector<bool> outputs;
  for (const int output : program.outputs) outputs.push_back(steps[output]);
  return outputs;
}

bool contains(const Range& range, const Element& value, DType dtype) {
  if (is_nan(value, dtype)) return range.may_be_nan;
  return !is_nan(range.low, dtype) && !precedes(value, range.low, dtype) &&
         !precedes(range.high, value, dtype);
}

void evaluate_ranges(const Program& program, std::span<const Element> inputs,
                     std::span<const Element> uniforms, const StepError& error,
                     std::span<Range> outputs) {
  const IeeeMode mode;
  std::vector<Interval> intervals;
  intervals.reserve(program.steps.size());
  for (const Step& step : program.steps) {
    if (step.operands[0] == kNoStep) {
      intervals.push_back(Interval::of(leaf_value(step, inputs, uniforms), step.type));
      continue;
    }
    Operands operands;
    for (int i = 0; i < 3 && step.operands[i] != kNoStep; ++i)
      operands[i] = intervals[step.operands[i]];
    Interval result = sampled(step, operands);
    include_turns(step, operands, result);
    if (is_float(step.type)) include_error(step, error, result);
    intervals.push_back(result);
  }
  for (std::size_t i = 0; i < program.outputs.size(); ++i) {
    outputs[i] = intervals[program.outputs[i]].range;
  }
}

}  // namespace tilecast::formula
