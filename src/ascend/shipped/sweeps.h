// Fits the loops of a broadcast to the blocks and repeats of vector calls.
#pragma once

#include "ascend/shipped/box.h"
#include "ascend/shipped/costs.h"

namespace tilecast {
namespace ascend {

/// For the result, two sources, and the value that a comparison reads to choose between them.
using Blocks = std::array<Count, 4>;

struct Fitted {
  Sweeps sweeps;
  Cost cost;
  Blocks reach;  ///< The blocks that each must have.
  Sweeps test = {};
  Count test_bytes = 0;  ///< Of the comparison's bits.
};

/// For a result and its sources, which are in blocks, or else lie as it does or are one value. One
/// source makes a copy, and a third makes a choice.
class SweepFitter {
 public:
  using Sources = std::array<const Arrangement*, 3>;

  SweepFitter(const Grid& grid, Count bytes, const Arrangement& to, const Sources& sources)
      : bytes_(bytes), is_copy_(sources[1] == nullptr), is_choice_(sources[2] != nullptr) {
    const Count in_block = kBlockBytes / bytes;
    const bool is_in_blocks = to.form == Arrangement::blocks;
    Loop lanes = {divide_up(is_in_blocks ? to.lanes : to.count, in_block), {1}};
    for (int i = 0; i < 3 && sources[i] != nullptr; ++i) {
      const bool varies =
          is_in_blocks ? sources[i]->strides[grid.lane()] != 0 : sources[i]->axes() != 0;
      // A source that lies as the result does may be in its place, so it goes in step with it.
      lanes.strides[i + 1] = varies || sources[i]->serves_as(to) ? 1 : 0;
    }
    add(lanes);
    if (is_in_blocks) add_outer_axes(grid, to, sources);
    // Buffers end at multiples of 512 bytes, so a lone loop can go on to whole repeats.
    if (depth_ == 1 && loops_[0].longest() == 1 && loops_[0].count > 8 && !is_copy_)
      loops_[0].count = round_up(loops_[0].count, loops_[0].count > 8 * kMostRepeats ? 16 : 8);
  }

  Fitted fit() {
    Blocks reach = {1, 1, 1, 1};
    for (int i = 0; i < depth_; ++i) {
      for (int k = 0; k < 4; ++k) reach[k] += (loops_[i].count - 1) * loops_[i].strides[k];
    }
    Fitted best = {{}, {kImpossible, 0}, reach};
    if (depth_ > 4 || reach[0] > UINT16_MAX) return best;
    loops_[depth_] = {1, {1}};  // For calls of one block.
    for (int blocks = 0; blocks <= depth_; ++blocks) {
      const Fitted it = fit_along(blocks, reach);
      if (it.cost.both() < best.cost.both()) best = it;
    }
    return best;
  }

 private:
  struct Loop {
    Count count;
    Blocks strides;

    Count longest() const { return *std::max_element(strides.begin(), strides.end()); }
    Loop times(Count n) const {
      return {count, {strides[0] * n, strides[1] * n, strides[2] * n, strides[3] * n}};
    }
    Sweep::Loop narrow(int first_source) const {
      const auto of = [](Count value) { return static_cast<std::uint16_t>(value); };
      return {of(count), of(strides[0]), of(strides[first_source]), of(strides[2])};
    }
  };

  using Others = std::array<Loop, 5>;

  void add(const Loop& loop) {
    Loop& last = loops_[std::max(depth_ - 1, 0)];
    if (depth_ > 0 && last.times(last.count).strides == loop.strides) {
      last.count *= loop.count;
    } else if (loop.count > 1) {
      loops_[depth_++] = loop;
    }
  }

  void add_outer_axes(const Grid& grid, const Arrangement& to, const Sources& sources) {
    const Count in_block = kBlockBytes / bytes_;
    for (const int axis : grid.order(to.strides)) {
      if (axis == grid.lane()) continue;
      Loop loop = {grid.size(axis), {to.strides[axis] / in_block}};
      for (int i = 0; i < 3 && sources[i] != nullptr; ++i)
        loop.strides[i + 1] = sources[i]->strides[axis] / in_block;
      add(loop);
    }
  }

  /// UB has 16 groups of banks, and each serves one block in a cycle.
  static Count crowding(Count blocks, Count stride) {
    return std::max<Count>(divide_up(blocks * std::min<Count>(stride & -stride, 16), 16), 1);
  }

