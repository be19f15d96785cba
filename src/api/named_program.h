// A named operator as typed steps.
#pragma once

#include <span>

#include "core/operator.h"
#include "formula/program.h"

namespace tilecast {

/// One form of the operator, for inputs and an output of these types, which promote to `dtype`. The
/// factors are its uniforms, in the computing type.
formula::Program named_program(const Operator& op, int form, DType dtype,
                               std::span<const DType> inputs, DType output);

}  // namespace tilecast
