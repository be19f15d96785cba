// A formula's steps among plain numbers, as C++ for the host.
#pragma once

#include <string>
#include <vector>

#include "formula/typing.h"

namespace tilecast {

struct NumberCode {
  /// Statements that read `const float* attributes`, fill `uint32_t* words` with the uniforms, and
  /// return a text if a value is not allowed. Empty if there is nothing to do.
  std::string statements;
  std::vector<std::string> headers;  ///< Shipped ones that they need, by their paths from src/.
};

/// Input i of `numbers` is attribute i, and its outputs are the uniforms.
NumberCode print_numbers(const formula::Program& numbers,
                         const std::vector<formula::RangeCheck>& checks);

}  // namespace tilecast
