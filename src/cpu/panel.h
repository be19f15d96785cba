#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cpu/moves.h"
#include "cpu/scratch.h"
#include "cpu/tiling.h"

namespace tilecast::cpu {

/// A tile's extent along each axis of the plan.
using Extents = std::array<std::int64_t, kMaxAxes>;

/// One tile of a transposed operand, copied into the output's order so that every run is dense.
class Panel {
 public:
  Panel(const Call& call, const Tiling& tiling, int operand, Scratch& scratch);

  /// Loads the tile that starts at `from`.
  void fill(const std::byte* from, const Extents& extents) {
    fill_axis(plan_.rank - 1, from, extents, data_);
  }

  const std::byte* data() const { return data_; }

  /// In bytes.
  std::int64_t stride(int axis) const { return strides_[axis]; }

 private:
  void list_columns(const Tiling& tiling, Scratch& scratch);
  void fill_axis(int axis, const std::byte* from, const Extents& extents, std::byte* to) const;

  const Plan& plan_;
  int operand_;
  int element_;
  int row_axis_;     ///< The operand is dense along this axis.
  int column_axes_;  ///< The innermost axes, which together number the columns.
  Transpose transpose_;
  Extent readable_;
  std::int64_t* column_offsets_ = nullptr;
  std::byte* data_;
  Extents strides_;
};

}  // namespace tilecast::cpu
