// A call as the command line states it, shared by the commands that take one.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "api/operators.h"

namespace tilecast {

struct CallOptions {
  std::string op;  ///< An operator's name, or a formula's text.
  std::vector<std::string> operands;
  std::optional<std::string> alpha;
  std::optional<std::string> beta;
  std::string backend = "cpu";
};

/// An input that, unlike an Operand, holds its own view.
using Input = std::variant<Number, ConstTensorView>;

/// The result refers to `inputs`.
inline std::vector<Operand> as_operands(const std::vector<Input>& inputs) {
  std::vector<Operand> operands;
  operands.reserve(inputs.size());
  for (const Input& input : inputs) {
    std::visit([&](const auto& value) { operands.emplace_back(value); }, input);
  }
  return operands;
}

}  // namespace tilecast
