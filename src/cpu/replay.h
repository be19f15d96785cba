#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "cpu/moves.h"
#include "cpu/offsets.h"
#include "cpu/scratch.h"

namespace tilecast::cpu {

/// Moves an operand's part of a run to or from a dense buffer, whatever its strides. Every run
/// needs the same moves, so they are worked out once, as one flat list.
class Replay {
 public:
  /// `levels` are the run's axes, innermost first. A replay that is given `readable`, the operand's
  /// memory, uses quicker moves that read and write too far, and cannot `spread`.
  Replay(std::span<const Level> levels, int element_bytes, const Extent* readable,
         Scratch& scratch);

  /// Packs the first `bytes` of a run, in whole steps of its outermost level. `to` has room for a
  /// whole run and kMoveBytes more.
  void pack(const std::byte* from, std::int64_t bytes, std::byte* to) const {
    if (from - readable_.begin >= -lowest_ && readable_.end - from >= highest_) {
      replay(moves_for(bytes), from, to);
    } else {
      pack_at_edge(moves_for(bytes), from, to);
    }
  }

  /// The reverse. It writes nothing between the elements.
  void spread(const std::byte* from, std::int64_t bytes, std::byte* to) const {
    table_.spread[size_class_](moves_for(bytes), from, to);
  }

 private:
  class Nest;

  std::span<const Move> moves_for(std::int64_t bytes) const {
    return bytes == bytes_ ? moves_ : first_moves(bytes);
  }

  void replay(std::span<const Move> moves, const std::byte* from, std::byte* to) const {
    if (picks_ != nullptr) {
      table_.shuffle(moves, picks_, from, to);
    } else {
      table_.pack[size_class_](moves, from, to);
    }
  }

  std::int64_t read_bytes() const { return picks_ != nullptr ? kWindowBytes : 1 << size_class_; }

  std::span<const Move> first_moves(std::int64_t bytes) const;
  void pack_at_edge(std::span<const Move> moves, const std::byte* from, std::byte* to) const;
  void plan_exact_copies(const Nest& nest, Scratch& scratch);
  void plan_loose_copies(const Nest& nest, Scratch& scratch);
  bool plan_shuffles(const Nest& nest, Scratch& scratch);

  const Moves& table_;
  std::int64_t bytes_ = 0;
  std::span<const Move> moves_;  ///< In rising order of `packed`.
  int size_class_ = 0;           ///< Of a copy.
  const Picks* picks_ = nullptr;
  Extent readable_ = {};
  std::int64_t lowest_ = 0;  ///< The bytes that moves read lie between these two.
  std::int64_t highest_ = 0;
};

}  // namespace tilecast::cpu
