// Chooses how an input is expanded to a tile's shape.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "ascend/shipped/arch35/tiling.h"
#include "core/integers.h"

namespace tilecast {
namespace ascend {
namespace arch35 {

using Count = std::int64_t;

constexpr double kNever = 1e15;         ///< The cycles of what cannot be done.
constexpr double kFunctionCycles = 35;  ///< To start and drain a vector function.
constexpr double kInnerLoopCycles = 7;  ///< The least for one run of an inner loop.
constexpr double kNddmaCycles = 419;
constexpr double kNddmaRowCycles = 4;
constexpr double kNddmaBytes = 97;  ///< In a cycle.

/// An input's part of a tile, in units of 1, 2 or 4 bytes. The innermost axis comes first.
class Part {
 public:
  /// `last` is the axis's size in the last piece. Only the outermost may have another.
  void add_axis(Count size, Count last, bool is_broadcast) {
    if (axes_.empty() || (axes_.back().stride == 0) != is_broadcast)
      axes_.push_back({{1, 1}, is_broadcast ? 0 : distinct(0)});
    Axis& axis = axes_.back();
    axis = {{axis.sizes[0] * size, axis.sizes[0] * last}, axis.stride};
  }

  Count distinct(int size) const {
    Count count = 1;
    for (const Axis& axis : axes_) count *= axis.stride == 0 ? 1 : axis.sizes[size];
    return count;
  }

  bool is_dense() const { return axes_.empty() || (axes_.size() == 1 && axes_[0].stride != 0); }

  /// This and the next give the cycles for a full tile.
  double by_nddma(int unit, Nest& nest) const {
    if (axes_.size() > kNddmaAxes) return kNever;
    nest.unit = static_cast<std::uint8_t>(unit);
    double units = 1;
    for (std::size_t i = 0; i < kNddmaAxes; ++i) {
      const Axis axis = i < axes_.size() ? axes_[i] : Axis{{1, 1}, 0};
      nest.strides[i] = narrow(axis.stride);
      for (int size = 0; size < 2; ++size) nest.sizes[size][i] = narrow(axis.sizes[size]);
      units *= nest.sizes[0][i];
    }
    return kNddmaCycles +
           std::max(kNddmaRowCycles * units / nest.sizes[0][0], units * unit / kNddmaBytes);
  }

  double in_registers(int unit, Expansion& best) const {
    const double for_units = by_groups(unit, best);
    if (axes_[0].sizes[0] * unit % kBlockBytes != 0) return for_units;
    Expansion other = {};
    const double for_blocks =
        axes_[0].stride == 0 ? from_seeds(unit, other) : with_blocks_as(1, unit).by_blocks(other);
    if (for_blocks < for_units) best = other;
    return std::min(for_units, for_blocks);
  }

 private:
  struct Axis {
    Count sizes[2];
    Count stride;
  };

  static std::uint16_t narrow(Count count) { return static_cast<std::uint16_t>(count); }

  Count registers(int unit, int size) const {
    Count bytes = unit;
    for (const Axis& axis : axes_) bytes *= axis.sizes[size];
    return divide_up(bytes, kRegisterBytes);
  }

  /// The part that has only `units` in place of each block. Its innermost axis is whole blocks.
  Part with_blocks_as(Count units, int unit) const {
    Part part;
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      const Count divisor = i == 0 ? kBlockBytes / unit / units : 1;
      const Axis& axis = axes_[i];
      if (axis.sizes[0] > divisor)
        part.add_axis(axis.sizes[0] / divisor, axis.sizes[1] / divisor, axis.stride == 0);
    }
    return part;
  }

  double by_groups(int unit, Expansion& best) const {
    const Count lanes = kRegisterBytes / unit;
    std::size_t along = 0;
    for (Count inner = 1; along + 1 < axes_.size() && inner * axes_[along].sizes[0] <= lanes;)
      inner *= axes_[along++].sizes[0];
    Expansion gathered = {};
    const double by_rows = draw_up(unit, 0, false, best);
    const double by_gathers = draw_up(unit, along, true, gathered);
    if (by_gathers < by_rows) best = gathered;
    return std::min(by_rows, by_gathers) + kFunctionCycles;
  }

