// A formula as typed steps: what every engine runs.
#pragma once

#include <array>
#include <vector>

#include "core/dtype.h"
#include "core/number.h"
#include "formula/primitive.h"

namespace tilecast::formula {

inline constexpr int kNoStep = -1;

/// Every conversion is a step of its own. So the operands of a step have one type, which is also
/// the result's, but for these: a comparison or a test gives bool, the condition of `where` is
/// bool, and `cast` takes any type. Only leaves, `cast` and `where` have 16-bit floats.
struct Step {
  Primitive primitive;
  DType type;
  std::array<int, 3> operands = {kNoStep, kNoStep, kNoStep};  ///< Earlier steps.
  int index = 0;                                              ///< Which input or uniform.
  Element value = {};                                         ///< Of a constant.
};

struct Program {
  std::vector<Step> steps;
  std::vector<int> outputs;  ///< The step that each output stores, in that step's type.

  /// Gives the new step's number.
  int append(const Step& step) {
    steps.push_back(step);
    return static_cast<int>(steps.size()) - 1;
  }

  /// The value of `step` as `type`.
  int converted(int step, DType type) {
    if (steps[step].type == type) return step;
    return append({Primitive::cast, type, {step, kNoStep, kNoStep}});
  }
};

}  // namespace tilecast::formula
