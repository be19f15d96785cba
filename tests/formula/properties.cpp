#include "formula/properties.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/limits.h"
#include "formula/derivative.h"
#include "formula/one_element.h"
#include "formula/primitive_table.h"
#include "formula/ranges.h"

namespace tilecast::formula {
namespace {

Argument random_argument(test::Random& random) {
  const DType dtype =
      random.chance(40) ? DType::f32 : kDTypes[random.bits() % kDTypes.size()].dtype;
  Number number = random.chance(50);
  if (kind_of(dtype) == Kind::integer) number = random.between(-3, random.chance(70) ? 3 : 300);
  if (is_float(dtype)) {
    number = random.chance(80) ? static_cast<double>(random.between(-40, 40)) / 8
                               : random.pick<double>({-0.0, 1e-40, 3e38, -HUGE_VAL, NAN});
  }
  return random.chance(20) ? Argument(number) : Argument(dtype, number);
}

/// What program.h promises of a step's types.
bool is_well_typed(const Program& program, const Step& step) {
  const PrimitiveInfo& info = info_of(step.primitive);
  if (info.rule == TypeRule::leaf || info.rule == TypeRule::cast) return true;
  const auto type = [&](int i) { return program.steps[step.operands[i]].type; };
  if (info.rule == TypeRule::choice) {
    return type(0) == DType::boolean && type(1) == step.type && type(2) == step.type;
  }
  const bool gives_bool = info.rule == TypeRule::comparison || info.rule == TypeRule::test;
  return type(0) == computing_type(type(0)) && type(0) == type(info.arity - 1) &&
         type(0) == type(info.arity / 2) && step.type == (gives_bool ? DType::boolean : type(0));
}

std::string fault_in_steps(const Program& program) {
  std::vector<bool> used(program.steps.size());
  std::vector<bool> varies;
  for (const int output : program.outputs) used[output] = true;
  for (const Step& step : program.steps) {
    bool step_varies = step.primitive == Primitive::input;
    for (int i = 0; i < info_of(step.primitive).arity; ++i) {
      if (step.operands[i] < 0 || step.operands[i] >= std::ssize(varies)) return "a bad operand";
      used[step.operands[i]] = true;
      step_varies = step_varies || varies[step.operands[i]];
    }
    if (!step_varies && step.operands[0] != kNoStep) return "a step on plain numbers is left";
    if (!is_well_typed(program, step)) return "a step has wrong types";
    varies.push_back(step_varies);
  }
  return std::find(used.begin(), used.end(), false) == used.end() ? "" : "a dead step is left";
}

/// Far above any engine's, so that ranges often span jumps and turns.
double coarse_error(const Step& step, double /*value*/) {
  return info_of(step.primitive).ulps > 0 ? 0.25 : 0;
}

/// Plays an engine whose inexact steps are off by as much as they may be.
std::string fault_in_ranges(const OneElement& call, test::Random& random) {
  Program program = call.typed.program;
  program.outputs.clear();
  for (int i = 0; i < std::ssize(program.steps); ++i) program.outputs.push_back(i);
  std::vector<Range> ranges(program.steps.size());
  evaluate_ranges(program, call.inputs, call.uniforms, coarse_error, ranges);
  const std::vector<bool> inexact = follows_inexact_step(program);

  std::vector<Element> values;
  for (const Step& step : program.steps) {
    const auto [a, b, c] = step.operands;
    const auto operand = [&](int i) { return i == kNoStep ? Element{} : values[i]; };
    Element value = a == kNoStep
                        ? leaf_value(step, call.inputs, call.uniforms)
                        : apply(step, program.steps[a].type, operand(a), operand(b), operand(c));
    if (is_float(step.type) && coarse_error(step, 0) > 0) {
      const double off = coarse_error(step, 0) * static_cast<double>(random.between(-4, 4)) / 4;
      value = from_real(real_in(value, step.type) + off, step.type);
    }
    const Range& range = ranges[values.size()];
    const std::string name(info_of(step.primitive).name);
    if (!contains(range, value, step.type)) return "a value is outside the range of " + name;
    if (!inexact[values.size()] && range.low.bytes != range.high.bytes) {
      return "an exact " + name + " has a range";
    }
    values.push_back(value);
  }
  return "";
}

std::string fault_in_text(const Graph& graph, const std::vector<Argument>& arguments,
                          const OneElement& call) {
  const OneElement again(parse(to_text(graph)), arguments);
  for (std::size_t i = 0; i < call.outputs.size(); ++i) {
    const bool are_nan = std::isnan(call.real(i)) && std::isnan(again.real(i));
    if (call.type(i) != again.type(i) ||
        (!are_nan && call.outputs[i].bytes != again.outputs[i].bytes)) {
      return "the printed text gives another result";
    }
  }
  return "";
}

/// A formula that has types has derivatives that do, to the second order.
std::string fault_in_derivatives(Graph graph, std::vector<Argument> arguments, DType output) {
  if (arguments.empty() || arguments.size() + 2 > kMostInputs) return "";
  const std::vector<WantedGradient> wanted = {{0, DType::f32}};
  for (int order = 0; order < 2; ++order) {
    graph = derivative(graph, types_of(arguments), wanted, std::vector{0});
    arguments.emplace_back(output, true);
    const OneElement call(graph, arguments);
    const std::string fault =
        fault_in_steps(call.typed.program) + fault_in_text(graph, arguments, call);
    if (!fault.empty()) return "in a derivative, " + fault;
    output = call.type(0);
  }
  return "";
}

}  // namespace

std::string broken_property(const Graph& graph, test::Random& random) {
  const std::string text = to_text(graph);
  if (to_text(parse(text)) != text) return "the text changes when it is printed again";

  std::vector<Argument> arguments;
  while (arguments.size() < graph.inputs.size()) arguments.push_back(random_argument(random));
  std::optional<OneElement> call;
  try {
    call.emplace(graph, arguments);
  } catch (const Error&) {
    return "";
  }
  return fault_in_steps(call->typed.program) + fault_in_text(graph, arguments, *call) +
         fault_in_ranges(*call, random) + fault_in_derivatives(graph, arguments, call->type(0));
}

}  // namespace tilecast::formula
