#include "ascend/lower.h"

#include <fmt/format.h>

#include <algorithm>

#include "ascend/lower/native.h"
#include "ascend/lower/steps.h"
#include "formula/primitive_table.h"
#include "formula/scalar.h"
#include "tilecast/error.h"

namespace tilecast::ascend {
namespace lowering {

void refuse(Primitive primitive, DType type, std::string_view detail) {
  throw TypeError(
      fmt::format("cannot compute {} of {}{}, since the chip has no instructions for it",
                  formula::info_of(primitive).name, name_of(type), detail));
}

namespace {

using formula::kNoStep;
using formula::Step;

/// Does the steps that have only constants, so that what follows can take scalar forms.
std::vector<Step> fold_constants(std::vector<Step> steps) {
  for (Step& step : steps) {
    const auto is_known = [&](int operand) {
      return operand == kNoStep || steps[operand].primitive == Primitive::constant;
    };
    if (step.operands[0] == kNoStep || !std::ranges::all_of(step.operands, is_known)) continue;
    const auto value = [&](int place) {
      return step.operands[place] == kNoStep ? Element{} : steps[step.operands[place]].value;
    };
    const Element result =
        formula::apply(step, steps[step.operands[0]].type, value(0), value(1), value(2));
    step = {.primitive = Primitive::constant, .type = step.type, .value = result};
  }
  return steps;
}

Held compute(Primitive primitive, const Held& a, const Held& b) {
  if (a.type == DType::boolean) return bool_step(primitive, a, b);
  return formula::is_float(a.type) ? float_step(primitive, a, b) : integer_step(primitive, a, b);
}

Held lower_step(Builder& builder, const Step& step, std::span<const Held> earlier) {
  const Primitive primitive = step.primitive;
  if (primitive == Primitive::input) return hold_input(builder, step.index, step.type);
  if (primitive == Primitive::constant) return hold_constant(builder, step.value, step.type);
  if (primitive == Primitive::uniform) return hold_uniform(builder, step.index, step.type);

  const Held& a = earlier[step.operands[0]];
  const Held& b = step.operands[1] == kNoStep ? a : earlier[step.operands[1]];
  const Held& c = step.operands[2] == kNoStep ? a : earlier[step.operands[2]];
  if (primitive == Primitive::cast) return convert(a, step.type);
  if (primitive == Primitive::where) return choose(convert(a, DType::boolean), b, c);
  if (a.type == DType::f64) refuse(primitive, a.type);
  if (primitive >= Primitive::less && primitive <= Primitive::not_equal)
    return from_mask(test(primitive, a, b));
  if (primitive == Primitive::clip)
    return compute(Primitive::minimum, compute(Primitive::maximum, a, b), c);
  return compute(primitive, a, b);
}

}  // namespace
}  // namespace lowering

Lowered lower(const formula::Program& program, std::span<const DType> inputs, Operands operands) {
  lowering::Builder builder(inputs, operands);
  std::vector<lowering::Held> held;
  const std::vector<formula::Step> steps = lowering::fold_constants(program.steps);
  for (const formula::Step& step : steps) {
    if (operands == Operands::tensors) {
      held.push_back(lowering::lower_step(builder, step, held));
    } else {
      const std::optional<lowering::Held> native = lowering::native_step(builder, steps, held);
      held.push_back(in_native_form(native ? *native : lowering::lower_step(builder, step, held)));
    }
  }
  std::vector<lowering::Term> outputs;
  outputs.reserve(program.outputs.size());
  for (const int step : program.outputs) outputs.push_back(lowering::stored_form(held[step]));
  return builder.finish(outputs);
}

}  // namespace tilecast::ascend
