// Runs a formula on one element.
#pragma once

#include <vector>

#include "formula/evaluate.h"
#include "formula/scalar.h"
#include "formula/typing.h"

namespace tilecast::formula {

/// A plain number, or the one element of a tensor.
struct Argument {
  template <std::convertible_to<Number> T>
  Argument(T plain) : number(plain), type(type_of(Operand(number))) {}
  Argument(DType dtype, Number value) : number(value), type{dtype, false} {}

  Number number;
  InputType type;
};

inline std::vector<InputType> types_of(const std::vector<Argument>& arguments) {
  std::vector<InputType> types;
  for (const Argument& argument : arguments) types.push_back(argument.type);
  return types;
}

struct OneElement {
  OneElement(const Graph& graph, const std::vector<Argument>& arguments)
      : typed(assign_types(graph, types_of(arguments))),
        uniforms(typed.uniform_count),
        outputs(graph.outputs.size()) {
    std::vector<Operand> operands;
    for (const auto& [number, type] : arguments) {
      operands.emplace_back(number);
      if (!type.is_number) inputs.push_back(to_element(number, type.dtype));
    }
    compute_uniforms(typed, operands, uniforms);
    evaluate(typed.program, inputs, uniforms, outputs);
  }

  DType type(std::size_t output) const {
    return typed.program.steps[typed.program.outputs[output]].type;
  }
  double real(std::size_t output) const { return real_in(outputs[output], type(output)); }

  Typed typed;
  std::vector<Element> inputs;
  std::vector<Element> uniforms;
  std::vector<Element> outputs;
};

}  // namespace tilecast::formula
