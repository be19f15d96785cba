#pragma once

#include <memory>

#include "cpu/loop/code.h"
#include "cpu/loop/loop.h"

namespace tilecast::cpu {

/// Runs the code with Highway, one instruction at a time over a few hundred elements.
std::unique_ptr<Loop> interpret(const Code& code, const LoopKind& kind);

}  // namespace tilecast::cpu
