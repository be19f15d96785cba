#include <algorithm>

#include "cpu/loop/lower/steps.h"

namespace tilecast::cpu::lowering {
namespace {

bool is_signed(const Item& a) { return a.type != DType::u8; }
int width_of(const Item& a) { return 8 * size_of(a.type); }

/// A negative constant counts as a very large one.
std::optional<std::uint64_t> count_in(const Item& item) {
  const std::optional<Element> constant = constant_in(item);
  if (!constant) return std::nullopt;
  return static_cast<std::uint64_t>(formula::integer_in(*constant, item.type));
}

Value shift_by_constant(bool left, const Item& a, std::uint64_t count) {
  const int most = width_of(a) - 1;
  const int bits = static_cast<int>(std::min<std::uint64_t>(count, most + 1));
  if (!left && is_signed(a)) return shift(Op::shift_right_signed, a.value, std::min(bits, most));
  if (bits > most) return a.value.builder->number(a.value.lane, 0);
  return shift(left ? Op::shift_left : Op::shift_right, a.value, bits);
}

Value shifted(bool left, const Item& a, const Item& b) {
  if (const auto count = count_in(b)) return shift_by_constant(left, a, *count);
  const Op op = left ? Op::shift_left_by : Op::shift_right_signed_by;
  const Lane lane = a.type == DType::i64 ? Lane::i64 : Lane::i32;
  const Value count = apply(Op::minimum_unsigned, b.value, 8 * bytes_of(lane) - 1);
  const Value result = apply(op, resized_integer(a, lane), convert(Op::zero_extend, lane, count));
  // A shift by 31 leaves nothing of a narrower type.
  if (lane != a.value.lane) return convert(Op::truncate, a.value.lane, result);
  return left ? only_where(count == b.value, result) : result;
}

Value zero_for_zero_divisor(Value result, const Item& divisor) {
  return divisor.range.may_be_zero() ? except_where(divisor.value == 0, result) : result;
}

/// An i64 within 2^51 of 0 is the distance, in steps of the last bit, of an f64 from 1.5 * 2^52.
Value quotient_of_i64(Value a, Value b) {
  const Value pivot = a.builder->number(Lane::f64, 0x1.8p52);
  const Value pivot_bits = a.builder->bits(Lane::i64, std::bit_cast<std::uint64_t>(0x1.8p52));
  const auto real = [&](Value x) { return reinterpret(Lane::f64, x + pivot_bits) - pivot; };
  const Value quotient = apply(Op::floor, real(a) / real(b));
  const Value is_large = shift(Op::shift_right, (a + 0x1p51) | (b + 0x1p51), 52) != 0;
  return a.builder->call(evaluated<Primitive::floor_divide, DType::i64>, is_large, a, b,
                         reinterpret(Lane::i64, quotient + pivot) - pivot_bits);
}

/// Rounded down, and anything for a divisor of 0. A float that holds the dividend exactly is too
/// fine for the quotient to round up to a whole number.
Value quotient_of(const Item& a, const Item& b) {
  if (a.type == DType::i64) return quotient_of_i64(a.value, b.value);
  const auto real = [](const Item& x) {
    const Lane lane = x.type == DType::i32 ? Lane::f64 : Lane::f32;
    return convert(Op::to_float, lane, resized_integer(x, Lane::i32));
  };
  const Value quotient = convert(Op::to_integer, Lane::i32, apply(Op::floor, real(a) / real(b)));
  return convert(Op::truncate, a.value.lane, quotient);
}

std::optional<int> power_of_two_in(const Item& item) {
  const std::uint64_t number = count_in(item).value_or(0);
  if (item.range.low <= 0 || !std::has_single_bit(number)) return std::nullopt;
  return std::countr_zero(number);
}

Value floor_divide(const Item& a, const Item& b) {
  if (const auto bits = power_of_two_in(b)) return shift_by_constant(false, a, *bits);
  return zero_for_zero_divisor(quotient_of(a, b), b);
}

Value remainder(const Item& a, const Item& b) {
  if (power_of_two_in(b)) return a.value & a.value.builder->bits(a.value.lane, *count_in(b) - 1);
  return zero_for_zero_divisor(a.value - quotient_of(a, b) * b.value, b);
}

Value constant_power(Value base, std::uint64_t exponent) {
  if (exponent == 0) return base.builder->number(base.lane, 1);
  if (exponent == 1) return base;
  const Value even = constant_power(base * base, exponent / 2);
  return exponent % 2 == 0 ? even : even * base;
}

ScalarFunction scalar_power(DType type) {
  if (type == DType::i8) return evaluated<Primitive::pow, DType::i8>;
  if (type == DType::u8) return evaluated<Primitive::pow, DType::u8>;
  if (type == DType::i16) return evaluated<Primitive::pow, DType::i16>;
  if (type == DType::i32) return evaluated<Primitive::pow, DType::i32>;
  return evaluated<Primitive::pow, DType::i64>;
}

Value integer_power(const Item& a, const Item& b) {
  if (count_in(b) && b.range.low >= 0) return constant_power(a.value, *count_in(b));
  constexpr int kExponentBits = 5;  // Larger exponents overflow most types, so they are rare.
  Value square = a.value;
  Value result = select((b.value & 1) == 0, 1, square);
  for (int bit = 1; bit < kExponentBits; ++bit) {
    square = square * square;
    result = select((b.value & (1 << bit)) == 0, result, result * square);
  }
  const Value is_rare = (b.value & -(1 << kExponentBits)) != 0;
  return a.value.builder->call(scalar_power(a.type), is_rare, a.value, b.value, result);
}

/// The steps in which u8 differs from the signed types.
std::optional<Value> unsigned_step(Primitive primitive, Value x, Value y) {
  // clang-format off
  switch (primitive) {
    case Primitive::less: return apply(Op::maximum_unsigned, x, y) != x;
    case Primitive::less_equal: return apply(Op::minimum_unsigned, x, y) == x;
    case Primitive::minimum: return apply(Op::minimum_unsigned, x, y);
    case Primitive::maximum: return apply(Op::maximum_unsigned, x, y);
    case Primitive::abs: return x;
    case Primitive::sign: return apply(Op::minimum_unsigned, x, 1);
    default: return std::nullopt;
  }
  // clang-format on
}

}  // namespace

Value integer_step(Primitive primitive, const Item& a, const Item& b) {
  const Value x = a.value;
  const Value y = b.value;
  if (!is_signed(a)) {
    if (const std::optional<Value> result = unsigned_step(primitive, x, y)) return *result;
  }
  // clang-format off
  switch (primitive) {
    case Primitive::add: return x + y;
    case Primitive::subtract: return x - y;
    case Primitive::multiply: return x * y;
    case Primitive::floor_divide: return floor_divide(a, b);
    case Primitive::remainder: return remainder(a, b);
    case Primitive::negate: return 0 - x;
    case Primitive::less: return x < y;
    case Primitive::less_equal: return x <= y;
    case Primitive::equal: return x == y;
    case Primitive::not_equal: return x != y;
    case Primitive::bit_and: return x & y;
    case Primitive::bit_or: return x | y;
    case Primitive::bit_xor: return x ^ y;
    case Primitive::bit_not: return ~x;
    case Primitive::shift_left: return shifted(true, a, b);
    case Primitive::shift_right: return shifted(false, a, b);
    case Primitive::minimum: return minimum(x, y);
    case Primitive::maximum: return maximum(x, y);
    case Primitive::abs: return maximum(x, 0 - x);
    case Primitive::sign: return maximum(minimum(x, 1), -1);
    case Primitive::pow: return integer_power(a, b);
    default: return x;  // Its whole part.
  }
  // clang-format on
}

}  // namespace tilecast::cpu::lowering
