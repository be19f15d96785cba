// The architectures and chips that can be simulated, and what they have in common.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "sim/arch/architecture.h"

namespace tilecast_sim {

inline constexpr std::uint32_t kBlockBytes = 32;
inline constexpr std::uint32_t kRepeatBytes = 256;
/// No table has a larger UB.
inline constexpr std::uint32_t kMostUbBytes = 256 << 10;
inline constexpr std::uint32_t kCacheLineBytes = 64;
inline constexpr int kEventIds = 8;
inline constexpr int kMostMutexIds = 32;
inline constexpr int kPipes = 4;
inline constexpr std::int64_t kMostBlocks = 65535;

/// The first is the default.
std::span<const Architecture> architectures();

/// By the value of `__NPU_ARCH__`, or by a name such as "dav-2201" or "dav-c220-vec". Null if there
/// is none.
const Architecture* find_architecture(std::uint32_t number);
const Architecture* find_architecture(std::string_view name);

/// The one with a family, such as "ascend910b", that `soc` starts with in any case. Null if none.
const Architecture* architecture_for_soc(std::string_view soc);

/// The chip must be from a table.
const Architecture& architecture_of(const Chip& chip);

/// For messages, as in "Atlas A2/A3 (dav-2201)".
std::string describe_architectures();

/// Those of all architectures. The first is the default.
std::span<const Chip> chips();

/// Takes "Ascend910B1" or "910B1", in any case, or a family such as "310b" for its first chip. Null
/// if there is none.
const Chip* find_chip(std::string_view name);

/// For messages, with spaces between them.
std::string chip_names();

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

}  // namespace tilecast_sim
