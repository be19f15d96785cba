#include "support/call.h"

#include <stdexcept>

#include "api/operators.h"

namespace tilecast::test {
namespace {

std::string describe_number(const Number& number) {
  const Value value = value_of(number);
  return "plain " + type_name(value.dtype) + " " + describe(value);
}

}  // namespace

void execute(const Call& call, Backend backend) {
  const Operator* op = find_operator(call.op);
  if (op == nullptr) throw std::logic_error("the library has no operator " + call.op);
  std::vector<TensorView> views;
  views.reserve(call.inputs.size());  // The operands point into it.
  std::vector<Operand> operands;
  for (const Input& input : call.inputs) {
    if (const auto* tensor = std::get_if<Tensor>(&input)) {
      operands.emplace_back(views.emplace_back(tensor->view()));
    } else {
      operands.emplace_back(std::get<Number>(input));
    }
  }
  run(*op, {operands, call.factors}, call.out.view(), backend);
}

std::string describe(const Call& call) {
  std::string text = call.op + "\n";
  for (const Input& input : call.inputs) {
    const auto* tensor = std::get_if<Tensor>(&input);
    text += "  input  ";
    text += tensor != nullptr ? describe(*tensor) : describe_number(std::get<Number>(input));
    text += "\n";
  }
  for (const Number& factor : call.factors) text += "  factor " + describe_number(factor) + "\n";
  return text + "  out    " + describe(call.out) + "\n";
}

}  // namespace tilecast::test
