#include "sim/device/machine/memory.h"

#include <fmt/core.h>

#include "sim/arch/chip.h"

namespace tilecast_sim {
namespace {

constexpr std::uint64_t kGapBytes = 2 << 20;

/// A wrong offset is seldom more than a few times the tensor's size.
Range surroundings(Range padded) {
  return {padded.begin - kGapBytes,
          padded.begin + round_up(4 * padded.size(), kGapBytes) + kGapBytes};
}

}  // namespace

std::atomic<std::uint64_t> Memory::begin_;
std::atomic<std::uint64_t> Memory::size_;

std::string describe(Range range, const Allocation& allocation) {
  const auto first = static_cast<std::int64_t>(range.begin - allocation.bytes.begin);
  return fmt::format("bytes {} to {} of a {}-byte allocation", first,
                     first + static_cast<std::int64_t>(range.size()) - 1, allocation.bytes.size());
}

void Memory::reserve() {
  // Emulators and small address spaces may allow far less than the most.
  for (std::uint64_t bytes = std::uint64_t{1} << 39; bytes >= 16 * kGapBytes; bytes /= 2) {
    space_ = std::make_unique<Mapping>(bytes, kGapBytes, Mapping::Use::sparse);
    if (!space_->range().empty()) break;
  }
  cursor_ = begin_ = space_->range().begin;
  size_ = space_->range().size();
}

/// The first start of an allocation that has all its surroundings after `from`, or 0.
std::uint64_t Memory::find_room(std::uint64_t from, std::uint64_t bytes) const {
  for (auto next = allocations_.upper_bound(from);; from = (next++)->first) {
    const std::uint64_t limit =
        next == allocations_.end() ? space_->range().end : surroundings(next->second.padded).begin;
    if (surroundings({from + kGapBytes, from + kGapBytes + bytes}).end <= limit)
      return from + kGapBytes;
    if (next == allocations_.end()) return 0;
  }
}

const Allocation* Memory::allocate(std::uint64_t bytes, std::uint64_t padded_bytes,
                                   Allocation::Kind kind, Site site) {
  if (!space_) reserve();
  if (bytes > space_->range().size() || padded_bytes > space_->range().size()) return nullptr;
  // Addresses are used again as late as possible, so that a dangling pointer finds nothing.
  std::uint64_t begin = find_room(cursor_, padded_bytes);
  if (begin == 0) begin = find_room(space_->range().begin, padded_bytes);
  const Range padded = {begin, begin + padded_bytes};
  if (begin == 0 || !space_->open(padded)) return nullptr;
  fill_with_garbage(padded);
  cursor_ = surroundings(padded).end;
  if (kind != Allocation::Kind::host) in_use_ += padded_bytes;
  Allocation& made = allocations_[cursor_];
  made.bytes = {begin, begin + bytes};
  made.padded = padded;
  made.kind = kind;
  made.site = site;
  made.number = ++made_;
  return &made;
}

void Memory::free(const Allocation& allocation) {
  if (allocation.kind != Allocation::Kind::host) in_use_ -= allocation.padded.size();
  space_->close(allocation.padded);
  allocations_.erase(surroundings(allocation.padded).end);
}

const Allocation* Memory::near(std::uint64_t address) const {
  const auto found = allocations_.upper_bound(address);
  if (found == allocations_.end() || address < surroundings(found->second.padded).begin)
    return nullptr;
  return &found->second;
}

}  // namespace tilecast_sim
