#pragma once

#include "core/call.h"
#include "cpu/kernel.h"

namespace tilecast {

/// The kernels for the call's formula and type, in the best instruction set that this machine has.
const cpu::KernelSet& cpu_kernels(const Call& call);

}  // namespace tilecast
