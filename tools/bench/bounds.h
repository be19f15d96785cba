// The values that a right result may have, given that maths functions may be off by a few ULP.
#pragma once

#include <span>
#include <vector>

#include "formula/program.h"

namespace tilecast::bench {

/// After exact steps alone, `low` and `high` are the same value.
struct Bounds {
  Element low{};
  Element high{};
  bool is_unknown = false;  ///< An inexact value met a step with jumps, such as `%`.

  bool holds(const Element& value, DType dtype) const;
};

/// Runs the scalar evaluator's steps on both ends of each range. Gives the bounds of every step.
std::vector<Bounds> bound_steps(const formula::Program& program, std::span<const Element> inputs,
                                std::span<const Element> uniforms);

}  // namespace tilecast::bench
