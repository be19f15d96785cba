#include "sim/host/opdev/copies.h"

#include <cstring>

#include "aclnn/opdev/shape_utils.h"
#include "sim/device/machine/device.h"
#include "sim/host/acl/runtime.h"
#include "sim/host/nnopbase/extent.h"

namespace tilecast_sim::opdev {
namespace {

using acl::Failure;
using nnopbase::Bytes;

std::int64_t element_bytes(const aclTensor& tensor) {
  return static_cast<std::int64_t>(aclDataTypeSize(tensor.dtype));
}

aclTensor expanded(aclTensor from, const aclTensor& to) {
  op::Shape both;
  if (!op::BroadcastInferShape(from.GetViewShape(), to.GetViewShape(), both) ||
      both != to.GetViewShape()) {
    throw Failure(ACLNN_ERR_PARAM_INVALID, "a tensor of shape {} does not fill one of shape {}",
                  op::ToString(from.shape).GetString(), op::ToString(to.shape).GetString());
  }
  for (std::size_t axis = 0; axis < from.shape.size(); ++axis) {
    if (from.shape[axis] == 1) from.strides.at(axis) = 0;
  }
  from.strides.insert(from.strides.begin(), to.shape.size() - from.shape.size(), 0);
  from.shape = to.shape;
  return from;
}

/// Calls `visit(source, target, elements)` for each run that is unbroken in both views, in order.
template <class Visit>
void for_each_run(const aclTensor& from, const aclTensor& to, const Visit& visit) {
  std::size_t outer = to.shape.size();
  std::int64_t length = 1;
  while (outer > 0 && (to.shape[outer - 1] == 1 ||
                       (from.strides[outer - 1] == length && to.strides[outer - 1] == length))) {
    length *= to.shape[--outer];
  }
  const auto walk = [&](const auto& self, std::size_t axis, std::byte* source,
                        std::byte* target) -> void {
    if (axis == outer) return visit(source, target, length);
    for (std::int64_t i = 0; i < to.shape[axis]; ++i) {
      self(self, axis + 1, source + i * from.strides[axis] * element_bytes(from),
           target + i * to.strides[axis] * element_bytes(to));
    }
  };
  walk(walk, 0, static_cast<std::byte*>(from.data()), static_cast<std::byte*>(to.data()));
}

void copy_values(const aclTensor& from, const aclTensor& to, Site site) {
  Device& device = Device::get();
  const bool casts = from.dtype != to.dtype;
  Bytes values;
  for_each_run(from, to, [&](const std::byte* source, std::byte* /*target*/, std::int64_t count) {
    const std::int64_t bytes = count * element_bytes(from);
    values.insert(values.end(), source, source + bytes);
    // The checks cannot follow a value through a cast, so they judge it here.
    if (casts) device.report(device.note_copy(&*(values.end() - bytes), source, bytes, site));
  });
  values = cast(values, from.dtype, to.dtype);
  const std::byte* next = values.data();
  for_each_run(from, to, [&](const std::byte* source, std::byte* target, std::int64_t count) {
    const std::int64_t bytes = count * element_bytes(to);
    std::memcpy(target, std::exchange(next, next + bytes), bytes);
    device.note_copy(target, casts ? nullptr : source, bytes, site);
  });
}

std::vector<Range> ranges_of(const aclTensor& tensor, const char* name) {
  return nnopbase::pieces_of(tensor, nnopbase::checked_extent(tensor, name)).ranges;
}

void run_copy(const nnopbase::Run& run) {
  const aclTensor& from = run.executor.inputs[0];
  const aclTensor& to = run.executor.outputs[0];
  acl::Runtime::get().enqueue(
      run.stream, {run.name, run.site, ranges_of(from, "an input"), ranges_of(to, "an output")},
      [&](acl::Action& /*action*/) {
        copy_values(from, to, run.site);
        return acl::Status{};
      });
}

}  // namespace

Bytes cast(const Bytes& values, aclDataType from, aclDataType to) {
  if (from == to) return values;
  const op::DataType source = op::ToOpDataType(from);
  const op::DataType target = op::ToOpDataType(to);
  for (const op::DataType dtype : {source, target}) {
    if (op::IsRealNumberType(dtype) || dtype == ge::DT_BOOL) continue;
    throw Failure(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, "Cast from {} to {} is not simulated",
                  op::ToString(source).GetString(), op::ToString(target).GetString());
  }
  if (from == ACL_BOOL)  // Any byte but 0 is true.
    return nnopbase::converted(nnopbase::converted(values, ACL_UINT8, ACL_BOOL), from, to);
  if (!op::IsIntegralType(source) || !op::IsIntegralType(target))
    return nnopbase::converted(values, from, to);
  const Bytes wide = from == ACL_UINT64 ? values : nnopbase::converted(values, from, ACL_INT64);
  Bytes low;
  for (auto each = wide.begin(); each != wide.end(); each += sizeof(std::int64_t))
    low.insert(low.end(), each, each + static_cast<std::ptrdiff_t>(aclDataTypeSize(to)));
  return low;
}

aclOpExecutor copy_step(const aclTensor& from, const aclTensor& to) {
  cast({}, from.dtype, to.dtype);  // Refuses in phase one.
  aclOpExecutor step{.inputs = {expanded(from, to)}, .outputs = {to}};
  if (!to.is_empty()) step.run = run_copy;
  return step;
}

}  // namespace tilecast_sim::opdev
