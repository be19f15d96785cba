#include "ascend/schedule/costs.h"

#include <algorithm>

#include "ascend/shipped/recipe.h"
#include "ascend/spell.h"

namespace tilecast::ascend::scheduling {
namespace {

constexpr int kRepeatBits = 2048;

float cycles_per_repeat(Opcode opcode) {
  return opcode == Opcode::low_words || opcode == Opcode::high_words ? 2 : 1;
}

float cycles_per_lane(Opcode opcode) {
  if (opcode == Opcode::div) return 0.046F;
  return opcode == Opcode::exp || opcode == Opcode::ln || opcode == Opcode::sqrt ? 0.031F : 0;
}

}  // namespace

int first_rival(Opcode opcode) {
  if (can_join(opcode) || opcode == Opcode::compare) return 0;
  return opcode == Opcode::select || opcode == Opcode::fused_mul_add ? 1 : kNone;
}

float cycles_of(const Action& action, bool has_conflict) {
  const float lanes = static_cast<float>(action.bits) / static_cast<float>(lane_bits(action.lane));
  const int widest = std::max(lane_bits(action.lane), lane_bits(action.result_lane));
  const float repeats = lanes * static_cast<float>(widest) / kRepeatBits;
  return std::max(repeats * (has_conflict ? 2 : cycles_per_repeat(action.opcode)),
                  lanes * cycles_per_lane(action.opcode));
}

int granule_of(const Action& action) {
  // These take whole repeats: a comparison of the narrowest lanes, and words of 32 bits.
  if (action.opcode == Opcode::compare || action.opcode == Opcode::compare_scalar)
    return kRepeatBits / 16;
  if (needs_words(action.opcode)) return kRepeatBits / 32;
  return std::max(1, lane_bits(action.lane) / action.bits);
}

}  // namespace tilecast::ascend::scheduling
