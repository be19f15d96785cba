#include "tools/judge/step_errors.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "formula/primitive_table.h"
#include "formula/scalar.h"
#include "tools/judge/compare.h"

namespace tilecast::judge {
namespace {

using formula::Primitive;

bool jumps(const formula::Step& step) {
  constexpr std::array kJumping = {Primitive::floor,    Primitive::ceil, Primitive::round,
                                   Primitive::trunc,    Primitive::sign, Primitive::floor_divide,
                                   Primitive::remainder};
  return !formula::is_float(step.type) || std::ranges::count(kJumping, step.primitive) > 0;
}

std::vector<bool> find_ways_to_jumps(const formula::Program& program) {
  std::vector<bool> leads(program.steps.size());
  for (std::size_t i = leads.size(); i-- > 0;) {
    if (!leads[i] && !jumps(program.steps[i])) continue;
    for (const int operand : program.steps[i].operands) {
      if (operand != formula::kNoStep) leads[operand] = true;
    }
  }
  return leads;
}

}  // namespace

formula::StepError step_errors(const formula::Program& program) {
  return [&program, leads_to_jump = find_ways_to_jumps(program)](const formula::Step& step,
                                                                 double value) {
    // Near a zero of its own, a maths function keeps the error that it has near 1.
    constexpr double kErrorNearZero = 1e-6;
    if (!formula::is_inexact_on_npu(step.primitive)) return 0.0;
    const bool is_maths = formula::info_of(step.primitive).ulps != 0;
    const Tolerance tolerance = usual_tolerance(ContestType::f32);
    const double relative = tolerance.relative * std::abs(value);
    if (leads_to_jump[&step - program.steps.data()]) return tolerance.absolute + relative;
    return is_maths ? kErrorNearZero + relative : relative;
  };
}

}  // namespace tilecast::judge
