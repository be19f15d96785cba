// Comparisons, and `where`.
#include "ascend/lower/steps.h"
#include "ascend/lower/word_pairs.h"

namespace tilecast::ascend::lowering {
namespace {

/// The chip compares i32 only for equality.
Mask word_below(const Term& a, const Term& b) {
  return b.is_scalar() ? ~equal(min(a, b), b) : ~equal(max(a, b), a);
}

Mask same(const Held& a, const Held& b) {
  const Mask low = equal(a.stored, b.stored);
  return a.type == DType::i64 ? low & equal(a.high, b.high) : low;
}

Mask below(const Held& a, const Held& b) {
  if (a.type == DType::i32) return word_below(a.stored, b.stored);
  const Mask by_low_words = equal(borrow(a.stored, b.stored), 1) & equal(a.high, b.high);
  return by_low_words | word_below(a.high, b.high);
}

Mask test_words(Primitive comparison, const Held& a, const Held& b) {
  switch (comparison) {
    case Primitive::less:
      return below(a, b);
    case Primitive::less_equal:
      return ~below(b, a);
    case Primitive::greater:
      return below(b, a);
    case Primitive::greater_equal:
      return ~below(a, b);
    case Primitive::equal:
      return same(a, b);
    default:
      return ~same(a, b);
  }
}

bool is_ready_as_halves(const Held& a) {
  return a.origin == Origin::halves || a.origin == Origin::mask || a.stored.is_constant();
}

/// Select takes no bytes. Masking them in place is half the work of widening them.
Held choose_bytes(const Held& condition, const Held& yes, const Held& no) {
  if (is_ready_as_halves(yes) && is_ready_as_halves(no)) {
    const Term halves = select(condition.mask, *yes.exact, *no.exact);
    return yes.type == DType::boolean ? from_mask(halves > 0.0) : from_halves(yes.type, halves);
  }
  const Term ones = cast(condition.loose * 255.0, Lane::u8, Rounding::rint).as(Lane::u16);
  const Term kept = yes.stored & ones;
  return from_stored(yes.type, kept | (no.stored & ~ones));
}

/// A comparison in lanes of the same width can broadcast together with its Select.
Term choose_lanes(const Held& condition, const Term& yes, const Term& no) {
  if (condition.origin != Origin::stored || yes.builder->has_registers())
    return select(condition.mask, yes, no);
  const Term truth =
      yes.bits == 16 ? condition.loose : cast(condition.loose, Lane::f32, Rounding::none);
  if (yes.is_scalar()) return select(truth <= 0.0, no, yes);
  return select(truth > 0.0, yes, no);
}

/// One Select for each word would need its sources in full. And and Or can broadcast them.
Held choose_words(const Held& condition, const Held& yes, const Held& no) {
  const auto choose = [&condition](const Term& first, const Term& second) {
    if (condition.origin != Origin::stored) return select(condition.mask, first, second);
    // A cast rounds any small negative to -1.
    const Term ones =
        cast(condition.loose * (-1.0 / 256), Lane::i32, Rounding::floor).as(Lane::u16);
    const Term kept = ones.builder->tensor(first).as(Lane::u16) & ones;
    return kept | (ones.builder->tensor(second).as(Lane::u16) & ~ones);
  };
  const Term low = choose(yes.stored, no.stored);
  return from_words(yes.type, low, choose(yes.high, no.high));
}

}  // namespace

Mask test_lanes(Primitive comparison, const Term& a, const Term& b) {
  switch (comparison) {
    case Primitive::less:
      return a < b;
    case Primitive::less_equal:
      return a <= b;
    case Primitive::greater:
      return a > b;
    case Primitive::greater_equal:
      return a >= b;
    case Primitive::equal:
      return equal(a, b);
    default:
      return ~equal(a, b);
  }
}

Mask test(Primitive comparison, const Held& a, const Held& b) {
  if (a.exact && b.exact) return test_lanes(comparison, *a.exact, *b.exact);
  if (a.type == DType::i32 || a.type == DType::i64) return test_words(comparison, a, b);
  const Term first = convert(a, DType::f32).stored;
  return test_lanes(comparison, first, convert(b, DType::f32).stored);
}

Held choose(const Held& condition, const Held& yes, const Held& no) {
  if (size_of(yes.type) == 1) return choose_bytes(condition, yes, no);
  if (size_of(yes.type) == 8) return choose_words(condition, yes, no);
  Held held = from_stored(yes.type, choose_lanes(condition, yes.stored, no.stored));
  if (yes.rounded || no.rounded) {
    const Term first = convert(yes, DType::f16).stored;
    held.rounded = choose_lanes(condition, first, convert(no, DType::f16).stored);
  }
  if (yes.exact && no.exact) held.exact = choose_lanes(condition, *yes.exact, *no.exact);
  return held;
}

}  // namespace tilecast::ascend::lowering
