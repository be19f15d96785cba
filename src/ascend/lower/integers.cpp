// Steps on integers, which wrap, and on bools.
#include <algorithm>
#include <functional>

#include "ascend/lower/steps.h"
#include "ascend/lower/word_pairs.h"
#include "formula/scalar.h"

namespace tilecast::ascend::lowering {
namespace {

Held constant_like(const Held& a, std::int64_t number) {
  return hold_constant(*a.stored.builder, formula::from_integer(number, a.type), a.type);
}

/// For a step in which no bit depends on another.
template <class Function>
Held on_bits(const Held& a, const Held& b, Function function) {
  const Term low = function(a.stored, b.stored);
  return a.type == DType::i64 ? from_words(a.type, low, function(a.high, b.high))
                              : from_stored(a.type, low);
}

/// The chip has no such instruction. The subtraction never borrows.
Term exclusive_or(const Term& a, const Term& b) {
  const Term either = a | b;
  return either - (a & b);
}

template <class Function>
Held on_planes(const Held& a, const Held& b, Function function) {
  const Term low = function(a.planes.low, b.planes.low);
  return from_planes(a.type, low, function(a.planes.high, b.planes.high));
}

Held add(const Held& a, const Held& b) {
  if (a.type == DType::i64) return add_pairs(a, b);
  return is_byte(a.type) ? on_planes(a, b, std::plus()) : from_stored(a.type, a.stored + b.stored);
}

Held subtract(const Held& a, const Held& b) {
  if (a.type == DType::i64) return subtract_pairs(a, b);
  return is_byte(a.type) ? on_planes(a, b, std::minus()) : from_stored(a.type, a.stored - b.stored);
}

Held multiply(const Held& a, const Held& b) {
  if (a.type == DType::i64) return multiply_pairs(a, b);
  if (!is_byte(a.type)) return from_stored(a.type, a.stored * b.stored);
  // A scalar has its top plane for nothing, and so has the result of arithmetic its high one.
  const bool swaps =
      !b.planes.top.is_scalar() && (a.planes.top.is_scalar() || b.origin == Origin::planes);
  const Term low = a.planes.low * b.planes.low;
  return from_planes(a.type, low,
                     swaps ? b.planes.high * a.planes.top : a.planes.high * b.planes.top);
}

Held extreme(Primitive primitive, const Held& a, const Held& b) {
  const bool is_least = primitive == Primitive::minimum;
  if (a.type == DType::i64) {
    return choose(from_mask(test(is_least ? Primitive::less : Primitive::greater, a, b)), a, b);
  }
  const auto pick = is_least ? min : max;
  return is_byte(a.type) ? from_halves(a.type, pick(*a.exact, *b.exact))
                         : from_stored(a.type, pick(a.stored, b.stored));
}

Held negate(const Held& a) {
  return a.type == DType::i64 ? subtract(constant_like(a, 0), a)
                              : multiply(a, constant_like(a, -1));
}

Held sign(const Held& a) {
  const Held capped = extreme(Primitive::minimum, a, constant_like(a, 1));
  return a.type == DType::u8 ? capped : extreme(Primitive::maximum, capped, constant_like(a, -1));
}

/// A count past the lane's width, or below 0, acts as that width. The call does this for a uniform.
Held shift(Primitive primitive, const Held& a, const Held& b) {
  if (a.type == DType::i64) refuse(primitive, a.type);
  Term count = is_byte(a.type) ? b.planes.low : b.stored;
  if (!count.is_scalar()) refuse(primitive, a.type, " by a tensor");
  count.constant = std::min<std::uint32_t>(count.constant, lane_bits(count.lane));
  const bool is_left = primitive == Primitive::shift_left;
  if (!is_byte(a.type)) return from_stored(a.type, is_left ? a.stored << count : a.stored >> count);
  if (is_left) return from_planes(a.type, a.planes.low << count, a.planes.high << count);
  const auto down = [&](const Term& high) {
    return (high.as(a.type == DType::i8 ? Lane::i16 : Lane::u16) >> count).as(Lane::u16);
  };
  const Term low = down(a.planes.low << 8) >> 8;
  return from_planes(a.type, low, down(a.planes.high) & 0xFF00);
}

Held truth(const Held& a, bool value) {
  return hold_constant(*a.stored.builder, element_of(value), DType::boolean);
}

}  // namespace

Held integer_step(Primitive primitive, const Held& a, const Held& b) {
  switch (primitive) {
    case Primitive::add:
      return add(a, b);
    case Primitive::subtract:
      return subtract(a, b);
    case Primitive::multiply:
      return multiply(a, b);
    case Primitive::negate:
      return negate(a);
    case Primitive::bit_and:
      return on_bits(a, b, std::bit_and());
    case Primitive::bit_or:
      return on_bits(a, b, std::bit_or());
    case Primitive::bit_xor:
      return on_bits(a, b, exclusive_or);
    case Primitive::bit_not:
      return on_bits(a, a, [](const Term& x, const Term& /*same*/) { return ~x; });
    case Primitive::shift_left:
    case Primitive::shift_right:
      return shift(primitive, a, b);
    case Primitive::minimum:
    case Primitive::maximum:
      return extreme(primitive, a, b);
    case Primitive::abs:
      return a.type == DType::u8 ? a : extreme(Primitive::maximum, a, negate(a));
    case Primitive::sign:
      return sign(a);
    case Primitive::floor:
    case Primitive::ceil:
    case Primitive::round:
    case Primitive::trunc:
      return a;
    case Primitive::isnan:
    case Primitive::isinf:
      return truth(a, false);
    case Primitive::isfinite:
      return truth(a, true);
    default:
      refuse(primitive, a.type);
  }
}

Held bool_step(Primitive primitive, const Held& a, const Held& b) {
  const bool as_bits = a.origin == Origin::mask || b.origin == Origin::mask;
  switch (primitive) {
    case Primitive::add:
    case Primitive::maximum:
    case Primitive::bit_or:
      return as_bits ? from_mask(a.mask | b.mask) : on_bits(a, b, std::bit_or());
    case Primitive::multiply:
    case Primitive::minimum:
    case Primitive::bit_and:
      return as_bits ? from_mask(a.mask & b.mask) : on_bits(a, b, std::bit_and());
    case Primitive::bit_xor:
      return as_bits ? from_mask((a.mask | b.mask) & ~(a.mask & b.mask))
                     : on_bits(a, b, exclusive_or);
    case Primitive::bit_not: {
      Held held =
          as_bits ? from_mask(~a.mask) : from_stored(a.type, truth(a, true).stored - a.stored);
      held.mask = ~a.mask;
      return held;
    }
    case Primitive::abs:
    case Primitive::sign:
      return a;
    case Primitive::shift_left:
    case Primitive::shift_right: {
      Held count = b;
      count.type = DType::u8;
      return convert(shift(primitive, convert(a, DType::u8), count), DType::boolean);
    }
    default:
      return integer_step(primitive, a, b);
  }
}

}  // namespace tilecast::ascend::lowering
