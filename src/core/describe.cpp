#include "core/describe.h"

#include <fmt/format.h>

#include "core/shape.h"

namespace tilecast {
namespace {

std::string describe_view(const ConstTensorView& view) {
  std::string text = fmt::format("{} {}", name_of(view.dtype()), to_string(view.shape()));
  if (view.strides() != ConstTensorView(nullptr, view.dtype(), view.shape()).strides()) {
    text += ", strides " + to_string(view.strides());
  }
  return text;
}

std::string describe_input(const Call& call, int operand, const Operand& input) {
  const std::string text = input.tensor() != nullptr ? describe_view(*input.tensor()) : "a number";
  return call.touches(operand) ? text : text + ", not read: its factor is 0";
}

std::string describe_plan(const Call& call) {
  const Plan& plan = call.plan();
  if (plan.count == 0) return "plan: the result is empty, so nothing runs\n";
  std::string text =
      fmt::format("plan: {} on {} merged {}, strides in elements\n", counted(plan.count, "element"),
                  plan.rank, plan.rank == 1 ? "axis" : "axes");
  text += fmt::format("  {:>12}", "size");
  for (int operand = 0; operand < call.operand_count(); ++operand) {
    text += fmt::format(" {:>12}", call.name(operand));
  }
  for (int axis = plan.rank - 1; axis >= 0; --axis) {
    text += fmt::format("\n  {:>12}", plan.axes[axis].size);
    for (int operand = 0; operand < call.operand_count(); ++operand) {
      text += fmt::format(" {:>12}", plan.axes[axis].stride[operand]);
    }
  }
  return text + "\n";
}

}  // namespace

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describe(const Call& call, const Arguments& arguments, const ConstTensorView& out) {
  const Signature& signature = call.op().signature;
  std::string text = fmt::format("{}: out = {}, in {}\n", signature.name, signature.formula,
                                 name_of(call.dtype()));
  for (int operand = 1; operand < call.operand_count(); ++operand) {
    text += fmt::format("  {:<6} {}\n", call.name(operand),
                        describe_input(call, operand, arguments.inputs[operand - 1]));
  }
  return text + fmt::format("  {:<6} {}\n", "out", describe_view(out)) + describe_plan(call);
}

}  // namespace tilecast
