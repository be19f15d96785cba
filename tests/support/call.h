// One call of any operator, as data.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "support/tensor.h"
#include "tilecast/tilecast.h"

namespace tilecast::test {

using Input = std::variant<Tensor, Number>;

/// Inputs and factors are in the order of the operator's signature.
struct Call {
  std::string op;
  std::vector<Input> inputs;
  std::vector<Number> factors;
  Tensor out;
};

/// Hands the call to the library.
void execute(const Call& call, Backend backend = Backend::cpu);

std::string describe(const Call& call);

}  // namespace tilecast::test
