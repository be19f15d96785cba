// Fits the loops of a broadcast to the blocks and repeats of vector calls.
#pragma once

#include "ascend/shipped/box.h"
#include "ascend/shipped/costs.h"

namespace tilecast {
namespace ascend {

struct Fitted {
  Sweep sweep;
  Cost cost;
  Count reach[3];  ///< The blocks that the result and each source must have.
};

/// For a result and its sources, which are in blocks, or else lie as it does or are one value.
class SweepFitter {
 public:
  SweepFitter(const Grid& grid, Count bytes, const Arrangement& to, const Arrangement& a,
              const Arrangement* b)
      : is_copy_(b == nullptr) {
    const Arrangement& last = is_copy_ ? a : *b;
    const Count in_block = kBlockBytes / bytes;
    // A source that lies as the result does may be in its place, so it goes in step with it.
    const auto step = [&to](const Arrangement& it, bool varies) -> Count {
      return varies || it.serves_as(to);
    };
    if (to.form != Arrangement::blocks) {
      add({divide_up(to.count, in_block),
           {1, step(a, a.axes() != 0), step(last, last.axes() != 0)}});
      return;
    }
    const int lane = grid.lane();
    add({divide_up(to.lanes, in_block),
         {1, step(a, a.strides[lane] != 0), step(last, last.strides[lane] != 0)}});
    for (const int axis : grid.order(to.strides)) {
      if (axis == lane) continue;
      add({grid.size(axis),
           {to.strides[axis] / in_block, a.strides[axis] / in_block,
            last.strides[axis] / in_block}});
    }
  }

  Fitted fit() {
    Fitted best = {{}, {kImpossible, 0}, {1, 1, 1}};
    for (int i = 0; i < depth_; ++i) {
      for (int k = 0; k < 3; ++k) best.reach[k] += (loops_[i].count - 1) * loops_[i].strides[k];
    }
    if (depth_ > 4 || best.reach[0] > UINT16_MAX) return best;
    if (depth_ < 4) loops_[depth_++] = {1, {1, 0, 0}};  // For a call that takes one of the two.
    for (int blocks = 0; blocks < depth_; ++blocks) {
      for (int repeats = 0; repeats < depth_; ++repeats) consider(blocks, repeats, best);
    }
    return best;
  }

 private:
  struct Loop {
    Count count;
    std::array<Count, 3> strides;

    Count longest() const { return *std::max_element(strides.begin(), strides.end()); }
    Loop times(Count n) const { return {count, {strides[0] * n, strides[1] * n, strides[2] * n}}; }
    Sweep::Loop narrow() const {
      const auto of = [](Count value) { return static_cast<std::uint16_t>(value); };
      return {of(count), of(strides[0]), of(strides[1]), of(strides[2])};
    }
  };

  void add(const Loop& loop) {
    Loop& last = loops_[std::max(depth_ - 1, 0)];
    if (depth_ > 0 && last.times(last.count).strides == loop.strides) {
      last.count *= loop.count;
    } else if (loop.count > 1) {
      loops_[depth_++] = loop;
    }
  }

  /// UB has 16 groups of banks, and each serves one block in a cycle.
  double cycles_per_repeat(const Loop& blocks) const {
    Count worst = 1;
    for (const Count stride : blocks.strides) {
      const Count crowding = std::min<Count>(stride & -stride, 16);
      worst = std::max(worst, divide_up(std::min<Count>(blocks.count, 8) * crowding, 16));
    }
    const bool is_dense = blocks.strides == std::array<Count, 3>{{1, 1, 1}};
    return static_cast<double>(worst) + (is_dense ? 0 : is_copy_ ? 0.25 : 0.75);
  }

  /// If the two are the same, the repeats go on along the blocks.
  void consider(int blocks, int repeats, Fitted& best) const {
    const Loop& across = loops_[blocks];
    Loop down = blocks == repeats ? across.times(kRepeatBlocks) : loops_[repeats];
    if (blocks == repeats) down.count = 0;
    if (is_copy_ ? down.longest() > 4095 : std::max(across.longest(), down.longest()) > 255) return;
    Loop rest[4] = {{1, {}}, {1, {}}};
    int others = 0;
    for (int i = 0; i < depth_; ++i) {
      if (i != blocks && i != repeats && loops_[i].count > 1) rest[others++] = loops_[i];
    }
    if (others > 2) return;
    const Count turns = rest[0].count * rest[1].count;
    const Count columns = divide_up(across.count, kRepeatBlocks);
    const Count calls = down.count != 0 ? columns * divide_up(down.count, kMostRepeats)
                                        : divide_up(across.count / 8, kMostRepeats) +
                                              (across.count % 8 != 0 ? 1 : 0);
    const auto all_repeats = static_cast<double>(turns * columns * std::max<Count>(down.count, 1));
    const Cost cost = {all_repeats * cycles_per_repeat(across),
                       static_cast<double>(turns * calls) * kSweepCallWork};
    if (cost.both() >= best.cost.both()) return;
    best.sweep = {across.narrow(), down.narrow(), rest[0].narrow(), rest[1].narrow()};
    best.cost = cost;
  }

  bool is_copy_;
  Loop loops_[kTileAxes + 1] = {};
  int depth_ = 0;
};

}  // namespace ascend
}  // namespace tilecast
