#include <limits>

#include "cpu/loop/lower/steps.h"

namespace tilecast::cpu::lowering {
namespace {

Value as_f64(Value a) { return convert(Op::to_float, Lane::f64, a); }

/// The low half of an i64 is also the low half of an f64 between 2^52 and 2^52 + 2^32.
constexpr double kLowHalfPivot = 0x1p52;
constexpr double kLowHalf = 0xFFFFFFFF;

/// Both halves convert exactly, so their sum rounds once.
Value i64_to_f64(Value a) {
  const Value high = as_f64(convert(Op::truncate, Lane::i32, shift(Op::shift_right, a, 32)));
  const Value low = (reinterpret(Lane::f64, a & kLowHalf) | kLowHalfPivot) - kLowHalfPivot;
  return high * 0x1p32 + low;
}

/// Gathers the bits that an f64 has no room for into the lowest one that it has. The f64 is then
/// exact, and rounds to f32 as the integer would.
Value with_sticky_bit(Value a) {
  constexpr double kLost = 0x7FF;
  const Value is_small = shift(Op::shift_right, a + 0x1p53, 54) == 0;
  return select(is_small, a, apply(Op::and_not, kLost, a | ((a & kLost) + kLost)));
}

Value integer_to_float(const Item& a, Lane lane) {
  if (a.range.is_within(range_of(DType::i32))) {
    return convert(Op::to_float, lane, resized_integer(a, Lane::i32));
  }
  if (lane == Lane::f64) return i64_to_f64(a.value);
  return convert(Op::to_float, lane, i64_to_f64(with_sticky_bit(a.value)));
}

Value without_nan(const Item& a) {
  return a.range.may_be_nan ? only_where(compare(Op::equal, a.value, a.value), a.value) : a.value;
}

/// NaN passes both clamps and becomes the least i32, whose low bits are the 0 that it must give.
Value float_to_small_integer(const Item& a, DType to) {
  const Range limits = range_of(to);
  Value x = a.value;
  if (a.range.low < limits.low) x = maximum(limits.low, x);
  if (a.range.high > limits.high) x = minimum(limits.high, x);
  return convert(Op::truncate, lane_of(to), convert(Op::to_integer, Lane::i32, x));
}

Value float_to_i32(const Item& a) {
  const Value x = without_nan(a);
  const Value result = convert(Op::to_integer, Lane::i32, x);
  if (a.range.high < 0x1p31) return result;
  // What does not fit gives the least i32, and the greatest is its complement.
  return result ^ reinterpret(Lane::i32, resized(x >= 0x1p31, 4));
}

Value float_to_i64(const Item& a) {
  if (a.range.is_within(range_of(DType::i32))) {
    return convert(Op::sign_extend, Lane::i64, float_to_i32(a));
  }
  const Value x = apply(Op::trunc, maximum(as_f64(without_nan(a)), -0x1p63));
  const Value high = apply(Op::floor, x * 0x1p-32);
  const Value low = reinterpret(Lane::i64, (x - high * 0x1p32) + kLowHalfPivot) & kLowHalf;
  const Value upper = convert(Op::zero_extend, Lane::i64, convert(Op::to_integer, Lane::i32, high));
  return select(x >= 0x1p63, x.builder->bits(Lane::i64, std::numeric_limits<std::int64_t>::max()),
                shift(Op::shift_left, upper, 32) | low);
}

/// To any type but the 16-bit floats.
Value converted(const Item& a, DType to) {
  const Lane lane = lane_of(to);
  if (to == DType::boolean) return size_of(a.type) == 1 ? a.value : a.value != 0;
  if (a.type == DType::boolean) {
    if (is_mask(a.value.lane)) return only_where(a.value, a.value.builder->number(lane, 1));
    return converted({DType::u8, a.range, bool_byte(a.value)}, to);
  }
  if (kind_of(a.type) == Kind::integer) {
    return is_float(lane) ? integer_to_float(a, lane) : resized_integer(a, lane);
  }
  if (is_float(lane)) return convert(Op::to_float, lane, a.value);
  if (to == DType::i64) return float_to_i64(a);
  return to == DType::i32 ? float_to_i32(a) : float_to_small_integer(a, to);
}

/// Whether all the values are whole numbers that the 16-bit float has.
bool needs_no_rounding(const Range& range, DType to) {
  const double limit = to == DType::f16 ? 2048 : 256;
  return range.is_whole && range.is_within({-limit, limit});
}

}  // namespace

Value resized_integer(const Item& a, Lane lane) {
  if (bytes_of(lane) < bytes_of(a.value.lane)) return convert(Op::truncate, lane, a.value);
  return convert(a.type == DType::u8 ? Op::zero_extend : Op::sign_extend, lane, a.value);
}

Item from_stored(Value bits, DType type, const Range& range) {
  if (!is_narrow_float(type)) return {type, range, bits};
  const Value wide = type == DType::f16
                         ? convert(Op::from_half, Lane::f32, bits)
                         : reinterpret(Lane::f32, convert(Op::widen_high, Lane::i32, bits));
  return {type, range, wide, bits};
}

Value to_stored(const Item& item) {
  if (item.type == DType::boolean) return bool_byte(item.value);
  return is_narrow_float(item.type) ? item.narrow : item.value;
}

Item cast(const Item& a, DType to, const Range& range, Bf16Rounder& rounder) {
  if (a.type == to) return a;
  const Value x = converted(a, computing_type(to));
  if (!is_narrow_float(to)) return {to, range, x};
  const bool is_exact = needs_no_rounding(a.range, to);
  if (to == DType::f16) {
    const Value bits = convert(Op::to_half, Lane::i16, x);
    return is_exact ? Item{to, range, x, bits} : from_stored(bits, to, range);
  }
  if (is_exact && !a.range.may_be_nan) {
    return {to, range, x, convert(Op::narrow_high, Lane::i16, reinterpret(Lane::i32, x))};
  }
  const Value rounded = rounder.rounded(x);
  return {to, range, reinterpret(Lane::f32, rounded & 0xFFFF0000),
          convert(Op::narrow_high, Lane::i16, rounded)};
}

}  // namespace tilecast::cpu::lowering
