#include "tools/judge/host_pointers.h"

#include <sys/uio.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <memory>
#include <utility>

#include "base/posix.h"
#include "sim/device/machine/memory.h"
#include "tilecast_sim/launch.h"

namespace tilecast::judge {
namespace {

namespace sim = tilecast_sim;

constexpr std::uint64_t kTrapBytes = 16 << 20;

std::optional<sim::Site> last_launch;

/// Far below the program, its libraries and its heap. What is readable there is a sanitizer's.
std::uint64_t lowest_host_address() {
  const auto on_heap = std::make_unique<char>();
  const auto address = [](const void* it) { return reinterpret_cast<std::uint64_t>(it); };
  const std::uint64_t lowest =
      std::min({address(&last_launch), address(stderr), address(on_heap.get())});
  return std::max<std::uint64_t>(lowest / 2, 1ULL << 32);
}

/// A struct does not say which of its members are pointers. Counts and strides lie far below the
/// addresses of a position-independent program, and other bits almost never name a readable byte.
bool is_host_address(std::uint64_t word) {
  static const std::uint64_t lowest = lowest_host_address();
  if (word < lowest || sim::may_be_simulated(sim::pointer_to(word))) return false;
  char byte = 0;
  const iovec to = {&byte, 1};
  const iovec from = {sim::pointer_to(word), 1};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1;
}

void hide_host_addresses(void* argument, std::size_t bytes, sim::Site site) {
  static const Mapping trap = map_memory(kTrapBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  const char* const faulting = trap.get() + kTrapBytes / 2;
  for (std::size_t at = 0; at + sizeof faulting <= bytes; at += sizeof faulting) {
    char* const place = static_cast<char*>(argument) + at;
    std::uint64_t word = 0;
    std::memcpy(&word, place, sizeof word);
    if (!is_host_address(word)) continue;
    std::memcpy(place, &faulting, sizeof faulting);
    last_launch = site;
  }
}

}  // namespace

void hide_host_memory_from_kernels() { sim::argument_filter() = hide_host_addresses; }

std::optional<sim::Site> take_launch_with_host_pointer() { return std::exchange(last_launch, {}); }

}  // namespace tilecast::judge
