// One self-contained kernel.asc, with CANNJudge's `run_kernel`.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "api/callee.h"

namespace tilecast {

/// For the entries of `--dtypes`. Throws ValueError for a bad one, and TypeError for what the chip
/// cannot do. `chip` is empty for the default.
std::string kernel_file(const Callee& callee, const std::vector<std::string>& dtypes,
                        std::string_view chip = {});

/// For exactly these types, plain numbers and factors, and any shapes. `run_kernel` has no
/// attributes. A formula's plain numbers are written into the file. A named operator takes a plain
/// number as a tensor of one element, in the promoted type. Data pointers may be null.
std::string kernel_file_for_call(const Callee& callee, std::span<const Operand> inputs,
                                 std::span<const DType> outputs, std::string_view chip = {});

}  // namespace tilecast
