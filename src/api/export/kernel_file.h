#pragma once

#include <string>

#include "core/signature.h"

namespace tilecast {

/// As in "FusedMulAddAdd", which is the operator's type in namespace ops.
std::string type_name(const Signature& signature);

/// One self-contained kernel.asc, with CANNJudge's `run_kernel`.
std::string kernel_file(const Signature& signature);

}  // namespace tilecast
