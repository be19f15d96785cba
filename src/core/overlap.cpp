#include "core/overlap.h"

#include <algorithm>
#include <cstdlib>
#include <functional>

namespace tilecast {
namespace {

/// Whether steps along the output's axes 0 to `axis`, forwards or back, can add up to `distance`.
/// `reach` is the furthest that all those axes go together.
bool can_cover(const Plan& plan, int axis, std::int64_t reach, std::int64_t distance) {
  distance = std::abs(distance);
  if (distance == 0) return true;
  if (distance > reach) return false;
  const std::int64_t stride = plan.axes[axis].stride[0];
  const std::int64_t most = plan.axes[axis].size - 1;
  const std::int64_t rest = reach - most * stride;
  // Only these step counts leave a distance that the inner axes might cover.
  const std::int64_t first = std::max(-most, (distance - rest) / stride);
  const std::int64_t last = std::min(most, (distance + rest) / stride);
  for (std::int64_t steps = first; steps <= last; ++steps) {
    if (can_cover(plan, axis - 1, rest, distance - steps * stride)) return true;
  }
  return false;
}

}  // namespace

Extent extent_of(const Call& call, int operand) {
  const Plan& plan = call.plan();
  const int size = size_of(call.stored_type(operand));
  Extent extent{call.start(operand), call.start(operand) + size};
  for (int i = 0; i < plan.rank; ++i) {
    const std::int64_t reach = (plan.axes[i].size - 1) * plan.axes[i].stride[operand] * size;
    (reach < 0 ? extent.begin : extent.end) += reach;
  }
  return extent;
}

bool output_overlaps_itself(const Plan& plan) {
  if (plan.count == 0) return false;
  std::int64_t reach = 0;
  for (int axis = 0; axis < plan.rank; ++axis) {
    const std::int64_t stride = plan.axes[axis].stride[0];
    const std::int64_t size = plan.axes[axis].size;
    if (stride == 0) return true;
    // Two elements meet if the inner axes can undo some steps along this one. In any ordinary
    // layout a single step is already out of their reach.
    for (std::int64_t steps = 1; steps < size && steps * stride <= reach; ++steps) {
      if (can_cover(plan, axis - 1, reach, steps * stride)) return true;
    }
    reach += (size - 1) * stride;
  }
  return false;
}

bool is_in_place(const Call& call, int operand) {
  const Plan& plan = call.plan();
  return call.start(operand) == call.start(0) &&
         size_of(call.stored_type(operand)) == size_of(call.stored_type(0)) &&
         std::all_of(plan.axes, plan.axes + plan.rank, [operand](const Axis& axis) {
           return axis.size == 1 || axis.stride[operand] == axis.stride[0];
         });
}

bool may_be_clobbered(const Call& call, int operand) {
  const Extent out = extent_of(call, 0);
  const Extent input = extent_of(call, operand);
  const std::less<> before;
  return before(input.begin, out.end) && before(out.begin, input.end) &&
         !is_in_place(call, operand);
}

}  // namespace tilecast
