// The short way for a *plain* call: a row or a matrix that fits in the cache, with nothing to
// gather or convert. Making a tiling and filling buffers would take as long as much of the work.
#pragma once

#include "core/call.h"
#include "cpu/kernel.h"

namespace tilecast::cpu {

/// The threads that share the rows of a plain call, or 0 if the call is not plain.
int plain_threads(const Call& call);

void run_plain(const Call& call, const KernelSet& kernels, int threads);

}  // namespace tilecast::cpu
