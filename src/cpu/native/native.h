#pragma once

#include <memory>

#include "cpu/loop/code.h"
#include "cpu/loop/loop.h"

namespace tilecast::cpu {

enum class VectorWidth { avx2, avx512 };

/// x86-64 code, made in memory. Null on other CPUs, and where the system refuses to run such
/// memory.
std::unique_ptr<Loop> generate(const Code& code, const LoopKind& kind, VectorWidth width);

}  // namespace tilecast::cpu
