#include "cpu/panel.h"

#include <algorithm>

namespace tilecast::cpu {

Panel::Panel(const Call& call, const Tiling& tiling, int operand, Scratch& scratch)
    : plan_(call.plan()),
      operand_(operand),
      element_(size_of(call.stored_type(operand))),
      row_axis_(dense_outer_axis(plan_, operand)),
      column_axes_(std::min(row_axis_, tiling.cut + 1)),
      transpose_(moves().transpose[size_class(element_)]),
      readable_(extent_of(call, operand)) {
  std::int64_t bytes = element_;
  for (int axis = 0; axis < plan_.rank; ++axis) {
    strides_[axis] = bytes;
    bytes *= tiling.extent[axis];
    if (axis == tiling.cut) bytes = panel_pitch(bytes);
  }
  data_ = scratch.take(bytes);
  list_columns(tiling, scratch);
}

void Panel::list_columns(const Tiling& tiling, Scratch& scratch) {
  const int last = column_axes_ - 1;
  column_offsets_ = scratch.take<std::int64_t>(strides_[last] / element_ * tiling.extent[last]);
  column_offsets_[0] = 0;
  std::int64_t listed = 1;
  for (int axis = 0; axis < column_axes_; ++axis) {
    const std::int64_t stride = plan_.axes[axis].stride[operand_] * element_;
    for (std::int64_t i = listed; i < listed * tiling.extent[axis]; ++i) {
      column_offsets_[i] = column_offsets_[i - listed] + stride;
    }
    listed *= tiling.extent[axis];
  }
}

void Panel::fill_axis(int axis, const std::byte* from, const Extents& extents,
                      std::byte* to) const {
  if (axis < column_axes_) {
    const std::int64_t columns = (strides_[axis] >> size_class(element_)) * extents[axis];
    transpose_({from, column_offsets_, columns, extents[row_axis_], readable_}, to,
               strides_[row_axis_]);
    return;
  }
  const std::int64_t steps = axis == row_axis_ ? 1 : extents[axis];
  const std::int64_t stride = plan_.axes[axis].stride[operand_] * element_;
  for (std::int64_t i = 0; i < steps; ++i) {
    fill_axis(axis - 1, from + i * stride, extents, to + i * strides_[axis]);
  }
}

}  // namespace tilecast::cpu
