// The loops over a box's tiles, innermost first.
#pragma once

#include "ascend/shipped/box.h"

namespace tilecast {
namespace ascend {

class Wheels {
 public:
  struct Wheel {
    int axis;
    Count step;
    Count steps;
  };

  Wheels(const Problem& problem, const Box& box) : problem_(problem) {
    for (int axis = box.cut; axis < problem.rank(); ++axis) {
      const Count step = (axis == box.cut ? box.piece : 1) * (axis == box.across ? box.lines : 1);
      const Count steps = divide_up(problem.axes[axis].size, step);
      // Lines that are end to end may overshoot the axis even in a single tile.
      if (steps > 1 || step > problem.axes[axis].size) all_.push_back({axis, step, steps});
      tiles_ *= steps;
    }
    std::stable_partition(all_.begin(), all_.end(), [&](const Wheel& wheel) {
      return wheel.steps > 1 && problem.axes[wheel.axis].strides[box.kept] == 0;
    });
    std::stable_partition(all_.begin(), all_.end(), [](const Wheel& it) { return it.steps > 1; });
  }

  int size() const { return static_cast<int>(all_.size()); }
  const Wheel& operator[](int wheel) const { return all_[wheel]; }
  Count tiles() const { return tiles_; }
  Count cores() const { return std::min(tiles_, problem_.platform.cores); }
  Count rounds() const { return divide_up(tiles_, cores()); }

  /// In elements.
  Count stride(int wheel, int operand) const {
    return all_[wheel].step * problem_.axes[all_[wheel].axis].strides[operand];
  }

  /// In bytes. The wheels before this one go back to their start.
  Count jump(int wheel, int operand) const {
    Count elements = stride(wheel, operand);
    for (int i = 0; i < wheel; ++i) elements -= (all_[i].steps - 1) * stride(i, operand);
    return elements * problem_.bytes[operand];
  }

  int first_to_move(int operand) const {
    int wheel = 0;
    while (wheel < size() && stride(wheel, operand) == 0) ++wheel;
    return wheel;
  }

  /// How often this wheel or a later one turns, on one core.
  double turns(int wheel) const {
    auto turns = static_cast<double>(rounds() - 1);
    for (int i = 0; i < wheel; ++i) turns /= static_cast<double>(all_[i].steps);
    return wheel < size() && all_[wheel].steps > 1 ? turns : 0;
  }

  /// The most cores that start in one line of L2 for this operand. They then go on in step.
  Count crowd(int operand) const {
    std::vector<Count> lines(cores());
    for (Count core = 0; core < cores(); ++core) {
      Count tile = core * tiles_ / cores();
      for (int i = 0; i < size(); tile /= all_[i++].steps)
        lines[core] += tile % all_[i].steps * stride(i, operand);
      lines[core] = lines[core] * problem_.bytes[operand] / 512;
    }
    std::sort(lines.begin(), lines.end());
    Count most = 1;
    for (Count core = 1, run = 1; core < cores(); ++core) {
      run = lines[core] == lines[core - 1] ? run + 1 : 1;
      most = std::max(most, run);
    }
    return most;
  }

  /// How many tiles need the same part of the operand.
  Count sharing(int operand) const {
    Count tiles = 1;
    for (int i = 0; i < size(); ++i) tiles *= stride(i, operand) == 0 ? all_[i].steps : 1;
    return tiles;
  }

 private:
  const Problem& problem_;
  std::vector<Wheel> all_;
  Count tiles_ = 1;
};

}  // namespace ascend
}  // namespace tilecast
