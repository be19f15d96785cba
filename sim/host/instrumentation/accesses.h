// Where the hooks in an instrumented program call the simulator.
#pragma once

#include <cstdint>

namespace tilecast_sim {

/// Call just before the access, from a kernel or the host. `code` is the hook's return address.
void check_access(const volatile void* pointer, std::uint64_t bytes, bool writes, const void* code);

/// For an index that is outside its array. `type` is the array's, as the compiler spells it.
void report_index(const char* type, std::int64_t index, const void* code);

}  // namespace tilecast_sim
