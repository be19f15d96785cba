#pragma once

#include <cstddef>
#include <cstdint>

#include "cpu/moves.h"
#include "cpu/run_layout.h"

namespace tilecast::cpu {

/// Packs an operand's part of a run into a dense buffer, whatever its strides. It picks one vector
/// move for the innermost levels, and loops over the rest.
class Gather {
 public:
  Gather(const Call& call, const Tiling& tiling, int operand);

  /// `to` has kOverrunBytes to spare after the `bytes`.
  void pack(const std::byte* from, std::int64_t bytes, std::byte* to) {
    layout_.resize(bytes);
    pack_level(layout_.count - 1, from, to);
  }

 private:
  enum class Method { shuffle, repeat, collect };

  bool plan_shuffle();
  void write_pattern();
  void pack_level(int level, const std::byte* from, std::byte* to) const;
  void pack_innermost(const std::byte* from, std::byte* to) const;

  const Moves& moves_;
  RunLayout layout_;
  Extent readable_;
  Method method_ = Method::collect;
  int innermost_ = 1;       ///< The levels up to this one are done by a single move.
  std::int64_t group_ = 1;  ///< For a shuffle, the steps of level `innermost_` in one window.
  Pattern pattern_;
};

}  // namespace tilecast::cpu
