#include "cpu/machine.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>

namespace tilecast::cpu {
namespace {

constexpr std::int64_t kMiB = 1 << 20;

/// From sysfs, because `sysconf` adds up all the dies of an AMD socket and knows nothing on Arm.
std::int64_t read_cache_bytes() {
  constexpr std::array kLevels = {"/sys/devices/system/cpu/cpu0/cache/index3/size",
                                  "/sys/devices/system/cpu/cpu0/cache/index2/size"};
  for (const char* path : kLevels) {
    std::FILE* file = std::fopen(path, "re");
    if (file == nullptr) continue;
    long long kib = 0;
    const bool found = std::fscanf(file, "%lldK", &kib) == 1;
    std::fclose(file);
    // The largest caches are shared with dozens of other cores, often other people's.
    if (found) return std::clamp<std::int64_t>(kib * 1024, 2 * kMiB, 32 * kMiB);
  }
  return 8 * kMiB;
}

// Read while the library loads: a lock taken on first use could be held across a fork.
std::atomic<std::int64_t> known_cache_bytes = read_cache_bytes();

}  // namespace

std::int64_t cache_bytes() { return known_cache_bytes.load(std::memory_order_relaxed); }

void set_cache_bytes(std::int64_t bytes) { known_cache_bytes = bytes; }

}  // namespace tilecast::cpu
