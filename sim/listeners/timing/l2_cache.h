// Which bytes of global memory are in L2.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "sim/listeners/timing/costs.h"

namespace tilecast_sim::timing {

/// Fully associative and write-back. A line is filled sector by sector, and one that has been hit
/// gets a second chance before it is evicted.
class L2Cache {
 public:
  struct Line {
    double free_at = 0;  ///< When the request of `core` lets go of it.
    std::uint16_t core = 0;
    std::uint8_t valid = 0;  ///< A bit for each sector, as in the next.
    std::uint8_t dirty = 0;
    bool resident = false;
    bool was_hit = false;
  };

  /// In sectors.
  struct Outcome {
    std::uint64_t hit = 0;
    std::uint64_t fetched = 0;
    std::uint64_t written_back = 0;
  };

  explicit L2Cache(std::uint64_t bytes) : capacity_(bytes / kL2LineBytes) {}
  L2Cache(const L2Cache& other);
  L2Cache& operator=(const L2Cache&) = delete;

  /// The state of an address's line, in the cache or not.
  Line& line_at(std::uint64_t address);

  void access(Line& line, std::uint8_t sectors, Mode mode, bool bypass, Outcome& outcome);
  void drop(Range bytes);

 private:
  static constexpr std::uint64_t kPageBytes = 1 << 20;
  using Page = std::array<Line, kPageBytes / kL2LineBytes>;

  void admit(Line& line, Outcome& outcome);

  std::size_t capacity_;
  std::map<std::uint64_t, Page> pages_;  ///< By their first address.
  Page* latest_ = nullptr;
  std::uint64_t latest_base_ = 0;
  std::vector<Line*> residents_;
  std::size_t hand_ = 0;
};

}  // namespace tilecast_sim::timing
