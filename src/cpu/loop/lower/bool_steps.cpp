// Bytes become masks as late as they can, and at the width of what they choose between.
#include "cpu/loop/lower/steps.h"

namespace tilecast::cpu::lowering {
namespace {

Value widened(Value byte, int bytes) { return convert(Op::zero_extend, integer_lane(bytes), byte); }

Value mask_of(Value a, int bytes) {
  return is_mask(a.lane) ? resized(a, bytes) : widened(a, bytes) != 0;
}

/// A width that at least one of the masks has already.
int common_width(Value a, Value b) { return bytes_of(is_mask(a.lane) ? a.lane : b.lane); }

}  // namespace

Value bool_step(Primitive primitive, Value a, Value b) {
  const bool are_bytes = !is_mask(a.lane) && !is_mask(b.lane);
  const Value x = mask_of(a, common_width(a, b));
  const Value y = mask_of(b, common_width(a, b));
  switch (primitive) {
    case Primitive::add:
    case Primitive::bit_or:
    case Primitive::maximum:
      return are_bytes ? a | b : x | y;
    case Primitive::multiply:
    case Primitive::bit_and:
    case Primitive::minimum:
      return are_bytes ? apply(Op::minimum_unsigned, a, b) : x & y;
    case Primitive::bit_not:
      return are_bytes ? a == 0 : ~a;
    case Primitive::bit_xor:
    case Primitive::not_equal:
      return x ^ y;
    case Primitive::equal:
      return ~(x ^ y);
    case Primitive::less:
      return apply(Op::and_not, x, y);
    case Primitive::less_equal:
      return ~x | y;
    default:  // Its magnitude, sign or whole part.
      return a;
  }
}

Value choose(Value condition, Value yes, Value no) {
  if (is_mask(condition.lane)) return select(condition, yes, no);
  return select(widened(condition, bytes_of(yes.lane)) == 0, no, yes);
}

Value choose_bool(Value condition, Value yes, Value no) {
  if (!is_mask(yes.lane) && !is_mask(no.lane)) return choose(condition, yes, no);
  const int bytes = common_width(yes, no);
  const Value mask = mask_of(condition, bytes);
  return (mask & mask_of(yes, bytes)) | apply(Op::and_not, mask, mask_of(no, bytes));
}

Value bool_byte(Value a) {
  if (is_mask(a.lane)) return only_where(a, a.builder->number(Lane::i8, 1));
  return apply(Op::minimum_unsigned, a, 1);
}

}  // namespace tilecast::cpu::lowering
