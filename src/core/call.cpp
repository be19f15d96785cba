#include "core/call.h"

#include "core/overlap.h"
#include "core/refuse.h"
#include "core/shape.h"

namespace tilecast {

static_assert(kMaxAxes == kMaxRank);

namespace {

Layout layout_of(const ConstTensorView& view, int trailing) {
  return {view.rank(), view.shape().data(), view.strides().data(), trailing};
}

}  // namespace

Call::Call(const Operator& op, const Arguments& arguments, const ConstTensorView& out,
           Casting casting)
    : op_(op),
      operand_count_(static_cast<int>(arguments.inputs.size()) + 1),
      dtype_(check(arguments, out, casting)),
      form_(choose_form(arguments.factors)),
      reads_(op.reads(form_)),
      plan_(bind(arguments.inputs, out)) {
  if (output_overlaps_itself(plan_)) {
    refuse<ValueError>(op.signature, "out overlaps itself: it has shape {} and strides {}",
                       to_string(out.shape()), to_string(out.strides()));
  }
}

DType Call::check(const Arguments& arguments, const ConstTensorView& out, Casting casting) const {
  const Result result = infer(op_.signature, arguments);
  check_output(op_.signature, result, out, casting);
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

Plan Call::bind(std::span<const Operand> inputs, const ConstTensorView& out) {
  std::array<Layout, kMaxOperands> layouts;
  layouts[0] = layout_of(out, 0);
  operands_[0] = {static_cast<const std::byte*>(out.data()), out.dtype(), dtype_};
  for (int operand = 1; operand < operand_count_; ++operand) {
    const Operand& input = inputs[operand - 1];
    const Role role = op_.signature.inputs[operand - 1].role;
    const ConstTensorView* tensor = input.tensor();
    if (tensor != nullptr && touches(operand)) {
      const DType seen = role == Role::condition ? tensor->dtype() : dtype_;
      operands_[operand] = {static_cast<const std::byte*>(tensor->data()), tensor->dtype(), seen};
      layouts[operand] = layout_of(*tensor, trailing_axes(role));
    } else {
      const DType dtype = role == Role::condition ? DType::boolean : dtype_;
      numbers_[operand - 1] = to_element(input.number(), dtype);
      operands_[operand] = {numbers_[operand - 1].bytes.data(), dtype, dtype};
      layouts[operand] = Layout{};
    }
  }
  return make_plan(layouts.data(), operand_count_);
}

}  // namespace tilecast
