#include "sim/device/instructions/lattice.h"

namespace tilecast_sim {

void Lattice::repeat(std::uint64_t count, std::uint64_t stride) {
  if (count == 1) return;
  std::size_t at = rank_++;
  for (; at > 0 && loops_[at - 1].stride > stride; --at) loops_[at] = loops_[at - 1];
  loops_[at] = {count, stride};
}

Range Lattice::hull() const {
  constexpr std::uint64_t kBeyondMemory = std::uint64_t{1} << 56;
  std::uint64_t size = length_;
  for (const auto [count, stride] : loops())
    size += stride > kBeyondMemory / count ? kBeyondMemory : (count - 1) * stride;
  return {begin_, begin_ + size};
}

bool Lattice::overlaps_itself() const {
  bool is_nested = true;
  std::uint64_t extent = length_;
  std::uint64_t touched = length_;
  const std::uint64_t room = hull().size();
  for (const auto [count, stride] : loops()) {
    if (stride < length_ || touched > room / count) return true;
    is_nested = is_nested && stride >= extent;
    extent += (count - 1) * stride;
    touched *= count;
  }
  if (is_nested) return false;
  RangeMap<bool> covered;
  for (const Bursts& some : bursts())
    some.for_each(hull(), [&](Range range) { covered.assign(range, true); });
  covered.for_each([&](Range range, bool /*value*/) { touched -= range.size(); });
  return touched != 0;
}

std::vector<Bursts> Lattice::bursts() const {
  std::vector<Bursts> all = {{begin_, length_}};
  for (const auto [count, stride] : loops()) {
    Bursts& first = all.front();
    if (first.count == 1 && stride <= first.length) {
      first.length += (count - 1) * stride;
    } else if (first.count == 1) {
      first.count = count;
      first.stride = stride;
    } else if (all.size() == 1 && stride == first.count * first.stride) {
      first.count *= count;
    } else {
      const std::size_t inner = all.size();
      all.reserve(inner * count);
      for (std::size_t i = inner; i < inner * count; ++i) {
        all.push_back(all[i - inner]);
        all.back().begin += stride;
      }
    }
  }
  return all;
}

}  // namespace tilecast_sim
