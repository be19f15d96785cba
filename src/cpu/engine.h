#pragma once

#include "cpu/kernel.h"

namespace tilecast::cpu {

/// Runs a job that is not empty. Its outputs are apart, and its inputs may overlap them in any way.
void run(const Job& job);

}  // namespace tilecast::cpu
