#include "cpu/machine.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <optional>

namespace tilecast::cpu {
namespace {

constexpr std::int64_t kMiB = 1 << 20;

/// From sysfs, because `sysconf` adds up all the dies of an AMD socket and knows nothing on Arm.
std::optional<std::int64_t> read_cache_bytes(int index) {
  std::ifstream file(fmt::format("/sys/devices/system/cpu/cpu0/cache/index{}/size", index));
  std::int64_t kib = 0;
  return file >> kib ? std::optional(kib * 1024) : std::nullopt;
}

/// The largest caches are shared with dozens of other cores, often other people's.
std::int64_t read_last_level() {
  const std::int64_t bytes = read_cache_bytes(3).value_or(read_cache_bytes(2).value_or(8 * kMiB));
  return std::clamp(bytes, 2 * kMiB, 32 * kMiB);
}

// Read while the library loads: a lock taken on first use could be held across a fork.
std::atomic<std::int64_t> known_cache_bytes = read_last_level();
const std::int64_t kSecondLevelBytes = read_cache_bytes(2).value_or(kMiB / 2);

}  // namespace

std::int64_t cache_bytes() { return known_cache_bytes.load(std::memory_order_relaxed); }

std::int64_t second_level_bytes() { return std::clamp(kSecondLevelBytes, kMiB / 4, kMiB); }

void set_cache_bytes(std::int64_t bytes) { known_cache_bytes = bytes; }

}  // namespace tilecast::cpu
