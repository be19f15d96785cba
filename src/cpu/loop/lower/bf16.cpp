#include "cpu/loop/lower/bf16.h"

#include <algorithm>

namespace tilecast::cpu::lowering {
namespace {

constexpr std::uint32_t kSign = 0x80000000;
constexpr std::uint32_t kInfinityBits = 0x7F800000;
constexpr std::uint32_t kQuiet = 0x00400000;

const Instruction& instruction(Value beside, int id) {
  return beside.builder->instruction({beside.builder, id, {}});
}

}  // namespace

Value Bf16Rounder::rounded(Value x) {
  for (int id = static_cast<int>(known_.size()); id <= x.id; ++id) {
    known_.push_back(study({x.builder, id, instruction(x, id).lane}));
  }
  const Value bits = reinterpret(Lane::i32, x);
  if (known_[x.id] <= Bits::upper_half_only) return bits;
  const Value number = apply(Op::round_high, bits);
  if (known_[x.id] == Bits::nan_in_upper_half_only) return number;
  const Value nan = known_[x.id] == Bits::any ? bits | kQuiet : bits;
  return select(compare(Op::not_equal, x, x), nan, number);
}

Bf16Rounder::Bits Bf16Rounder::of_constant(std::uint64_t bits) {
  if ((bits & ~kSign) == 0) return Bits::sign_only;
  if ((bits & 0xFFFF) == 0) return Bits::upper_half_only;
  return (bits & ~kSign) < kInfinityBits ? Bits::nan_in_upper_half_only : Bits::any;
}

Bf16Rounder::Bits Bf16Rounder::of_bitwise(Value value) const {
  const auto& [op, lane, operands, immediate] = instruction(value, value.id);
  const Bits a = known_[operands[0]];
  const Bits b = known_[operands[1]];
  const auto is_from_mask = [&](int id) {
    const Instruction& source = instruction(value, id);
    return source.op == Op::reinterpret && is_mask(instruction(value, source.operands[0]).lane);
  };
  if (op == Op::and_not) {
    const bool keeps_b = a == Bits::sign_only || is_from_mask(operands[0]);
    return keeps_b || b <= Bits::upper_half_only ? b : Bits::any;
  }
  if (op == Op::bit_and) {
    const bool keeps_one = is_from_mask(operands[0]) || is_from_mask(operands[1]);
    return keeps_one || std::min(a, b) <= Bits::upper_half_only ? std::min(a, b) : Bits::any;
  }
  const bool keeps_one = std::min(a, b) == Bits::sign_only;
  return keeps_one || std::max(a, b) <= Bits::upper_half_only ? std::max(a, b) : Bits::any;
}

Bf16Rounder::Bits Bf16Rounder::study(Value value) const {
  const auto& [op, lane, operands, immediate] = instruction(value, value.id);
  if (lane != Lane::f32 && lane != Lane::i32) return Bits::any;
  Bits worst = Bits::sign_only;
  for (std::size_t i = op == Op::select ? 1 : 0; i < operands.size(); ++i) {
    if (operands[i] != kNoValue) worst = std::max(worst, known_[operands[i]]);
  }
  // Arithmetic makes a NaN quiet, which sets a bit in its upper half.
  const Bits computed =
      std::clamp(worst, Bits::nan_in_upper_half_only, Bits::nan_shows_in_upper_half);
  if (op >= Op::divide && op <= Op::negated_multiply_add) return computed;
  // Without an instruction for it, rounding may leave a NaN as it is.
  if (op >= Op::round && op <= Op::trunc) return std::max(worst, computed);
  switch (op) {
    case Op::constant:
      return of_constant(immediate);
    case Op::uniform:  // A plain number's NaN has no payload.
    case Op::lookup:
      return lane == Lane::f32 ? Bits::nan_in_upper_half_only : Bits::any;
    case Op::add:
    case Op::subtract:
    case Op::multiply:
      if (lane == Lane::f32) return computed;
      return worst <= Bits::upper_half_only ? Bits::upper_half_only : Bits::any;
    case Op::minimum:
    case Op::maximum:
    case Op::select:
    case Op::reinterpret:
      return worst;
    case Op::shift_left:
      return immediate == 31   ? Bits::sign_only
             : immediate >= 16 ? Bits::upper_half_only
                               : Bits::any;
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor:
    case Op::and_not:
      return of_bitwise(value);
    case Op::widen_high:
      return Bits::upper_half_only;
    case Op::to_float:
      return is_float(instruction(value, operands[0]).lane) ? Bits::nan_shows_in_upper_half
                                                            : Bits::nan_in_upper_half_only;
    default:
      return Bits::any;
  }
}

}  // namespace tilecast::cpu::lowering
