// Works out the DMA calls between an operand's layouts in global memory and in UB.
#pragma once

#include "ascend/shipped/box.h"

namespace tilecast {
namespace ascend {

class TransferFitter {
 public:
  TransferFitter(const Problem& problem, const Box& box, int operand, const Strides& in_ub)
      : problem_(problem),
        box_(box),
        grid_(problem, box),
        bytes_(problem.bytes[operand]),
        in_gm_(grid_.strides(operand)),
        in_ub_(in_ub) {
    Count length = 1;
    for (const int axis : grid_.order(in_ub)) {
      const Count reach =
          operand < problem.recipe.outputs ? length : round_up(length, kBlockBytes / bytes_);
      const bool is_aligned = in_ub[axis] * bytes_ % kBlockBytes == 0;
      if (levels_ == 0 && in_ub[axis] == in_gm_[axis] && (in_gm_[axis] <= reach || !is_aligned)) {
        length += in_gm_[axis] * (grid_.size(axis) - 1);
      } else {
        add_to_level(axis);
      }
    }
    // Bursts follow the lines or the longer loop, if their gap is one that DMA can have.
    if (levels_ == 2 && (level_of_[box.cut + 1] == 2 || count(2, full()) > count(1, full())) &&
        level_of_[box.cut + 1] != 1)
      swap_levels();
    const Count gap = (in_gm_[first_axis_[1]] - length) * bytes_;
    if (levels_ > 0 && (gap < 0 || gap > INT32_MAX)) {
      levels_ += 1;
      swap_levels();
    }
  }

  /// False if it would take more than one loop of calls.
  bool fit(Transfer& transfer) const {
    for (int level = 1; level <= 2; ++level) {
      transfer.gm_strides[level - 1] = in_gm_[first_axis_[level]] * bytes_;
      transfer.ub_strides[level - 1] =
          static_cast<std::uint32_t>(in_ub_[first_axis_[level]] * bytes_);
    }
    for (int kind = 0; kind < 4; ++kind) {
      if (levels_ > 2 || !fit_extent(kind, transfer.extents[kind])) return false;
    }
    return true;
  }

 private:
  Strides full() const {
    Strides sizes = {};
    for (int axis = 0; axis < grid_.rank(); ++axis) sizes[axis] = grid_.size(axis);
    return sizes;
  }

  void add_to_level(int axis) {
    const Count span = levels_ == 0 ? 0 : count(levels_, full());
    const int first = first_axis_[levels_];
    const bool is_whole = level_of_[box_.cut] != levels_ && level_of_[box_.cut + 1] != levels_;
    if (levels_ == 0 || !is_whole || in_gm_[axis] != in_gm_[first] * span ||
        in_ub_[axis] != in_ub_[first] * span)
      first_axis_[++levels_] = axis;
    level_of_[axis] = levels_;
  }

  void swap_levels() {
    std::swap(first_axis_[1], first_axis_[2]);
    for (int& level : level_of_) level = level == 0 ? 0 : 3 - level;
  }

  Count count(int level, const Strides& sizes) const {
    Count product = 1;
    for (int axis = 0; axis < grid_.rank(); ++axis)
      product *= level_of_[axis] == level ? sizes[axis] : 1;
    return product;
  }

  std::uint32_t length(const Strides& sizes) const {
    Count last = 0;
    for (int axis = 0; axis < grid_.rank(); ++axis)
      last += level_of_[axis] == 0 ? in_gm_[axis] * (sizes[axis] - 1) : 0;
    return static_cast<std::uint32_t>((last + 1) * bytes_);
  }

  bool fit_extent(int kind, Transfer::Extent& extent) const {
    const auto last_step = [this](int axis, Count step) {
      return (problem_.axes[axis].size - 1) % step + 1;
    };
    const int cut = box_.cut;
    Strides sizes = full();
    Strides last = sizes;  // For the last burst.
    if (box_.across != cut) {
      if ((kind & 1) != 0) sizes[cut] = last_step(cut, box_.piece);
      if ((kind & 2) != 0 && box_.across > cut) sizes[cut + 1] = last_step(box_.across, box_.lines);
    } else if ((kind & 1) != 0) {
      const Count left = last_step(cut, box_.piece * box_.lines);
      sizes[cut + 1] = last[cut + 1] = divide_up(left, box_.piece);
      last[cut] = (left - 1) % box_.piece + 1;
    }
    const bool is_ragged = last[cut] != box_.piece && in_gm_[cut] != 0;
    const bool has_last = is_ragged && level_of_[cut + 1] != 0;
    const Count bursts = count(1, sizes) - (has_last ? 1 : 0);
    extent = {length(is_ragged && !has_last ? last : sizes), has_last ? length(last) : 0,
              static_cast<std::uint16_t>(bursts), static_cast<std::uint16_t>(count(2, sizes))};
    return bursts <= 4095 && (!is_ragged || can_be_ragged());
  }

  /// A short last line must be the end of a burst.
  bool can_be_ragged() const {
    const int lines = box_.cut + 1;
    for (int axis = 0; axis < lines; ++axis) {
      const bool ends_burst = level_of_[axis] == 0 && in_ub_[axis] > in_ub_[box_.cut];
      if (level_of_[axis] == 1 || (ends_burst && level_of_[lines] == 0)) return false;
    }
    return level_of_[box_.cut] == 0 && level_of_[lines] < 2;
  }

  const Problem& problem_;
  const Box& box_;
  Grid grid_;
  Count bytes_;
  Strides in_gm_;
  const Strides& in_ub_;
  /// An axis is within a burst (0), or counts bursts (1) or calls (2).
  std::array<int, kTileAxes> level_of_ = {};
  std::array<int, kTileAxes + 1> first_axis_ = {};
  int levels_ = 0;
};

}  // namespace ascend
}  // namespace tilecast
