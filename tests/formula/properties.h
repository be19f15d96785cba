// What must hold for every formula. The random tests and the fuzzer share it.
#pragma once

#include <string>

#include "formula/graph.h"
#include "support/random.h"

namespace tilecast::formula {

/// Tries the formula with random types and values, and says what went wrong, if anything did.
std::string broken_property(const Graph& graph, test::Random& random);

}  // namespace tilecast::formula
