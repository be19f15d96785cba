// Where the hooks in an instrumented program call the simulator.
#pragma once

#include <cstdint>

namespace tilecast_sim {

/// Call just before the access, from a kernel or the host. `code` is the hook's return address.
void check_access(const volatile void* pointer, std::uint64_t bytes, bool writes, const void* code);

}  // namespace tilecast_sim
