#pragma once

#include <optional>

#include "api/operators.h"

namespace tilecast::bench {

/// Recomputes a sample of the output one element at a time, without the plan or the engine, and
/// gives the index of one that is wrong. The inputs are finite tensors, and `out` has the result's
/// type.
std::optional<Dims> find_wrong_element(const Operator& op, const Arguments& arguments,
                                       const ConstTensorView& out);

}  // namespace tilecast::bench
