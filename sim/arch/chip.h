// The chips that can be simulated, and what they have in common.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace tilecast_sim {

inline constexpr std::uint32_t kBlockBytes = 32;
inline constexpr std::uint32_t kRepeatBytes = 256;
inline constexpr std::uint32_t kUbBytes = 192 << 10;
/// From here to the end of UB, `Select` keeps its temporaries.
inline constexpr std::uint32_t kUbScratchBegin = 184 << 10;
inline constexpr std::uint32_t kCacheLineBytes = 64;
inline constexpr int kEventIds = 8;
inline constexpr int kPipes = 4;
inline constexpr std::int64_t kMostBlocks = 65535;

struct Chip {
  std::string_view name;  ///< As `aclrtGetSocName` gives it.
  int vector_cores;
  int megahertz;
  int l2_mib;
  int hbm_gib;
};

/// The first is the default.
std::span<const Chip> chips();

/// Takes "Ascend910B1" or "910B1", in any case. Null if there is none.
const Chip* find_chip(std::string_view name);

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

}  // namespace tilecast_sim
