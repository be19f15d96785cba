#include "core/call.h"

#include "core/overlap.h"
#include "core/refuse.h"
#include "core/shape.h"

namespace tilecast {

Call::Call(const Operator& op, const Arguments& arguments, const ConstTensorView& out)
    : op_(op),
      dtype_(check(arguments, out)),
      form_(choose_form(arguments.factors)),
      reads_(op.reads(form_)) {
  add(out);
  for (const Operand& input : arguments.inputs) add_input(input);
  make_plan(1);
  if (overlaps_itself(*this, 0)) {
    refuse<ValueError>(op.signature, "out overlaps itself: it has shape {} and strides {}",
                       to_string(out.shape()), to_string(out.strides()));
  }
}

DType Call::check(const Arguments& arguments, const ConstTensorView& out) const {
  const Result result = infer(op_.signature, arguments);
  check_output(op_.signature.name, "out", result, out);
  return result.dtype;
}

int Call::choose_form(std::span<const Number> factors) {
  std::array<FactorKind, kMaxFactors> kinds{};
  for (std::size_t i = 0; i < factors.size(); ++i) {
    factors_[i] = to_element(factors[i], computing_type(dtype_));
    kinds[i] = classify(factors_[i], computing_type(dtype_));
  }
  return op_.form(kinds.data());
}

void Call::add_input(const Operand& input) {
  const int operand = operand_count();
  if (input.tensor() != nullptr && touches(operand)) {
    add(*input.tensor(), trailing_axes(op_.signature.inputs[operand - 1].role));
    return;
  }
  const DType dtype = is_condition(operand) ? DType::boolean : dtype_;
  numbers_[operand - 1] = to_element(input.number(), dtype);
  add(numbers_[operand - 1].bytes.data(), dtype, Layout{});
}

}  // namespace tilecast
