#include "cpu/loop/lower/range.h"

#include <algorithm>
#include <cmath>

#include "formula/scalar.h"

namespace tilecast::cpu::lowering {
namespace {

using formula::Primitive;

double as(DType type, double value) {
  return formula::real_in(formula::from_real(value, type), type);
}

Range of_constant(const formula::Step& step) {
  const double value = formula::real_in(step.value, step.type);
  if (std::isnan(value)) return range_of(step.type);
  return {value, value, false, std::floor(value) == value};
}

/// For an integer result, which wraps if it leaves its type.
Range unless_wrapped(double low, double high, DType type) {
  const Range range = {low, high, false, true};
  const bool is_exact = range.is_within({-0x1p52, 0x1p52});
  return is_exact && range.is_within(range_of(type)) ? range : range_of(type);
}

Range of_cast(const Range& a, DType from, DType to) {
  if (kind_of(to) == Kind::floating) {
    return {as(to, a.low), as(to, a.high), a.may_be_nan, a.is_whole};
  }
  if (kind_of(from) != Kind::floating) return unless_wrapped(a.low, a.high, to);
  // NaN gives 0.
  return {as(to, std::min(a.low, 0.0)), as(to, std::max(a.high, 0.0)), false, true};
}

Range one_of(const Range& a, const Range& b, double low, double high) {
  return {low, high, a.may_be_nan || b.may_be_nan, a.is_whole && b.is_whole};
}

Range least(const Range& a, const Range& b) {
  return one_of(a, b, std::min(a.low, b.low), std::min(a.high, b.high));
}

Range greatest(const Range& a, const Range& b) {
  return one_of(a, b, std::max(a.low, b.low), std::max(a.high, b.high));
}

Range of_integer_step(const formula::Step& step, const Range& a, const Range& b) {
  switch (step.primitive) {
    case Primitive::add:
      return unless_wrapped(a.low + b.low, a.high + b.high, step.type);
    case Primitive::subtract:
      return unless_wrapped(a.low - b.high, a.high - b.low, step.type);
    case Primitive::bit_and:
      return b.low >= 0 ? unless_wrapped(0, b.high, step.type) : range_of(step.type);
    default:
      return range_of(step.type);
  }
}

}  // namespace

Range range_of(DType type) {
  if (type == DType::boolean) return {0, 1, false, true};
  const bool is_integer = kind_of(type) == Kind::integer;
  return {as(type, -kInfinity), as(type, kInfinity), !is_integer, is_integer};
}

Range range_of(const formula::Step& step, const std::array<Range, 3>& operands, DType from) {
  if (step.type == DType::boolean) return range_of(step.type);
  const auto& [a, b, c] = operands;
  switch (step.primitive) {
    case Primitive::constant:
      return of_constant(step);
    case Primitive::cast:
      return of_cast(a, from, step.type);
    case Primitive::where:
      return one_of(b, c, std::min(b.low, c.low), std::max(b.high, c.high));
    case Primitive::minimum:
      return least(a, b);
    case Primitive::maximum:
      return greatest(a, b);
    case Primitive::clip:
      return least(greatest(a, b), c);
    case Primitive::floor:
    case Primitive::ceil:
    case Primitive::round:
    case Primitive::trunc:
      return {std::floor(a.low), std::ceil(a.high), a.may_be_nan, true};
    default:
      break;
  }
  // The sum of two large bounds could look small and exact.
  const bool is_exact = a.is_within({-0x1p52, 0x1p52}) && b.is_within({-0x1p52, 0x1p52});
  const bool is_known = is_exact || step.primitive == Primitive::bit_and;
  return kind_of(step.type) == Kind::integer && is_known ? of_integer_step(step, a, b)
                                                         : range_of(step.type);
}

}  // namespace tilecast::cpu::lowering
