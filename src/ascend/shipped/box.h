// The shape of a tile, and the ways in which a value can lie in UB. Sizes count elements.
//
// Vector calls broadcast only whole blocks. So one axis of a tile, its *lanes*, runs along the
// blocks and is padded, and the others are strides. The lanes are the output's innermost axis.
// Where that is short or odd, the tile is *turned*: it is cut into lines, and the lanes run across
// them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "ascend/shipped/recipe.h"
#include "ascend/shipped/tiling.h"
#include "core/integers.h"

namespace tilecast {
namespace ascend {

using Count = std::int64_t;

constexpr int kMostTensors = 20;
constexpr int kTileAxes = 10;

struct Dimension {
  Count size;
  std::array<Count, kMostTensors> strides;
};

/// A call. Its operands have the outputs first, and its axes the innermost.
struct Problem {
  const Recipe& recipe;
  std::vector<Dimension> axes;
  std::vector<Count> bytes;  ///< Of each operand's elements. 0 if it is not read.
  Platform platform;

  int rank() const { return static_cast<int>(axes.size()); }
  int operands() const { return static_cast<int>(bytes.size()); }
};

/// A line has the axes below `cut` whole, and a piece of that one.
struct Box {
  int cut;
  Count piece;
  int across;  ///< The axis that the lines follow, if any. If it is `cut`, they are end to end.
  Count lines;
  bool is_turned;
  bool is_packed;          ///< The outputs, and inputs like them, lie in UB without padding.
  bool stays_flat;         ///< Stages of the full shape work in the layout of the outputs.
  bool saves_ub;           ///< No value is expanded that a call can broadcast by strides.
  int kept;                ///< The operand that changes as seldom as can be.
  int output_buffers = 2;  ///< One is enough if a store ends before the next result is due.
};

using Strides = std::array<Count, kTileAxes>;

struct Arrangement {
  enum Form {
    blocks,  ///< The lanes are innermost, and every other stride is whole blocks.
    lines,   ///< The lanes are outermost, if the value varies along them.
    packed   ///< As the outputs are in global memory.
  };

  Form form;
  Strides strides;  ///< 0 along an axis where the value does not vary.
  Count lanes;      ///< For blocks, how many are there, padding included.
  Count count;

  unsigned axes() const {
    unsigned mask = 0;
    for (int axis = 0; axis < kTileAxes; ++axis) mask |= (strides[axis] != 0 ? 1U : 0U) << axis;
    return mask;
  }

  /// Fewer lanes can have the same strides, if the value has gaps.
  bool serves_as(const Arrangement& other) const {
    return form == other.form && strides == other.strides && lanes >= other.lanes &&
           (axes() != 0 || count >= other.count);
  }
};

/// A box's axes: those of a line, and then the lines.
class Grid {
 public:
  Grid(const Problem& problem, const Box& box)
      : problem_(problem), box_(box), lane_(box.is_turned ? box.cut + 1 : 0) {}

  int rank() const { return box_.cut + 2; }
  int lane() const { return lane_; }

  Count size(int axis) const {
    return axis < box_.cut ? problem_.axes[axis].size : axis == box_.cut ? box_.piece : box_.lines;
  }

  /// In global memory.
  Count stride(int operand, int axis) const {
    if (size(axis) == 1 && axis != lane_) return 0;
    if (axis <= box_.cut) return problem_.axes[axis].strides[operand];
    return problem_.axes[box_.across].strides[operand] * (box_.across == box_.cut ? box_.piece : 1);
  }

  Strides strides(int operand) const {
    Strides all = {};
    for (int axis = 0; axis < rank(); ++axis) all[axis] = stride(operand, axis);
    return all;
  }

  /// The axes whose stride is not 0, by rising stride.
  std::vector<int> order(const Strides& strides) const {
    std::vector<int> axes;
    for (int axis = 0; axis < rank(); ++axis) {
      if (strides[axis] != 0) axes.push_back(axis);
    }
    std::sort(axes.begin(), axes.end(), [&](int a, int b) {
      return strides[a] != strides[b] ? strides[a] < strides[b] : a < b;
    });
    return axes;
  }

  /// How a stage that varies along `axes` works. Rows are padded to a multiple of `unit`.
  Arrangement in_blocks(unsigned axes, Count unit) const {
    const bool has_lanes = (axes >> lane_ & 1) != 0;
    const Count lanes = has_lanes ? round_up(size(lane_), unit) : unit;
    Arrangement it = {Arrangement::blocks, {}, lanes, lanes};
    it.strides[lane_] = has_lanes ? 1 : 0;
    for (int axis = 0; axis < rank(); ++axis) {
      if (axis == lane_ || (axes >> axis & 1) == 0) continue;
      it.strides[axis] = it.count;
      it.count *= size(axis);
    }
    return it;
  }

  /// An operand in its own order, which gives DMA the longest bursts.
  Arrangement in_own_order(int operand, Count unit) const {
    const Strides in_gm = strides(operand);
    const bool starts_with_lanes = in_gm[lane_] == 1;
    const Count lanes = starts_with_lanes ? round_up(size(lane_), unit) : 1;
    Arrangement it = {
        starts_with_lanes ? Arrangement::blocks : Arrangement::lines, {}, lanes, lanes};
    bool is_in_burst = !starts_with_lanes;
    for (const int axis : order(in_gm)) {
      if (axis == lane_) continue;
      // A burst is padded anyway, so a gap in an input is as cheap to read as to skip.
      const Count reach = operand < problem_.recipe.outputs ? it.count : round_up(it.count, unit);
      is_in_burst = is_in_burst && in_gm[axis] <= reach;
      it.strides[axis] = is_in_burst ? in_gm[axis] : round_up(it.count, unit);
      it.count += it.strides[axis] * (size(axis) - 1);
    }
    if (in_gm[lane_] != 0)
      it.strides[lane_] = starts_with_lanes ? 1 : round_up(it.count, std::max<Count>(unit, 16));
    if (in_gm[lane_] > 1) it.count = it.strides[lane_] * size(lane_);
    return it;
  }

 private:
  const Problem& problem_;
  const Box& box_;
  int lane_;
};

}  // namespace ascend
}  // namespace tilecast