  /// One load fills each block of a register with a seed, but it takes no bytes.
  double from_seeds(int unit, Expansion& it) const {
    const double for_seeds = with_blocks_as(unit == 1 ? 2 : 1, unit).by_groups(unit, it);
    for (int size = 0; size < 2; ++size) it.sown[size] = narrow(registers(unit, size));
    return for_seeds + kFunctionCycles + it.sown[0];
  }

  /// The units are blocks, so every store is aligned, and the longest loop can be the innermost.
  double by_blocks(Expansion& it) const {
    if (draw_up(kBlockBytes, 0, false, it) >= kNever) return kNever;
    const std::uint16_t* counts = it.loops[0].counts;
    Count rows = 1;
    for (int i = 0; i < kOuterLoops; rows *= counts[i++])
      it.result_strides[i] = narrow(rows * axes_[0].sizes[0]);
    const auto longest = std::max_element(counts, counts + kOuterLoops) - counts;
    for (std::uint16_t* list :
         {it.strides, it.result_strides, it.loops[0].counts, it.loops[1].counts})
      std::swap(list[0], list[longest]);
    const auto stores = static_cast<double>(rows * (it.loops[0].groups + 1));
    return kFunctionCycles + stores * std::max(1.0, kInnerLoopCycles / counts[0]);
  }

  /// A row runs along one axis, and a group has all the axes inside that one.
  double draw_up(int unit, std::size_t along, bool gathers, Expansion& it) const {
    using Kind = Expansion::Kind;
    if (axes_.size() > along + 1 + kOuterLoops) return kNever;
    const bool repeats = axes_[along].stride == 0;
    it = {};
    it.kind = gathers   ? (repeats ? Kind::repeat : Kind::gather)
              : repeats ? Kind::spread
                        : Kind::copy;
    it.unit = static_cast<std::uint8_t>(unit);
    Count inner = 1;
    for (std::size_t i = 0; gathers && i <= along; ++i) {
      const Count wound_back = i == 0 ? 0 : axes_[i - 1].sizes[0] * axes_[i - 1].stride;
      if (i > 0) inner *= axes_[i - 1].sizes[0];
      if (axes_[i].stride != wound_back || (i == along && it.term_count == 0))
        it.terms[it.term_count++] = {narrow(inner), narrow(axes_[i].stride - wound_back)};
    }
    const Count piece = kRegisterBytes / unit / inner;
    it.group = narrow(piece * inner);
    it.group_stride = narrow(piece * axes_[along].stride);
    for (int size = 0; size < 2; ++size) {
      Expansion::Loops& loops = it.loops[size];
      const Count length = axes_[along].sizes[size];
      loops = {narrow((length - 1) / piece), narrow(((length - 1) % piece + 1) * inner), {1, 1, 1}};
      for (std::size_t i = along + 1; i < axes_.size(); ++i) {
        loops.counts[i - along - 1] = narrow(axes_[i].sizes[size]);
        it.strides[i - along - 1] = narrow(axes_[i].stride);
      }
    }
    return cycles_of(it);
  }

  static double cycles_of(const Expansion& it) {
    using Kind = Expansion::Kind;
    const Expansion::Loops& loops = it.loops[0];
    const double fetch = it.kind == Kind::spread ? 1 : it.kind == Kind::copy ? 2 : 4;
    const double stores = loops.groups + 1;
    const double fetches = it.kind == Kind::spread || it.kind == Kind::repeat ? 1 : stores;
    const double row = std::max({stores, fetches * fetch, stores > 1 ? kInnerLoopCycles : 0});
    return row * loops.counts[0] * loops.counts[1] * loops.counts[2];
  }

  std::vector<Axis> axes_;
};

}  // namespace arch35
}  // namespace ascend
}  // namespace tilecast
