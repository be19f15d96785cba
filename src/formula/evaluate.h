// The scalar evaluator: what the steps mean, one element at a time.
#pragma once

#include <span>

#include "formula/program.h"

namespace tilecast::formula {

/// Inputs and outputs are in the types of their steps. Maths functions are done in 64 bits, and
/// then rounded to the step's type.
void evaluate(const Program& program, std::span<const Element> inputs,
              std::span<const Element> uniforms, std::span<Element> outputs);

}  // namespace tilecast::formula