  double cycles_per_repeat(const Loop& blocks) const {
    const Blocks& by = blocks.strides;
    const Count a = crowding(blocks.count, by[1]);
    const Count b = is_copy_ ? 0 : crowding(blocks.count, by[2]);
    // How often two sources meet in a group. Dense ones are placed so that they never do.
    const bool are_dense = by[0] == 1 && by[1] == 1 && by[2] == 1;
    const bool are_even = by[1] % 2 == 0 && by[2] % 2 == 0 && by[1] * by[2] != 0;
    const double meet = are_dense ? 0 : are_even ? 1 : 0.85;
    const double reads = static_cast<double>(std::max(a, b)) +
                         (is_copy_ ? 0.25 : meet * static_cast<double>(std::min(a, b)));
    // A comparison comes before a choice, and its bits are a third source.
    return std::max(reads, static_cast<double>(crowding(blocks.count, by[0]))) +
           (is_choice_ ? static_cast<double>(crowding(8, by[3])) + 0.4 : 0);
  }

  /// With the blocks of each repeat along this loop.
  Fitted fit_along(int axis, const Blocks& reach) const {
    const Loop& blocks = loops_[axis];
    Fitted it = {{}, {!is_copy_ && blocks.longest() > 255 ? kImpossible : 0, 0}, reach};
    Others others;
    others.fill({1, {}});
    std::copy(loops_, loops_ + depth_, others.begin());
    others[axis] = {1, {}};
    const Count count = blocks.count;
    // A comparison has no mask, so it reads whole repeats.
    it.reach[3] += (round_up(count, 8) - count) * blocks.strides[3];
    if (count > 8 && count % 8 != 0) {
      arrange({count % 8, blocks.strides}, others, &Sweeps::rest, it);
      it.sweeps.rest_at = it.test.rest_at = static_cast<std::uint16_t>(count / 8 * 8);
    }
    if (count >= 16) others[axis] = {count / 8, blocks.times(8).strides};
    arrange({std::min<Count>(count, 8), blocks.strides}, others, &Sweeps::main, it);
    return it;
  }

  /// The longest loop that a call can take becomes its repeats, or a whole part of it does.
  void arrange(const Loop& blocks, Others loops, Sweep Sweeps::*part, Fitted& it) const {
    Loop repeats = {1, {}};
    Loop* chosen = nullptr;
    for (Loop& loop : loops) {
      Count count = std::min<Count>(loop.count, kMostRepeats);
      while (loop.count % count != 0) --count;
      if (count <= repeats.count || loop.longest() > (is_copy_ ? 4095 : 255)) continue;
      repeats = {count, loop.strides};
      chosen = &loop;
    }
    if (chosen != nullptr)
      *chosen = {chosen->count / repeats.count, repeats.times(repeats.count).strides};
    std::sort(loops.begin(), loops.end(),
              [](const Loop& a, const Loop& b) { return a.count > b.count; });
    it.sweeps.*part = {blocks.narrow(1), repeats.narrow(1), loops[0].narrow(1), loops[1].narrow(1)};
    it.test.*part = {blocks.narrow(3), repeats.narrow(3), loops[0].narrow(3), loops[1].narrow(3)};
    const Count calls = loops[0].count * loops[1].count;
    it.sweeps.is_one_call = it.test.is_one_call = calls == 1 && it.sweeps.rest_at == 0;
    it.test_bytes += calls * round_up(repeats.count * kBlockBytes / bytes_, kBlockBytes);
    it.cost.vector += loops[2].count > 1
                          ? kImpossible
                          : static_cast<double>(calls * repeats.count) * cycles_per_repeat(blocks);
    it.cost.vector += is_choice_ ? static_cast<double>(calls) * kSelectCycles : 0;
    const double looping =
        kSweepWork + static_cast<double>(calls + loops[1].count) * kSweepCallWork;
    // A choice goes through the loops twice, and finds the bits for each call.
    it.cost.scalar += (is_choice_ ? 3.5 : 1) * (it.sweeps.is_one_call ? kSweepCallWork : looping);
  }

  Count bytes_;
  bool is_copy_;
  bool is_choice_;
  Loop loops_[kTileAxes + 1] = {};
  int depth_ = 0;
};

}  // namespace ascend
}  // namespace tilecast
