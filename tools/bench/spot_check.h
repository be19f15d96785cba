#pragma once

#include <optional>
#include <span>

#include "api/callee.h"

namespace tilecast::bench {

/// Recomputes a sample of the outputs one element at a time, without the plan or the engine, and
/// gives the index of one that is wrong.
std::optional<Dims> find_wrong_element(const Callee& callee, std::span<const Operand> inputs,
                                       std::span<const TensorView> outputs);

}  // namespace tilecast::bench
