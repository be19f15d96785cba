// What a Python function calls: a named operator or a formula, behind one interface.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/fused.h"
#include "api/operators.h"

namespace tilecast::python {

class Callee {
 public:
  explicit Callee(const Operator& op);
  explicit Callee(formula::Graph graph);

  /// Null for a formula.
  const Operator* op() const { return op_; }

  /// Throws TypeError for a named operator.
  const formula::Graph& graph() const;

  /// What its errors start with.
  const char* name() const { return op_ != nullptr ? op_->signature.name : "formula"; }

  /// The inputs, and then a named operator's factors. A call has one operand for each.
  const std::vector<std::string>& parameters() const { return parameters_; }
  int input_count() const { return input_count_; }

  int output_count() const { return fused_ ? fused_->output_count() : 1; }
  std::string output_name(int output) const { return fused_ ? fused_->output_name(output) : "out"; }

  Results infer(std::span<const Operand> operands) const;
  void run(std::span<const Operand> operands, std::span<const TensorView> outputs,
           Backend backend) const;

  /// The steps of a named operator for such factors, as a formula of all its parameters. It neither
  /// promotes the inputs first nor turns vectors.
  Callee form(std::span<const FactorKind> factors) const;

 private:
  const Operator* op_ = nullptr;
  std::optional<Fused> fused_;
  std::vector<std::string> parameters_;
  int input_count_;
};

}  // namespace tilecast::python
