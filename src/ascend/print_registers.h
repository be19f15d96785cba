// Vector calls as one vector function of Ascend 950, in which every value stays in a register.
#pragma once

#include "ascend/lower.h"
#include "ascend/print.h"

namespace tilecast::ascend {

/// As `print_kernel`, for calls that were lowered for `Operands::registers`. All of it is for the
/// namespace tilecast::ascend::arch35.
PrintedKernel print_vector_function(const Lowered& lowered, std::string_view name,
                                    std::span<const std::string> input_names);

}  // namespace tilecast::ascend
