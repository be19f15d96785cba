// The rules of vector functions that show in the code that Clang generates.
#pragma once

#include "sim/toolchain/driver/rules/device_view.h"
#include "sim/toolchain/driver/rules/llvm_text.h"

namespace tilecast_sim::driver {

void check_vector_functions(const Module& module, const SourceMap& map, const Landmarks& landmarks,
                            Findings& findings);

}  // namespace tilecast_sim::driver
