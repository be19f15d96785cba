// The short way for a *plain* job: one that fits in the cache, with rows that are dense and not
// too many. Making a tiling would take as long as much of the work.
#pragma once

#include "cpu/kernel.h"

namespace tilecast::cpu {

/// The threads that share the rows of a plain job, or 0 if the job is not plain.
int plain_threads(const Job& job);

void run_plain(const Job& job, int threads);

}  // namespace tilecast::cpu
