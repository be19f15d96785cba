// Chooses a tiling: tries the shapes of tile that could suit the plan, each as large as UB allows,
// and keeps the one with the best estimate. Host code. C++14, like tiling.h.
#pragma once

#include <algorithm>

#include "ascend/shipped/draft.h"
#include "ascend/shipped/estimate.h"

namespace tilecast {
namespace ascend {

class Tiler {
 public:
  Tiler(const Plan& plan, const Recipe& recipe, const Platform& platform)
      : plan_(plan), recipe_(recipe), ub_bytes_(platform.ub_bytes - kReservedBytes) {
    // Starting a core costs about as much as it takes to move this much.
    constexpr std::int64_t kLeastShareBytes = 4 << 10;
    cores_ = std::max<std::int64_t>(
        std::min(platform.cores, plan.count * recipe.stored_bytes / kLeastShareBytes), 1);
  }

  /// The plan must not be empty. False if UB is too small, or the output far too large.
  bool tile(Tiling& tiling) {
    std::int64_t row = 1;
    int cut = 0;
    for (; cut < std::min(plan_.rank, +kMostLineAxes) && row <= kMostElements &&
           plan_.axes[cut].stride[0] == row;
         ++cut) {
      try_lines_of(cut, row);
      row *= plan_.axes[cut].size;
    }
    if (cut == 0) try_across({-1, 1, 1, -1, 1, 0});
    if (best_cycles_ == 0) return false;
    draft(best_, best_kept_, tiling);
    return true;
  }

 private:
  /// In a tile, which keeps sizes in 16 bits and tables exact.
  enum : std::int64_t { kMostElements = 1 << 15 };

  void try_lines_of(int cut, std::int64_t row) {
    const std::int64_t size = plan_.axes[cut].size;
    try_box({cut, row, size, -1, 1, 0}, &Box::piece);
    std::int64_t tried = 0;
    for (std::int64_t length = kBlockBytes; length <= kMostElements / 2; length *= 2) {
      const std::int64_t piece = even_step(size, length / row, row);
      if (piece == tried || (piece == 1 && size > 1)) continue;
      tried = piece;
      try_across({cut, row, piece, -1, 1, 0});
    }
  }

  /// Lines are worth taking along the next axis, the longest, or one where an input stays the same
  /// or is densest.
  void try_across(Box box) {
    const int next = box.cut + 1;
    if (next == plan_.rank) return;
    std::uint64_t axes =
        1ULL << next | 1ULL << least(next, [](const Axis& axis) { return -axis.size; });
    for (int operand = 1; operand < kMaxOperands; ++operand) {
      if (!has(recipe_.reads, operand - 1)) continue;
      axes |= 1ULL << least(next,
                            [operand](const Axis& axis) { return std::abs(axis.stride[operand]); });
      axes |= 1ULL << least(next, [operand](const Axis& axis) {
                return axis.stride[operand] == 0 ? INT64_MAX : std::abs(axis.stride[operand]);
              });
    }
    for (box.across = next; box.across < plan_.rank; ++box.across) {
      box.lines = plan_.axes[box.across].size;
      if (((axes >> box.across) & 1) != 0) try_box(box, &Box::lines);
    }
  }

  template <class Key>
  int least(int first, const Key& key) const {
    const auto is_less = [&key](const Axis& a, const Axis& b) { return key(a) < key(b); };
    return static_cast<int>(std::min_element(plan_.axes + first, plan_.axes + plan_.rank, is_less) -
                            plan_.axes);
  }

  /// `side` has the size of its whole axis, and is cut down here.
  void try_box(Box box, std::int64_t Box::*side) {
    for (int kept = 0; kept < kMaxOperands; ++kept) {
      const auto stays = [kept](const Axis& axis) { return axis.stride[kept] == 0; };
      const bool can_stay =
          kept > 0 && has(recipe_.reads, kept - 1) &&
          std::any_of(plan_.axes + std::max(box.cut, 0), plan_.axes + plan_.rank, stays);
      if (kept == 0 || can_stay) try_sizes(box, side, kept);
    }
  }

