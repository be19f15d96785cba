// How far an engine's results may lie from the scalar evaluator's, given that some steps are
// inexact.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "formula/program.h"

namespace tilecast::formula {

/// How far a float step that should give the finite `value` may be off. 0 for an exact step.
using StepError = std::function<double(const Step& step, double value)>;

/// The bounds in the table of primitives.
double cpu_error(const Step& step, double value);

/// The maths functions, and what is exact on a CPU but is built from the card's instructions.
bool is_inexact_on_npu(Primitive primitive);

/// For each output, whether a step on the way to it is inexact. If none is, its bits must agree.
std::vector<bool> follows_inexact_step(const Program& program, const StepError& error = cpu_error);

/// The values that a step may have, in its type. If it can only be NaN, so are both ends.
struct Range {
  Element low;
  Element high;
  bool may_be_nan;
};

bool contains(const Range& range, const Element& value, DType dtype);

/// As `evaluate`, but it carries each step's error through the steps that follow, comparisons and
/// casts too. A range may be wider than need be, as it is when an error cancels itself.
void evaluate_ranges(const Program& program, std::span<const Element> inputs,
                     std::span<const Element> uniforms, const StepError& error,
                     std::span<Range> outputs);

}  // namespace tilecast::formula
