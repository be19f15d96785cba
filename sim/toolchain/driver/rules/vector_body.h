// The rules about the loops, scalars and registers inside one vector function.
#pragma once

#include <span>

#include "sim/toolchain/driver/rules/llvm_text.h"

namespace tilecast_sim::driver {

/// The name of the register API's call with this symbol, such as "Add", or else empty.
std::string register_call_name(std::string_view symbol);

/// `code` is the part of `function` that runs as a vector function, or all of it. `in_loops` are
/// the findings that count if their lines are in its loops.
void check_vector_body(const Function& function, std::span<const Instruction> code,
                       const Findings& in_loops, Findings& findings);

}  // namespace tilecast_sim::driver
