// Fits the loops of a broadcast to the blocks and repeats of vector calls.
#pragma once

#include "ascend/shipped/box.h"
#include "ascend/shipped/costs.h"

namespace tilecast {
namespace ascend {

struct Fitted {
  Sweeps sweeps;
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
    loops_[depth_] = {1, {1, 0, 0}};  // For calls of one block.
    for (int blocks = 0; blocks <= depth_; ++blocks) consider(blocks, best);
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

  void consider(int axis, Fitted& best) const {
    Loop blocks = loops_[axis];
    if (!is_copy_ && blocks.longest() > 255) return;
    std::vector<Loop> others;
    others.reserve(6);
    for (int i = 0; i < depth_; ++i) {
      if (i != axis) others.push_back(loops_[i]);
    }
    Fitted it = {{}, {}, {best.reach[0], best.reach[1], best.reach[2]}};
    const Count count = blocks.count;
    if (count > 8 && count % 8 != 0) {
      it.sweeps.rest = arrange({count % 8, blocks.strides}, others, it.cost);
      it.sweeps.rest_at = static_cast<std::uint16_t>(count / 8 * 8);
    }
    if (count >= 16) others.push_back({count / 8, blocks.times(8).strides});
    it.sweeps.main = arrange({std::min<Count>(count, 8), blocks.strides}, others, it.cost);
    if (it.cost.both() < best.cost.both()) best = it;
  }

  /// The longest loop that a call can take becomes its repeats, or a whole part of it does.
  Sweep arrange(const Loop& blocks, std::vector<Loop> loops, Cost& cost) const {
    Loop repeats = {1, {}};
    Loop* chosen = nullptr;
    for (Loop& loop : loops) {
      Count part = std::min<Count>(loop.count, kMostRepeats);
      while (loop.count % part != 0) --part;
      if (part <= repeats.count || loop.longest() > (is_copy_ ? 4095 : 255)) continue;
      repeats = {part, loop.strides};
      chosen = &loop;
    }
    if (chosen != nullptr)
      *chosen = {chosen->count / repeats.count, repeats.times(repeats.count).strides};
    loops.resize(std::max<std::size_t>(loops.size(), 3), {1, {}});
    std::sort(loops.begin(), loops.end(),
              [](const Loop& a, const Loop& b) { return a.count > b.count; });
    const auto calls = static_cast<double>(loops[0].count * loops[1].count);
    cost.vector += loops[2].count > 1
                       ? kImpossible
                       : calls * static_cast<double>(repeats.count) * cycles_per_repeat(blocks);
    cost.scalar += kSweepWork + (calls + static_cast<double>(loops[1].count)) * kSweepCallWork;
    return {blocks.narrow(), repeats.narrow(), loops[0].narrow(), loops[1].narrow()};
  }

  bool is_copy_;
  Loop loops_[kTileAxes + 1] = {};
  int depth_ = 0;
};

}  // namespace ascend
}  // namespace tilecast
