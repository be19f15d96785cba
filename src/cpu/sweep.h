#pragma once

#include "cpu/kernel.h"

namespace tilecast::cpu {

/// Walks once over a job that is not empty, whose inputs are apart from its outputs or in place.
void sweep(const Job& job);

}  // namespace tilecast::cpu
