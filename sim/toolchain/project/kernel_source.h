// The code that surrounds a project's kernel in its build for one dtype column and tiling key.
#pragma once

#include "sim/host/opdef/operator.h"

namespace tilecast_sim::project {

// What the library then exports.
using KernelEntry = void (*)(std::uint8_t* const* arguments);
using KernelQuestion = bool (*)();
inline constexpr const char* kKernelEntry = "tilecast_kernel";
inline constexpr const char* kKernelHasKey = "tilecast_kernel_has_key";
inline constexpr const char* kKernelHasAutoSync = "tilecast_kernel_has_auto_sync";
inline constexpr const char* kKernelReleasedUb = "tilecast_kernel_released_ub";  ///< A uint32_t.

struct KernelSource {
  std::string before;
  std::string after;
};

/// `text` is that of the kernel's main file, preprocessed or not. Throws opdef::Error.
KernelSource kernel_source(const opdef::Operator& op, std::size_t column, std::uint64_t key,
                           const std::string& text);

/// What to add to `before` if the optional `input` is absent. The vendor's build then lacks its
/// dtype macros, if it was made for that case. `sources` are taken to be, if they test the macros.
std::string without_dtype_of(const std::string& input, const std::string& sources);

}  // namespace tilecast_sim::project
