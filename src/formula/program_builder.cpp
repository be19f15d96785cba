#include "formula/program_builder.h"

#include <algorithm>
#include <bit>

#include "formula/reachable.h"
#include "formula/scalar.h"

namespace tilecast::formula {

int ProgramBuilder::input(int index, const InputType& type) {
  return add({.primitive = Primitive::input, .type = type.dtype, .index = index},
             type.is_number ? Time::call : Time::element);
}

int ProgramBuilder::constant(const Element& value, DType type) {
  return add({.primitive = Primitive::constant, .type = type, .value = value}, Time::now);
}

int ProgramBuilder::operation(Primitive primitive, DType type, const std::array<int, 3>& operands) {
  Time time = Time::now;
  std::array<Element, 3> values = {};
  for (std::size_t i = 0; i < operands.size() && operands[i] != kNoStep; ++i) {
    time = std::max(time, times_[operands[i]]);
    values[i] = steps_[operands[i]].value;
  }
  const DType from = steps_[operands[0]].type;
  if (primitive == Primitive::where && times_[operands[0]] == Time::now) {
    return operands[integer_in(values[0], from) != 0 ? 1 : 2];
  }
  const Step step = {primitive, type, operands};
  if (time != Time::now) return add(step, time);
  return constant(apply(step, from, values[0], values[1], values[2]), type);
}

int ProgramBuilder::converted(int step, DType type) {
  if (steps_[step].type == type) return step;
  return operation(Primitive::cast, type, {step, kNoStep, kNoStep});
}

void ProgramBuilder::require(const RangeCheck& check) {
  if (times_[check.step] == Time::now) {
    check_range(check, steps_[check.step].value);
  } else {
    checks_.push_back(check);
  }
}

int ProgramBuilder::add(const Step& step, Time time) {
  const Key key = {step.primitive, step.type, step.operands, step.index,
                   std::bit_cast<std::uint64_t>(step.value)};
  const auto [place, is_new] = known_.try_emplace(key, static_cast<int>(steps_.size()));
  if (is_new) {
    steps_.push_back(step);
    times_.push_back(time);
  }
  return place->second;
}

/// `uniforms` gets the step that each uniform stands for.
Program ProgramBuilder::element_steps(std::span<const InputType> inputs,
                                      std::span<const int> outputs,
                                      std::vector<int>& uniforms) const {
  std::vector<Step> steps = steps_;
  for (int i = 0; i < std::ssize(steps); ++i) {
    if (times_[i] != Time::call) continue;
    steps[i] = {.primitive = Primitive::uniform, .type = steps[i].type, .index = i};
  }
  std::vector<int> places;
  Program program = {keep_reachable(steps, outputs, places), {}};
  for (const int output : outputs) program.outputs.push_back(places[output]);
  for (Step& step : program.steps) {
    if (step.primitive == Primitive::uniform) {
      uniforms.push_back(step.index);
      step.index = static_cast<int>(uniforms.size()) - 1;
    } else if (step.primitive == Primitive::input) {
      step.index = static_cast<int>(std::count_if(inputs.begin(), inputs.begin() + step.index,
                                                  [](InputType type) { return !type.is_number; }));
    }
  }
  return program;
}

Typed ProgramBuilder::finish(std::span<const InputType> inputs,
                             std::span<const int> outputs) const {
  Typed typed;
  std::vector<int> uniforms;
  typed.program = element_steps(inputs, outputs, uniforms);
  typed.uniform_count = static_cast<int>(uniforms.size());

  std::vector<int> roots = uniforms;
  for (const RangeCheck& check : checks_) roots.push_back(check.step);
  std::vector<int> places;
  typed.numbers.steps = keep_reachable(steps_, roots, places);
  for (const int uniform : uniforms) typed.numbers.outputs.push_back(places[uniform]);
  typed.range_checks = checks_;
  for (RangeCheck& check : typed.range_checks) check.step = places[check.step];
  return typed;
}

}  // namespace tilecast::formula
