// Where the hooks in an instrumented program call the simulator.
#pragma once

#include <cstdint>

#include "sim/arch/chip.h"
#include "sim/device/machine/memory.h"

namespace tilecast_sim {

/// A quick test that few other addresses pass. Every core's UB starts at a multiple of 4 GiB, and
/// an access further into those than this looks for will fault.
inline bool may_be_simulated(const volatile void* pointer) {
  const auto address = reinterpret_cast<std::uint64_t>(pointer);
  return Memory::owns(address) || static_cast<std::uint32_t>(address) < kMostUbBytes;
}

/// Call just before the access, from a kernel or the host. `code` is the hook's return address.
void check_access(const volatile void* pointer, std::uint64_t bytes, bool writes, const void* code);

}  // namespace tilecast_sim
