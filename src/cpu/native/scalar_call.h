// The part of Op::call that runs as C++.
#pragma once

#include <cstddef>

#include "cpu/loop/code.h"

namespace tilecast::cpu::native {

/// Generated code carries one of these for each of its calls.
struct CallSite {
  ScalarFunction function;
  int mask, b, c, result;  ///< Offsets among the saved registers.
  int lane_bytes;
  int lanes;
};

/// Replaces the lanes of the result that the mask picks.
void call_for_lanes(const CallSite* site, std::byte* registers) noexcept;

}  // namespace tilecast::cpu::native
