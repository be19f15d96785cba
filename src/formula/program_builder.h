// Collects typed steps, and does each as early as it can be done: now, once for a call, or for
// each element.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "formula/typing.h"

namespace tilecast::formula {

/// Each function gives the number of the step. Equal steps are one.
class ProgramBuilder {
 public:
  /// `index` counts all the formula's inputs.
  int input(int index, const InputType& type);
  int constant(const Element& value, DType type);
  int operation(Primitive primitive, DType type, const std::array<int, 3>& operands);
  int converted(int step, DType type);

  /// Throws now for a constant, and otherwise leaves the check to each call.
  void require(const RangeCheck& check);

  const Step& operator[](int step) const { return steps_[step]; }

  Typed finish(std::span<const InputType> inputs, std::span<const int> outputs) const;

 private:
  /// When a step's value is known.
  enum class Time : std::uint8_t { now, call, element };

  using Key = std::tuple<Primitive, DType, std::array<int, 3>, int, std::uint64_t>;

  int add(const Step& step, Time time);
  Program element_steps(std::span<const InputType> inputs, std::span<const int> outputs,
                        std::vector<int>& uniforms) const;

  std::vector<Step> steps_;
  std::vector<Time> times_;
  std::map<Key, int> known_;
  std::vector<RangeCheck> checks_;
};

}  // namespace tilecast::formula
