#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "sim/device/machine/range_map.h"

namespace tilecast_sim::timing {

/// Counts distinct bytes. Unlike a RangeMap, it stays small and quick under fine strides.
class ByteSet {
 public:
  void add(Range bytes);
  void add(const ByteSet& other);
  std::uint64_t size() const;

 private:
  static constexpr std::uint64_t kPageBytes = 32 << 10;

  struct Page {
    std::uint64_t count = 0;
    std::vector<std::uint64_t> words;  ///< A bit for each byte. Empty if none or all are set.

    void fill();
    void set(std::size_t word, std::uint64_t bits);
  };

  std::unordered_map<std::uint64_t, Page> pages_;
};

}  // namespace tilecast_sim::timing
