// One vector call as Ascend C text. device/perform.h makes the same calls.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "ascend/calls.h"

namespace tilecast::ascend {

/// Such as `half`.
std::string_view spell_type(Lane lane);
/// Such as `Add`.
std::string_view vendor_name(Opcode opcode);
/// Of the action's mode, such as `RINT` and `LT`.
std::string_view rounding_name(const Action& action);
std::string_view relation_name(const Action& action);
/// An expression that has the lane's type and exactly these bits.
std::string spell_constant(Lane lane, std::uint32_t bits);

/// The scalar has the action's `lane`.
bool takes_scalar(Opcode opcode);
/// Whether the text calls shipped/device/words.h.
constexpr bool needs_words(Opcode opcode) { return opcode >= Opcode::low_words; }
/// The types that the call's tensors must have. A comparison's bits are `u8`.
Lane lane_of_result(const Action& action);
Lane lane_of_source(const Action& action, int source);

struct CallText {
  std::string result;
  std::array<std::string, 3> sources;
  std::string scalar;
  std::string count;  ///< The name of a `uint32_t`, which counts the formula's elements.
};

/// One statement, with its semicolon. It names `AscendC::` in full.
std::string spell_call(const Action& action, const CallText& text);

}  // namespace tilecast::ascend
