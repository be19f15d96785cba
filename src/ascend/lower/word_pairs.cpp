#include "ascend/lower/word_pairs.h"

namespace tilecast::ascend::lowering {
namespace {

/// Shifts zeros in.
Term down(const Term& word, int bits) { return (word.as(Lane::u32) >> bits).as(Lane::i32); }

/// The top bit of the words' mean, which cannot overflow.
Term carry(const Term& a, const Term& b) {
  return down(down(a, 1) + down(b, 1) + (a & (b & 1)), 31);
}

/// The upper word of the product of two without a sign: long multiplication with digits of 16 bits.
Term overflow_of_product(const Term& a, const Term& b) {
  const Term a0 = a & 0xFFFF;
  const Term b0 = b & 0xFFFF;
  const Term first = down(a0 * b0, 16) + down(a, 16) * b0;
  const Term second = (first & 0xFFFF) + a0 * down(b, 16);
  const Term carried = down(first, 16) + down(second, 16);
  return carried + down(a, 16) * down(b, 16);
}

/// Both parts are exact, so only their sum rounds.
Term joined_float(const Term& upper, const Term& lower) {
  const Term scaled = cast(upper, Lane::f32, Rounding::rint) * 0x1p24;
  return scaled + cast(lower, Lane::f32, Rounding::rint);
}

Term truncated(const Term& x, Lane to) { return cast(x, to, Rounding::trunc); }

}  // namespace

Term borrow(const Term& a, const Term& b) {
  return down(down(a, 1) - down(b, 1) - (~a & (b & 1)), 31);
}

Held add_pairs(const Held& a, const Held& b) {
  const Term carried = carry(a.stored, b.stored);
  const Term high = a.high + b.high + carried;
  return from_words(DType::i64, a.stored + b.stored, high);
}

Held subtract_pairs(const Held& a, const Held& b) {
  const Term borrowed = borrow(a.stored, b.stored);
  const Term high = a.high - b.high - borrowed;
  return from_words(DType::i64, a.stored - b.stored, high);
}

Held multiply_pairs(const Held& a, const Held& b) {
  Term high = overflow_of_product(a.stored, b.stored);
  high = high + a.stored * b.high;
  high = high + a.high * b.stored;
  return from_words(DType::i64, a.stored * b.stored, high);
}

Term pair_to_float(const Held& a) {
  const Term& low = a.stored;
  const Term small = joined_float((a.high << 8) | down(low, 24), low & 0xFFFFFF);
  // Past 48 bits, all that matters of the last 16 is whether any is set.
  const Term middle = ((a.high & 0xFF) << 16) | down(low, 16) | min(low & 0xFFFF, 1);
  const Term large = joined_float(a.high >> 8, middle) * 0x1p16;
  return select(equal((a.high << 16) >> 16, a.high), small, large);
}

Held float_to_pair(const Term& x) {
  // Each part has the sign of x, so the subtractions are exact.
  const Term upper = truncated(x * 0x1p-32, Lane::f32);
  const Term rest = x - upper * 0x1p32;
  const Term middle = truncated(rest * 0x1p-16, Lane::f32);
  const Term last = truncated(rest - middle * 0x1p16, Lane::i32);
  const Term low = (truncated(middle, Lane::i32) << 16) + last;
  const Term high = truncated(upper, Lane::i32);
  return from_words(DType::i64, select(x >= 0x1p63, -1.0, low),
                    select(rest <= -1.0, high - 1, high));
}

}  // namespace tilecast::ascend::lowering
