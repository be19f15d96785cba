#include "sim/device/instructions/pointers.h"

#include "sim/device/instructions/registers/vector_function.h"
#include "sim/device/instructions/scalar.h"

namespace tilecast_sim {
namespace {

void report_gm_in_vector_function(Core& core, Mode mode, Site site) {
  constexpr const char* kMessage = "a vector function {} global memory, which it cannot reach";
  // The compiler may move a read of something like tiling data out of the function.
  Notes notes = mode == Mode::read ? core.warning(Check::out_of_bounds, site, kMessage, "reads")
                                   : core.error(Check::out_of_bounds, site, kMessage, "writes");
  notes.fix("read the value before the function, or keep it in UB");
}

Local buffer_around(const Core& core, std::uint64_t address) {
  const Buffer* buffer = core.buffers.at({address, address + 1});
  Local tensor = {0, 0, core.ub().size(), Local::kByHand};
  if (buffer != nullptr) {
    tensor = buffer->place;
  } else if (core.buffers.pipe != nullptr && core.buffers.next_address != 0 &&
             address >= core.buffers.next_address) {
    tensor = core.buffers.all.back().place;
  }
  tensor.address = address;
  return tensor;
}

}  // namespace

Local tensor_around(const Core& core, std::uint64_t address) {
  const Local buffer = buffer_around(core, address);
  // Tensors placed by hand may lie over a TPipe's buffers, or beyond them.
  if (!core.buffers.knows_all_pointed_to && address >= buffer.end)
    return {address, 0, core.ub().size(), Local::kByHand};
  const Local* placed = core.buffers.pointed_to_at(address);
  if (placed == nullptr || (buffer.buffer != Local::kByHand && buffer.end >= placed->end))
    return buffer;
  return {address, placed->begin, placed->end, Local::kByHand};
}

void check_pointer_access(const void* pointer, std::uint64_t bytes, Mode mode, Site site) {
  Core& core = Core::enter(site);
  const auto address = reinterpret_cast<std::uint64_t>(pointer);
  const auto reference =
      std::find_if(core.references.begin(), core.references.end(),
                   [address](const Reference& known) { return known.address == address; });
  const bool is_reference = reference != core.references.end();
  const char* name = is_reference ? "operator()" : "a pointer";
  if (is_reference) site = reference->site;

  if (core.vector_function != nullptr) {
    if (core.ub().surrounds(address)) {
      return core.vector_function->access_on_scalar_unit(
          static_cast<std::uint32_t>(address), static_cast<std::uint32_t>(bytes), mode, site);
    }
    report_gm_in_vector_function(core, mode, site);
  }
  const std::byte* checked = nullptr;
  if (core.ub().surrounds(address)) {
    const Local tensor =
        is_reference ? reference->tensor : tensor_around(core, address - core.ub().base());
    checked = scalar_access(core, name, mode, tensor, bytes, site, !is_reference);
  } else {
    checked = scalar_access(core, name, mode, Global{address, false}, bytes, site, !is_reference);
  }
  if (checked == nullptr) core.leave();
}

}  // namespace tilecast_sim
