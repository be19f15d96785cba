#include "sim/device/machine/mapping.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <array>
#include <cstring>
#include <mutex>

#include "sim/arch/chip.h"

namespace tilecast_sim {
namespace {

constexpr int kUnbacked = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

bool is_address_space_limited() {
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

/// Linux puts programs, heaps and mappings near the two ends of the address space, or in its upper
/// half. So these are dealt out downwards from the middle.
Range remote_addresses(std::uint64_t bytes, std::uint64_t alignment) {
  static std::mutex mutex;
  static std::uint64_t lowest = [] {
    // Each arena of malloc reserves 64 MiB, and a launch may have a thread for each core.
    mallopt(M_ARENA_MAX, 8);
    return reinterpret_cast<std::uint64_t>(__builtin_frame_address(0)) / 2;
  }();
  const std::lock_guard lock(mutex);
  if (bytes + alignment > lowest / 2) return {};
  lowest = (lowest - bytes) / alignment * alignment;
  return {lowest, lowest + bytes};
}

bool map_exactly(Range part) {
  void* start = mmap(pointer_to(part.begin), part.size(), PROT_READ | PROT_WRITE, kUnbacked, -1, 0);
  if (start == pointer_to(part.begin)) return true;
  if (start != MAP_FAILED) munmap(start, part.size());
  return false;
}

}  // namespace

Mapping::Mapping(std::uint64_t bytes, std::uint64_t alignment, Use use)
    : is_reserved_(use == Use::whole || !is_address_space_limited()) {
  bytes = round_up(bytes, alignment);
  if (!is_reserved_) {
    range_ = remote_addresses(bytes, alignment);
    return;
  }
  void* start = mmap(nullptr, bytes + alignment, PROT_NONE, kUnbacked, -1, 0);
  if (start == MAP_FAILED) return;
  const auto first = reinterpret_cast<std::uint64_t>(start);
  range_ = {round_up(first, alignment), round_up(first, alignment) + bytes};
  if (range_.begin != first) munmap(start, range_.begin - first);
  munmap(pointer_to(range_.end), first + bytes + alignment - range_.end);
}

Mapping::~Mapping() {
  if (!range_.empty()) munmap(pointer_to(range_.begin), range_.size());
}

bool Mapping::open(Range part) {
  constexpr std::uint64_t kHugePageBytes = 2 << 20;
  if (range_.empty()) return false;
  const bool is_open =
      is_reserved_ ? mprotect(pointer_to(part.begin), part.size(), PROT_READ | PROT_WRITE) == 0
                   : part.empty() || map_exactly(part);
  if (!is_open) return false;
  if (part.size() >= kHugePageBytes) madvise(pointer_to(part.begin), part.size(), MADV_HUGEPAGE);
  return true;
}

void Mapping::close(Range part) {
  if (!is_reserved_) {
    munmap(pointer_to(part.begin), part.size());
    return;
  }
  static_cast<void>(
      mmap(pointer_to(part.begin), part.size(), PROT_NONE, kUnbacked | MAP_FIXED, -1, 0));
}

void fill_with_garbage(Range bytes) {
  constexpr std::uint64_t kPieceBytes = 4096;
  static constexpr auto kGarbage = [] {
    std::array<std::uint8_t, kPieceBytes + 1> garbage{};
    for (std::size_t i = 0; i < garbage.size(); ++i) garbage[i] = i % 2 == 0 ? 0xF5 : 0xFF;
    return garbage;
  }();
  for (std::uint64_t at = bytes.begin; at < bytes.end; at += kPieceBytes) {
    std::memcpy(pointer_to(at), &kGarbage[at % 2], std::min(kPieceBytes, bytes.end - at));
  }
}

}  // namespace tilecast_sim
