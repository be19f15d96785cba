#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cpu/moves.h"
#include "cpu/scratch.h"
#include "cpu/tiling.h"

namespace tilecast::cpu {

/// Whether a tile of the input holds matrices to transpose, which shuffles could not do as well.
bool is_worth_a_panel(const Pass& pass, const Tiling& tiling, int input);

/// The distinct elements in one tile of a permuted input, copied into the output's order.
class Panel {
 public:
  /// An axis of the tile, or several that follow each other both in the input and in the panel.
  struct Span {
    int axis;            ///< The outermost of them.
    std::int64_t inner;  ///< The product of the others' sizes.
    std::int64_t size;   ///< In a whole tile.
    bool is_whole;       ///< Whether every tile has that size.
    std::int64_t from;   ///< The step in the input, in bytes.
    std::int64_t to;     ///< The step in the panel.
  };

  Panel(const Pass& pass, const Tiling& tiling, int input, Scratch& scratch);

  /// Loads the tile that starts at `from`. False if it held that one already.
  bool fill(const std::byte* from, const Extents& extents);

  Extent memory() const { return {data_, data_ + bytes_}; }

  /// In bytes. They are 0 where the input is broadcast.
  const Extents& steps() const { return steps_; }

 private:
  /// Spans that are counted through as one. Only the last may be cut short at an edge.
  struct Side {
    std::int64_t count(const Extents& extents) const { return inner * extents[axis]; }

    int axis;
    std::int64_t inner;
  };

  void fill_span(int span, const std::byte* from, const Extents& extents, std::byte* to);

  Transpose transpose_;
  Matrices matrices_;
  Side columns_;
  Side rows_;
  std::span<Span> others_;  ///< The spans that number the matrices.
  std::byte* data_;
  std::int64_t bytes_;
  Extents steps_;
  const std::byte* held_ = nullptr;
  Extents held_extents_;
  int rank_;
};

}  // namespace tilecast::cpu
