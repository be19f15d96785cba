// Phase two: lays a call's arguments out on the device as the vendor's runtime does, and launches.
#include "sim/device/machine/device.h"
#include "sim/host/acl/runtime.h"
#include "sim/host/nnopbase/extent.h"
#include "sim/host/nnopbase/staging.h"
#include "sim/toolchain/project/plan.h"
#include "tilecast_sim/launch.h"

namespace tilecast_sim::project {
namespace {

using Address = std::uint8_t*;
using nnopbase::put;
using nnopbase::Staging;

/// A rank and eight sizes.
constexpr std::size_t kShapeBytes = 9 * sizeof(std::uint64_t);

void gather(const aclTensor& tensor, std::size_t axis, const std::byte* from, Bytes& to) {
  const auto size = static_cast<std::int64_t>(aclDataTypeSize(tensor.dtype));
  if (axis == tensor.shape.size()) {
    to.insert(to.end(), from, from + size);
    return;
  }
  for (std::int64_t i = 0; i < tensor.shape[axis]; ++i) {
    gather(tensor, axis + 1, from + i * tensor.strides[axis] * size, to);
  }
}

void fill_output(const aclTensor& tensor, Range extent, double value, Site site) {
  const Bytes one = converted(bytes_at(&value, sizeof value), ACL_DOUBLE, tensor.dtype);
  Bytes all(extent.end - extent.begin);
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = one[i % one.size()];
  put(tensor.data(), all, site);
}

Address address_of(const opdef::Parameter& parameter, const aclTensor& tensor, bool is_view,
                   Staging& staging, Site site) {
  const Range extent = nnopbase::checked_extent(tensor, parameter.name.c_str());
  if (parameter.initial_value) fill_output(tensor, extent, *parameter.initial_value, site);
  if (parameter.ignore_contiguous || is_view || tensor.is_dense())
    return static_cast<Address>(tensor.data());
  Bytes dense;
  gather(tensor, 0, static_cast<const std::byte*>(tensor.data()), dense);
  return staging.add(dense);
}

/// What ListTensorDesc reads: where the addresses start, each tensor's shape, and the addresses.
Bytes list_of(const std::vector<Operand>& operands, const std::vector<Address>& addresses) {
  std::vector<std::uint64_t> words = {0};
  for (const Operand& operand : operands) {
    const auto& shape = operand.tensor.shape;
    words.push_back(shape.size() | operands.size() << 32);
    if (shape.empty()) words.push_back(0xFFFFFFFF);
    words.insert(words.end(), shape.begin(), shape.end());
  }
  words[0] = words.size() * sizeof words[0];
  for (Address address : addresses) words.push_back(reinterpret_cast<std::uint64_t>(address));
  return bytes_at(words.data(), words.size() * sizeof words[0]);
}

/// `latest` has the addresses of those operands that are tensors.
void add_arguments(const std::vector<opdef::Parameter>& parameters, const Operands& operands,
                   const std::vector<aclTensor>& latest, Staging& staging, Site site,
                   std::vector<Address>& arguments) {
  auto tensor = latest.begin();
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    std::vector<Address> addresses;
    for (const Operand& operand : operands[i]) {
      addresses.push_back(
          operand.values ? staging.add(*operand.values)
                         : address_of(parameters[i], *tensor++, operand.is_view, staging, site));
    }
    if (parameters[i].presence == opdef::Presence::kDynamic) {
      arguments.push_back(staging.add(list_of(operands[i], addresses)));
    } else {
      arguments.push_back(addresses.empty() ? nullptr : addresses[0]);
    }
  }
}

/// For SetNeedAtomic, unless the definition gives values of its own.
void clear_outputs(const std::vector<opdef::Parameter>& outputs, const nnopbase::Run& run) {
  for (const opdef::Parameter& output : outputs) {
    if (output.initial_value) return;
  }
  for (const aclTensor& tensor : run.executor.outputs) {
    fill_output(tensor, nnopbase::checked_extent(tensor, "an output"), 0, run.site);
  }
}

struct Closure {
  KernelEntry entry;
  std::vector<Address> arguments;
};

}  // namespace

void start(const Launchable& launchable, const nnopbase::Run& run) {
  const auto& [op, arguments, tiling, kernel] = launchable;
  acl::Runtime::get().stream(run.stream);
  Staging staging(run.site);
  Closure closure{kernel.entry, {}};
  add_arguments(op->inputs, arguments.inputs, run.executor.inputs, staging, run.site,
                closure.arguments);
  add_arguments(op->outputs, arguments.outputs, run.executor.outputs, staging, run.site,
                closure.arguments);
  if (op->kernel_writes_shapes)
    closure.arguments.push_back(staging.add(Bytes(run.executor.outputs.size() * kShapeBytes)));
  if (tiling.atomic) clear_outputs(op->outputs, run);
  closure.arguments.push_back(static_cast<Address>(run.workspace));
  Bytes data = bytes_at(tiling.data.data(), tiling.data.size());
  data.resize(std::max<std::size_t>((data.size() + 7) / 8 * 8, 8));
  closure.arguments.push_back(staging.add(data));

  const auto body = [](const void* given) {
    const auto* call = static_cast<const Closure*>(given);
    call->entry(call->arguments.data());
  };
  launch({op->kernel_function.c_str(), run.site, tiling.blocks, run.stream, kernel.auto_sync, body,
          &closure, op->architecture->number, kernel.released_ub_bytes});
}

}  // namespace tilecast_sim::project
