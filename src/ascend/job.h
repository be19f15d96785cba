// What the engine and its description share.
#pragma once

#include "ascend/engine.h"

namespace tilecast::ascend {

/// The plan that the kernel runs. Each operand's offset is from its lowest element, and an output
/// that must be converted is dense.
Plan device_plan(const Call& call);

/// Throws ValueError if there is none.
Tiling tiling_for(const Call& call, const Variant& variant, const Platform& platform);

inline bool needs_conversion(const Call& call, int operand) {
  return call.stored_type(operand) != call.formula_type(operand);
}

}  // namespace tilecast::ascend
