#include "callee.h"

#include <array>
#include <utility>

#include "api/named_program.h"
#include "core/refuse.h"
#include "formula/graph_builder.h"
#include "formula/scalar.h"

namespace tilecast::python {
namespace {

/// Operands, split as a named operator takes them.
class NamedArguments {
 public:
  NamedArguments(std::span<const Operand> operands, std::size_t input_count)
      : inputs_(operands.first(input_count)), factor_count_(operands.size() - input_count) {
    for (std::size_t i = 0; i < factor_count_; ++i) {
      factors_[i] = operands[input_count + i].number();
    }
  }

  Arguments get() const { return {inputs_, {factors_.data(), factor_count_}}; }

 private:
  std::span<const Operand> inputs_;
  std::size_t factor_count_;
  std::array<Number, kMaxFactors> factors_ = {1, 1};
};

/// With f64 values and bool conditions, the steps need no conversions.
formula::Program plain_program(const Operator& op, int form) {
  std::vector<DType> types(op.signature.input_count(), DType::f64);
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (op.signature.inputs[i].role == Role::condition) types[i] = DType::boolean;
  }
  return named_program(op, form, DType::f64, types, DType::f64);
}

}  // namespace

Callee::Callee(const Operator& op) : op_(&op), input_count_(op.signature.input_count()) {
  const Signature& signature = op.signature;
  for (int i = 0; i < input_count_; ++i) parameters_.emplace_back(signature.inputs[i].name);
  for (int i = 0; i < signature.factor_count(); ++i) parameters_.emplace_back(signature.factors[i]);
}

Callee::Callee(formula::Graph graph)
    : parameters_(graph.inputs), input_count_(static_cast<int>(graph.inputs.size())) {
  fused_.emplace(std::move(graph));
}

const formula::Graph& Callee::graph() const {
  if (!fused_) refuse<TypeError>(name(), "is not a formula");
  return fused_->graph();
}

Results Callee::infer(std::span<const Operand> operands) const {
  if (fused_) return fused_->infer(operands);
  const Result result =
      tilecast::infer(op_->signature, NamedArguments(operands, input_count_).get());
  return {result.shape, {result.dtype}};
}

void Callee::run(std::span<const Operand> operands, std::span<const TensorView> outputs,
                 Backend backend) const {
  if (fused_) {
    fused_->run(operands, outputs, backend);
  } else {
    tilecast::run(*op_, NamedArguments(operands, input_count_).get(), outputs[0], backend);
  }
}

Callee Callee::form(std::span<const FactorKind> factors) const {
  using formula::Primitive;
  if (op_ == nullptr || std::ssize(factors) != op_->signature.factor_count()) {
    refuse<TypeError>(name(), "has no form for {} factors", factors.size());
  }
  const formula::Program program = plain_program(*op_, op_->form(factors.data()));
  formula::GraphBuilder builder;
  std::vector<int> nodes;
  const auto node_for = [&](const formula::Step& step) {
    if (step.primitive == Primitive::input) return builder.input(step.index);
    if (step.primitive == Primitive::uniform) return builder.input(input_count_ + step.index);
    if (step.primitive == Primitive::constant) {
      return builder.constant(formula::real_in(step.value, step.type));
    }
    formula::Node node = {step.primitive, step.operands};
    for (int& operand : node.operands) {
      if (operand != formula::kNoStep) operand = nodes[operand];
    }
    return builder.add(node);
  };
  for (const formula::Step& step : program.steps) nodes.push_back(node_for(step));
  return Callee(builder.finish(parameters_, {nodes[program.outputs[0]]}));
}

}  // namespace tilecast::python
