// Finds accesses to UB, inside one vector function, that lack a LocalMemBar between them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/device/instructions/registers/bits.h"
#include "sim/device/machine/range_map.h"

namespace tilecast_sim::reg {

class Ordering {
 public:
  /// In the order of MemType.
  enum Kind : std::uint8_t { kVectorStore, kVectorLoad, kScalarStore, kScalarLoad, kKinds };

  /// Who made an access.
  struct Actor {
    Kind kind;
    std::uint8_t load;     ///< For a load, its number modulo 64.
    std::uint16_t stream;  ///< For the caller to find its line.
    std::uint32_t owner;   ///< Tells one register from another.
  };

  /// The bytes of an access that an earlier one is not ordered before.
  struct Conflict {
    Bits bytes = {};
    Actor earlier = {};
    /// A load follows a store, with a barrier from loads to stores between them.
    bool has_reversed_barrier = false;
  };

  /// Forgets all earlier accesses.
  void begin(std::uint32_t ub_bytes);
  /// Both are sets of `1 << Kind`. `loads` is the number of loads so far.
  void barrier(unsigned from, unsigned to, std::uint64_t loads);

  bool may_be_stored(Range bytes) const { return stored_.meets(bytes); }
  bool may_be_touched(Range bytes) const { return stored_.meets(bytes) || loaded_.meets(bytes); }

  /// `bytes` count from `address`, here and below.
  Conflict before_load(std::uint32_t address, const Bits& bytes, Kind kind) const;
  /// `needs` are the loads that the stored value depends on, as in a Trail.
  Conflict before_store(std::uint32_t address, const Bits& bytes, const Actor& actor,
                        std::uint64_t needs, std::uint64_t loads) const;

  /// A load has no mask, so only its first byte is surely meant.
  void note_load(std::uint32_t address, const Actor& actor);
  void note_store(std::uint32_t address, const Bits& bytes, Range hull, const Actor& actor);

 private:
  /// The latest loads or stores in one block.
  struct Mark {
    std::uint32_t time = 0;
    std::uint32_t bytes = 0;
    Actor actor = {};
  };

  bool is_pending(const Mark& mark, Kind later) const {
    return mark.time >= ordered_[mark.actor.kind][later];
  }

  std::vector<Mark> stores_;
  std::vector<Mark> loads_;
  Range stored_;
  Range loaded_;
  std::uint32_t now_ = 0;  ///< Goes up at each barrier.
  /// For two kinds: accesses of the first from before this time are over before any of the second.
  std::array<std::array<std::uint32_t, kKinds>, kKinds> ordered_{};
  /// The last barrier that vector loads wait for, and the number of loads before it.
  std::uint32_t load_barrier_ = 0;
  std::uint64_t loads_before_barrier_ = 0;
};

}  // namespace tilecast_sim::reg
