// The gradients of a formula, as another formula.
#pragma once

#include <span>

#include "formula/graph.h"
#include "formula/typing.h"

namespace tilecast::formula {

struct WantedGradient {
  int input;
  DType dtype;  ///< Usually the input's own. A wider one serves a sum that is to follow.
};

/// A formula that takes the inputs of `graph` and then the gradient of each of `outputs`, in that
/// output's type. It gives each wanted gradient for every element, not summed over broadcast axes.
///
/// Kinks and ties are treated as in PyTorch. Integers, bool and plain numbers pass on no gradient,
/// so the result holds only for these `types`. A side that `where`, `minimum`, `maximum` or `clip`
/// did not choose adds exactly 0, even if its own slope is infinite or NaN.
///
/// Throws what `assign_types` does for wrong types, and ValueError if the result is past a limit.
Graph derivative(const Graph& graph, std::span<const InputType> types,
                 std::span<const WantedGradient> wanted, std::span<const int> outputs);

}  // namespace tilecast::formula
