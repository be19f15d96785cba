// Loads and stores that the compiler's instrumentation reports.
#pragma once

#include <cstdint>

#include "sim/device/machine/core.h"

namespace tilecast_sim {

/// Whether the address is in GM, or in the UB of this thread's core.
inline bool is_device_address(const void* pointer) {
  const auto address = reinterpret_cast<std::uint64_t>(pointer);
  const Core* core = Core::current();
  return Memory::owns(address) || (core != nullptr && core->ub().surrounds(address));
}

/// A pointer has no bounds of its own, so it gets those of the buffer that it points into, or of
/// a tensor that was placed there by hand.
Local tensor_around(const Core& core, std::uint64_t address);

/// Call just before the kernel on this thread makes the access, at a device address. If that would
/// fault or corrupt something, this does not return.
void check_pointer_access(const void* pointer, std::uint64_t bytes, Mode mode, Site site);

}  // namespace tilecast_sim
