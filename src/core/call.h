#pragma once

#include <array>
#include <cstddef>

#include "core/arguments.h"
#include "core/number.h"
#include "core/operator.h"
#include "core/plan.h"

namespace tilecast {

/// A checked call, reduced to what an engine needs. Operands are numbered as in the Plan: 0 is the
/// output. A plain number has become a tensor of one element, and an input that the chosen form of
/// the formula leaves out has stride 0 everywhere.
class Call {
 public:
  /// Throws TypeError or ValueError for anything but a bad address, which is not looked at.
  Call(const Operator& op, const Arguments& arguments, const ConstTensorView& out,
       Casting casting = Casting::same_kind);

  // Operands may point at `numbers_`.
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() = default;

  const Operator& op() const { return op_; }
  const Plan& plan() const { return plan_; }
  int form() const { return form_; }

  /// The promoted type.
  DType dtype() const { return dtype_; }

  /// In the computing type.
  const std::array<Element, kMaxFactors>& factors() const { return factors_; }

  /// The output and all inputs, read or not.
  int operand_count() const { return operand_count_; }

  /// Whether the operand is the output or an input that the formula reads.
  bool touches(int operand) const { return operand == 0 || ((reads_ >> (operand - 1)) & 1) != 0; }

  const char* name(int operand) const {
    return operand == 0 ? "out" : op_.signature.inputs[operand - 1].name;
  }

  /// The operand's type in memory.
  DType stored_type(int operand) const { return operands_[operand].stored; }

  /// The type in which the formula sees it: the promoted type, unless it is a condition.
  DType formula_type(int operand) const { return operands_[operand].seen; }

  /// Where the plan's walk starts.
  const std::byte* start(int operand) const {
    return operands_[operand].data + plan_.offset[operand] * size_of(stored_type(operand));
  }

 private:
  struct Stored {
    const std::byte* data;
    DType stored;
    DType seen;
  };

  DType check(const Arguments& arguments, const ConstTensorView& out, Casting casting) const;
  int choose_form(std::span<const Number> factors);
  Plan bind(std::span<const Operand> inputs, const ConstTensorView& out);

  const Operator& op_;
  std::array<Stored, kMaxOperands> operands_;
  std::array<Element, kMaxInputs> numbers_;
  std::array<Element, kMaxFactors> factors_{};
  int operand_count_;
  DType dtype_;
  int form_;
  unsigned reads_;
  Plan plan_;
};

}  // namespace tilecast
