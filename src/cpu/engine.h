#pragma once

#include "core/call.h"
#include "cpu/kernel.h"

namespace tilecast::cpu {

/// Runs a call that is not empty, and whose inputs are either apart from the output or in place.
void run(const Call& call, const KernelSet& kernels);

}  // namespace tilecast::cpu
