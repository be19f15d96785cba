#include "tools/cli/explain.h"

#include <cstdio>

#include "api/operand_spec.h"

namespace tilecast::cli {
namespace {

Input parse_input(const std::string& text) {
  if (const auto number = parse_number(text)) return *number;
  const OperandSpec spec = parse_operand_spec(text);
  return ConstTensorView(nullptr, spec.dtype, spec.shape, spec.strides);
}

}  // namespace

int explain_command(const CallOptions& call) {
  const Operator& op = operator_named(call.op);
  check_operand_count(op, call.operands.size());
  const std::vector<Number> factors = parse_factors(op, call.alpha, call.beta);

  std::vector<Input> inputs;
  inputs.reserve(call.operands.size());
  for (const std::string& text : call.operands) inputs.push_back(parse_input(text));
  const std::vector<Operand> operands = as_operands(inputs);
  const Arguments arguments{operands, factors};

  const Result result = infer(op.signature, arguments);
  const ConstTensorView out(nullptr, result.dtype, result.shape);
  std::string text = explain(op, arguments, out, backend_named(call.backend));
  if (!text.ends_with('\n')) text += '\n';
  std::fputs(text.c_str(), stdout);
  return 0;
}

}  // namespace tilecast::cli
