#include "core/overlap.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <numeric>

namespace tilecast {
namespace {

/// One operand's axes in its own order.
using OwnPlan = BasicPlan<1>;

OwnPlan own_plan(const Pass& pass, int operand) {
  Dims shape;
  Dims strides;
  for (int axis = pass.rank() - 1; axis >= 0; --axis) {
    shape.push_back(pass.size(axis));
    strides.push_back(pass.stride(axis, operand));
  }
  const Layout layout = {shape.size(), shape.data(), strides.data(), 0};
  OwnPlan plan;
  fill_plan(plan, &layout, 1, 1);
  return plan;
}

/// Whether steps along the axes 0 to `axis`, forwards or back, can add up to `distance`.
/// `reach` is the furthest that all those axes go together.
bool can_cover(const OwnPlan& plan, int axis, std::int64_t reach, std::int64_t distance) {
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

bool meets_itself(const OwnPlan& plan) {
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

/// Whether each axis steps past all that the ones inside it reach, as in any ordinary layout.
bool is_nested(const Pass& pass, int operand) {
  std::int64_t reach = 0;
  for (int axis = 0; axis < pass.rank(); ++axis) {
    const std::int64_t stride = std::abs(pass.stride(axis, operand));
    if (stride <= reach) return false;
    reach += (pass.size(axis) - 1) * stride;
  }
  return true;
}

bool are_laid_alike(const Pass& pass, int a, int b) {
  for (int axis = 0; axis < pass.rank(); ++axis) {
    if (pass.size(axis) > 1 && pass.stride(axis, a) != pass.stride(axis, b)) return false;
  }
  return pass.element_bytes(a) == pass.element_bytes(b);
}

/// For operands whose extents meet, as the even and the odd columns of one matrix do.
[[gnu::noinline]] bool may_share_elements(const Pass& pass, int output, int other) {
  const std::int64_t distance = pass.start(other) - pass.start(output);
  if (are_laid_alike(pass, output, other)) {
    const OwnPlan plan = own_plan(pass, output);
    const Extent extent = extent_of(pass, output);
    const int bytes = pass.element_bytes(output);
    return can_cover(plan, plan.rank - 1, (extent.end - extent.begin) / bytes - 1,
                     distance / bytes);
  }
  std::int64_t period = 0;
  for (int axis = 0; axis < pass.rank(); ++axis) {
    period = std::gcd(period, std::gcd(pass.step(axis, output), pass.step(axis, other)));
  }
  const std::int64_t phase = (distance % period + period) % period;
  return phase < pass.element_bytes(output) || phase + pass.element_bytes(other) > period;
}

bool meet(Extent a, Extent b) {
  const std::less<> before;
  return before(a.begin, b.end) && before(b.begin, a.end);
}

}  // namespace

Extent extent_of(const Pass& pass, int operand) {
  Extent extent{pass.start(operand), pass.start(operand) + pass.element_bytes(operand)};
  for (int axis = 0; axis < pass.rank(); ++axis) {
    const std::int64_t reach = (pass.size(axis) - 1) * pass.step(axis, operand);
    (reach < 0 ? extent.begin : extent.end) += reach;
  }
  return extent;
}

bool overlaps_itself(const Pass& pass, int output) {
  return pass.count() != 0 && !is_nested(pass, output) && meets_itself(own_plan(pass, output));
}

bool may_overlap(const Pass& pass, int output, int other) {
  return meet(extent_of(pass, output), extent_of(pass, other)) &&
         may_share_elements(pass, output, other);
}

bool is_in_place(const Pass& pass, int output, int input) {
  return pass.start(input) == pass.start(output) && are_laid_alike(pass, output, input);
}

std::uint64_t clobbered_operands(const Pass& pass) {
  std::uint64_t clobbered = 0;
  for (int output = 0; output < pass.output_count(); ++output) {
    const Extent written = extent_of(pass, output);
    for (int input = pass.output_count(); input < pass.operand_count(); ++input) {
      if (meet(written, extent_of(pass, input)) && !is_in_place(pass, output, input) &&
          may_share_elements(pass, output, input)) {
        clobbered |= std::uint64_t{1} << input;
      }
    }
  }
  return clobbered;
}

}  // namespace tilecast
