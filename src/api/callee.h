// What the command line calls: a named operator with its factors, or a formula.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "api/fused.h"
#include "api/operators.h"

namespace tilecast {

class Callee {
 public:
  /// One word is an operator's name, and all else is a formula. Throws ValueError for a bad text.
  explicit Callee(std::string_view text, const std::optional<std::string>& alpha = {},
                  const std::optional<std::string>& beta = {});

  /// Exactly one of these two is null.
  const Operator* op() const { return op_; }
  const Fused* fused() const { return fused_.get(); }

  std::span<const Number> factors() const { return factors_; }

  /// The operator's name, or "the formula".
  std::string name() const;
  std::vector<std::string> input_names() const;
  int output_count() const { return op_ != nullptr ? 1 : fused_->output_count(); }

  void check_operand_count(std::size_t count) const;

  /// There are `output_count()` outputs. Only `run` looks at data pointers.
  Results infer(std::span<const Operand> inputs) const;
  std::string explain(std::span<const Operand> inputs, std::span<const TensorView> outputs,
                      Backend backend) const;
  void run(std::span<const Operand> inputs, std::span<const TensorView> outputs,
           Backend backend) const {
    if (op_ != nullptr) {
      tilecast::run(*op_, {inputs, factors_}, outputs[0], backend);
    } else {
      fused_->run(inputs, outputs, backend);
    }
  }

 private:
  const Operator* op_ = nullptr;
  std::vector<Number> factors_;
  std::shared_ptr<const Fused> fused_;
};

}  // namespace tilecast
