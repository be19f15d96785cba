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

}  // namespace

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describe_operand(std::string_view name, const Operand& operand) {
  return fmt::format("  {:<6} {}", name,
                     operand.tensor() != nullptr ? describe_view(*operand.tensor()) : "a number");
}

std::string describe_plan(const Pass& pass, std::span<const std::string> names) {
  if (pass.count() == 0) return "plan: the result is empty, so nothing runs\n";
  std::string text = fmt::format("plan: {} on {} merged {}, strides in elements\n",
                                 counted(pass.count(), "element"), pass.rank(),
                                 pass.rank() == 1 ? "axis" : "axes");
  text += fmt::format("  {:>12}", "size");
  for (const std::string& name : names) text += fmt::format(" {:>12}", name);
  for (int axis = pass.rank() - 1; axis >= 0; --axis) {
    text += fmt::format("\n  {:>12}", pass.size(axis));
    for (int operand = 0; operand < pass.operand_count(); ++operand) {
      text += fmt::format(" {:>12}", pass.stride(axis, operand));
    }
  }
  return text + "\n";
}

std::string describe(const Call& call, const Arguments& arguments, const ConstTensorView& out) {
  const Signature& signature = call.op().signature;
  std::string text = fmt::format("{}: out = {}, in {}\n", signature.name, signature.formula,
                                 name_of(call.dtype()));
  std::vector<std::string> names = {"out"};
  for (int operand = 1; operand < call.operand_count(); ++operand) {
    text += describe_operand(names.emplace_back(call.name(operand)), arguments.inputs[operand - 1]);
    text += call.touches(operand) ? "\n" : ", not read: its factor is 0\n";
  }
  return text + describe_operand("out", out) + "\n" + describe_plan(call, names);
}

}  // namespace tilecast
