#include "core/pass.h"

namespace tilecast {

static_assert(kMaxAxes == kMaxRank);

Pass::Pass(std::span<const ConstTensorView> operands, int outputs) {
  for (const ConstTensorView& view : operands) add(view);
  make_plan(outputs);
}

std::vector<ConstTensorView> Pass::views() const {
  std::vector<ConstTensorView> views;
  views.reserve(operand_count_);
  for (int operand = 0; operand < operand_count_; ++operand) {
    Dims shape;
    Dims strides;
    for (int axis = rank() - 1; axis >= 0; --axis) {
      shape.push_back(stride(axis, operand) == 0 ? 1 : size(axis));
      strides.push_back(stride(axis, operand));
    }
    views.emplace_back(start(operand), stored_type(operand), shape, strides);
  }
  return views;
}

}  // namespace tilecast
