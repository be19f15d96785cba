#include "sim/device/machine/mapping.h"

#include <sys/mman.h>

#include <array>
#include <cstring>

#include "sim/arch/chip.h"

namespace tilecast_sim {
namespace {

constexpr int kUnbacked = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

}  // namespace

Mapping::Mapping(std::uint64_t bytes, std::uint64_t alignment) {
  bytes = round_up(bytes, alignment);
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
  if (range_.empty() || mprotect(pointer_to(part.begin), part.size(), PROT_READ | PROT_WRITE) != 0)
    return false;
  if (part.size() >= kHugePageBytes) madvise(pointer_to(part.begin), part.size(), MADV_HUGEPAGE);
  return true;
}

void Mapping::close(Range part) {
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
