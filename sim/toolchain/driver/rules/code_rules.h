// The rules about what device code computes and calls. They are read from unoptimised LLVM code,
// in which templates are instantiated, conversions are explicit, and dead branches are gone.
#pragma once

#include "sim/toolchain/driver/rules/device_view.h"
#include "sim/toolchain/driver/rules/llvm_text.h"

namespace tilecast_sim::driver {

/// The module was compiled from `source`.
void check_code(const Module& module, std::string_view source, const SourceMap& map,
                const Landmarks& landmarks, Findings& findings);

}  // namespace tilecast_sim::driver