  void try_sizes(Box box, std::int64_t Box::*side, int kept) {
    const std::int64_t size = box.*side;
    const std::int64_t stride = plan_.axes[side == &Box::piece ? box.cut : box.across].stride[0];
    box.*side = 1;
    const std::int64_t step_elements = side == &Box::piece ? box.row : pitch_for(box.length());
    std::int64_t most = std::min(size, kMostElements / step_elements);
    std::int64_t tiles = 0;
    while (most > 0) {
      box.*side = even_step(size, most, stride);
      const Draft fitted = draft(box, kept, scratch_);
      tiles = fitted.tiles();
      if (fitted.ub_bytes() <= ub_bytes_) break;
      most = box.*side * ub_bytes_ / fitted.ub_bytes();
    }
    if (most == 0) return;
    consider(box, kept);
    if (side == &Box::lines) consider(with_round_lines(box), kept);
    // Smaller tiles can give every core the same number, and start the pipes sooner.
    const std::int64_t rounds = divide_up(tiles, cores_);
    const std::int64_t others = tiles / divide_up(size, box.*side);
    for (const std::int64_t more_rounds : {rounds, rounds + 1, 2 * rounds + 1}) {
      const std::int64_t unit = unit_for(stride, box.*side);
      const std::int64_t step =
          round_up(divide_up(size, std::max<std::int64_t>(more_rounds * cores_ / others, 1)), unit);
      if (step >= box.*side) continue;
      box.*side = step;
      consider(box, kept);
    }
  }

  /// An input that is dense across the lines has bursts of that many elements, best a round number.
  Box with_round_lines(Box box) const {
    const std::int64_t unit = unit_for(1, box.lines);
    box.lines = box.lines / unit * unit;
    return box;
  }

  /// The steps of `stride` that make a multiple of the boundary, or of as much of it as `most`
  /// allows.
  std::int64_t unit_for(std::int64_t stride, std::int64_t most) const {
    std::int64_t unit = 1;
    while (stride * unit * recipe_.stored_bytes % kBoundaryBytes != 0 && 2 * unit <= most)
      unit *= 2;
    return unit;
  }

  /// Cuts `size` into nearly equal steps of at most `most`.
  std::int64_t even_step(std::int64_t size, std::int64_t most, std::int64_t stride) const {
    if (size <= most) return size;
    if (most <= 1) return 1;
    const std::int64_t unit = unit_for(stride, most);
    return round_up(divide_up(size, divide_up(size, most / unit * unit)), unit);
  }

  /// Long lines are padded so that a condition's start a block as well.
  std::int64_t pitch_for(std::int64_t length) const {
    const bool pads_for_bytes = recipe_.conditions != 0 && length >= 4 * kBlockBytes;
    return round_up(length, pads_for_bytes ? kBlockBytes : kBlockBytes / recipe_.stored_bytes);
  }

  Draft draft(Box& box, int kept, Tiling& tiling) const {
    box.pitch = pitch_for(box.length());
    const Draft made(plan_, recipe_, box, kept, tiling);
    tiling.cores = static_cast<std::uint32_t>(std::min(cores_, made.tiles()));
    return made;
  }

  void consider(Box box, int kept) {
    const Draft made = draft(box, kept, scratch_);
    if (made.ub_bytes() > ub_bytes_ || made.tiles() > UINT32_MAX) return;
    const double cycles = Estimate(scratch_, recipe_).cycles();
    if (best_cycles_ != 0 && cycles >= best_cycles_) return;
    best_ = box;
    best_kept_ = kept;
    best_cycles_ = cycles;
  }

  const Plan& plan_;
  const Recipe& recipe_;
  std::int64_t ub_bytes_;
  std::int64_t cores_;
  Tiling scratch_{};
  Box best_{};
  int best_kept_ = 0;
  double best_cycles_ = 0;
};

}  // namespace ascend
}  // namespace tilecast
