#include "tools/judge/host_pointers.h"

#include <sys/uio.h>

#include <cstring>
#include <utility>

#include "base/posix.h"
#include "sim/device/machine/memory.h"
#include "tilecast_sim/launch.h"

namespace tilecast::judge {
namespace {

namespace sim = tilecast_sim;

constexpr std::uint64_t kTrapBytes = 16 << 20;

std::optional<sim::Site> last_launch;

/// A struct does not say which of its members are pointers. Counts and strides lie far below the
/// addresses of a position-independent program, and other bits almost never name a readable byte.
bool is_host_address(std::uint64_t word) {
  if (word >> 32 == 0 || sim::may_be_simulated(sim::pointer_to(word))) return false;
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
