#include "tools/cli/explain.h"

#include <cstdio>

#include "api/callee.h"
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
  const Callee callee(call.op, call.alpha, call.beta);
  callee.check_operand_count(call.operands.size());

  std::vector<Input> inputs;
  inputs.reserve(call.operands.size());
  for (const std::string& text : call.operands) inputs.push_back(parse_input(text));
  const std::vector<Operand> operands = as_operands(inputs);

  const Results results = callee.infer(operands);
  std::vector<TensorView> outputs;
  outputs.reserve(callee.output_count());
  for (int i = 0; i < callee.output_count(); ++i) {
    outputs.emplace_back(nullptr, results.dtypes[i], results.shape);
  }
  std::string text = callee.explain(operands, outputs, backend_named(call.backend));
  if (!text.ends_with('\n')) text += '\n';
  std::fputs(text.c_str(), stdout);
  return 0;
}

}  // namespace tilecast::cli
