// The short way for a *plain* job: a row or a matrix that fits in the cache, with nothing to
// gather. Making a tiling would take as long as much of the work.
#pragma once

#include "cpu/kernel.h"

namespace tilecast::cpu {

/// The threads that share the rows of a plain job, or 0 if the job is not plain.
int plain_threads(const Job& job);

void run_plain(const Job& job, int threads);

}  // namespace tilecast::cpu
