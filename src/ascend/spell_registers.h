// One call of the register API as Ascend C text.
#pragma once

#include <span>
#include <string>

#include "ascend/calls.h"

namespace tilecast::ascend {

Lane unsigned_lane(int bits);

struct RegisterCallText {
  std::string result;
  std::span<const std::string> sources;
  std::string scalar;
  bool keeps_subnormals = false;  ///< Div, Exp, Ln and Sqrt do so only in a slower form.
};

/// The text names the mask `all`, and what shipped/arch35/device/registers.h declares. The result
/// of a call that `overwrites_first` must already hold that source.
std::string spell_register_call(const Action& action, const RegisterCallText& text);

// Each element has a slot of `slot_bits` in a register.
std::string spell_load(Lane lane, int slot_bits, const std::string& to, const std::string& from);
/// Stores the elements of the mask `live`.
std::string spell_store(Lane lane, int slot_bits, const std::string& to, const std::string& from);

/// For one register, on one of the two arithmetic units.
int register_cycles(const Action& action, bool keeps_subnormals);

}  // namespace tilecast::ascend
