// The value of each step of a program, for one element.
#pragma once

#include <array>
#include <vector>

#include "formula/program.h"
#include "formula/scalar.h"

namespace tilecast::formula {

/// Allocates only for a long program.
class StepValues {
 public:
  /// `leaf` gives the value of an input's or a uniform's step.
  template <class Leaf>
  StepValues(const Program& program, Leaf leaf) {
    const std::vector<Step>& steps = program.steps;
    if (steps.size() > few_.size()) many_.resize(steps.size());
    values_ = many_.empty() ? few_.data() : many_.data();
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const Step& step = steps[i];
      const auto [a, b, c] = step.operands;
      if (a != kNoStep) {
        values_[i] = apply(step, steps[a].type, (*this)[a], (*this)[b], (*this)[c]);
      } else {
        values_[i] = step.primitive == Primitive::constant ? step.value : leaf(step);
      }
    }
  }
  StepValues(const StepValues&) = delete;
  StepValues& operator=(const StepValues&) = delete;

  Element operator[](int step) const { return step == kNoStep ? Element{} : values_[step]; }

 private:
  std::array<Element, 256> few_;
  std::vector<Element> many_;
  Element* values_;
};

}  // namespace tilecast::formula
