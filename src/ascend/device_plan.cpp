#include "ascend/device_plan.h"

#include <algorithm>
#include <cstring>
#include <vector>

namespace tilecast::ascend {
namespace {

/// Copies one operand's distinct elements from where one plan has them to where another has.
struct Rearrangement {
  void copy(std::byte* to, const std::byte* from, int axis) const {
    if (axis < 0) {
      std::memcpy(to, from, bytes);
      return;
    }
    const std::int64_t to_step = to_plan.axes[axis].stride[operand] * bytes;
    const std::int64_t from_step = from_plan.axes[axis].stride[operand] * bytes;
    const std::int64_t size = to_step == 0 ? 1 : to_plan.axes[axis].size;
    if (axis == 0 && to_step == bytes && from_step == bytes) {
      std::memcpy(to, from, size * bytes);
      return;
    }
    for (std::int64_t i = 0; i < size; ++i) copy(to + i * to_step, from + i * from_step, axis - 1);
  }

  const WidePlan& to_plan;
  const WidePlan& from_plan;
  int operand;
  int bytes;
};

bool has_negative_stride(const Pass& pass, int operand) {
  return std::any_of(pass.plan().axes, pass.plan().axes + pass.rank(),
                     [operand](const auto& axis) { return axis.stride[operand] < 0; });
}

}  // namespace

DevicePlan::DevicePlan(const Pass& pass, const Recipe& recipe) : pass_(pass), plan_() {
  for (int input = 0; input < recipe.inputs; ++input) {
    if (recipe.reads(input)) read_ |= std::uint64_t{1} << (recipe.outputs + input);
  }
  plan_.rank = pass.rank();
  plan_.count = pass.count();
  for (int axis = 0; axis < pass.rank(); ++axis) plan_.axes[axis].size = pass.size(axis);
  for (int operand = 0; operand < pass.operand_count(); ++operand) {
    const bool is_output = operand < pass.output_count();
    if (!is_output && ((read_ >> operand) & 1) == 0) continue;
    const bool becomes_dense = is_output || has_negative_stride(pass, operand);
    std::int64_t dense = 1;
    for (int axis = 0; axis < pass.rank(); ++axis) {
      if (pass.stride(axis, operand) == 0) continue;
      plan_.axes[axis].stride[operand] = becomes_dense ? dense : pass.stride(axis, operand);
      dense *= pass.size(axis);
    }
  }
}

WidePlan DevicePlan::merged() const {
  WidePlan plan = plan_;
  plan_detail::merge_axes(plan, pass_.operand_count());
  return plan;
}

bool DevicePlan::is_rearranged(int operand) const {
  for (int axis = 0; axis < plan_.rank; ++axis) {
    if (plan_.axes[axis].stride[operand] != pass_.stride(axis, operand)) return true;
  }
  return false;
}

std::int64_t DevicePlan::bytes_of(int operand) const {
  std::int64_t last = 0;
  for (int axis = 0; axis < plan_.rank; ++axis) {
    last += (plan_.axes[axis].size - 1) * plan_.axes[axis].stride[operand];
  }
  return (last + 1) * pass_.element_bytes(operand);
}

std::byte* DevicePlan::place(Session& session, int operand) const {
  if (operand < pass_.output_count()) return session.allocate(bytes_of(operand));
  if (((read_ >> operand) & 1) == 0) return nullptr;
  if (!is_rearranged(operand)) return session.upload(pass_.start(operand), bytes_of(operand));
  std::vector<std::byte> dense(bytes_of(operand));
  Rearrangement{plan_, pass_.plan(), operand, pass_.element_bytes(operand)}.copy(
      dense.data(), pass_.start(operand), plan_.rank - 1);
  return session.upload(dense.data(), std::ssize(dense));
}

void DevicePlan::download(Session& session, int output, const std::byte* from) const {
  auto* to = const_cast<std::byte*>(pass_.start(output));
  if (!is_rearranged(output)) {
    session.download(to, from, bytes_of(output));
    return;
  }
  std::vector<std::byte> dense(bytes_of(output));
  session.download(dense.data(), from, std::ssize(dense));
  Rearrangement{pass_.plan(), plan_, output, pass_.element_bytes(output)}.copy(to, dense.data(),
                                                                               plan_.rank - 1);
}

}  // namespace tilecast::ascend
