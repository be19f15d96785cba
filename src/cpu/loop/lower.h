#pragma once

#include <cstdint>

#include "cpu/loop/code.h"
#include "formula/program.h"

namespace tilecast::cpu {

/// Turns typed steps into machine operations. `held` is as in `LoopKind`, and changes no result.
Code lower(const formula::Program& program, std::uint64_t held);

}  // namespace tilecast::cpu
