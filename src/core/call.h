#pragma once

#include <array>

#include "core/arguments.h"
#include "core/number.h"
#include "core/operator.h"
#include "core/pass.h"

namespace tilecast {

/// A checked call of a named operator. Operand 0 is the output. A plain number has become a tensor
/// of one element, and so has an input that the chosen form of the formula leaves out.
class Call : public Pass {
 public:
  /// Throws TypeError or ValueError for anything but a bad address, which is not looked at.
  Call(const Operator& op, const Arguments& arguments, const ConstTensorView& out);

  const Operator& op() const { return op_; }
  int form() const { return form_; }

  /// The promoted type.
  DType dtype() const { return dtype_; }

  /// In the computing type.
  const std::array<Element, kMaxFactors>& factors() const { return factors_; }

  /// Whether the operand is the output or an input that the formula reads.
  bool touches(int operand) const { return operand == 0 || ((reads_ >> (operand - 1)) & 1) != 0; }

  const char* name(int operand) const {
    return operand == 0 ? "out" : op_.signature.inputs[operand - 1].name;
  }

 private:
  bool is_condition(int operand) const {
    return operand > 0 && op_.signature.inputs[operand - 1].role == Role::condition;
  }

  DType check(const Arguments& arguments, const ConstTensorView& out) const;
  int choose_form(std::span<const Number> factors);
  void add_input(const Operand& input);

  const Operator& op_;
  std::array<Element, kMaxInputs> numbers_;
  std::array<Element, kMaxFactors> factors_{};
  DType dtype_;
  int form_;
  unsigned reads_;
};

}  // namespace tilecast
