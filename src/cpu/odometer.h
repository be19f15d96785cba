#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/integers.h"
#include "core/plan.h"

namespace tilecast::cpu {

/// A byte offset or stride for each operand.
using Offsets = std::array<std::int64_t, kMaxOperands>;

/// Counts through a loop nest of any depth, keeping every operand's offset up to date.
class Odometer {
 public:
  Odometer() {}  // NOLINT(modernize-use-equals-default): leaves unused wheels uninitialised.

  /// Wheels are added innermost first. Each covers `size` positions, `step` at a time.
  void add_wheel(std::int64_t size, std::int64_t step, const Offsets& strides) {
    wheels_[count_++] = {size, step, 0, strides};
  }

  int wheel_count() const { return count_; }

  /// Only while the wheel stands at 0.
  void resize(int wheel, std::int64_t size) { wheels_[wheel].size = size; }

  /// The length of the wheel's current step, which is shorter at its end.
  std::int64_t extent(int wheel) const {
    return std::min(wheels_[wheel].step, wheels_[wheel].size - wheels_[wheel].position);
  }

  const Offsets& strides(int wheel) const { return wheels_[wheel].strides; }

  const Offsets& offsets() const { return offsets_; }

  /// Goes to where `steps` calls of `advance` would lead from the start.
  void seek(std::int64_t steps) {
    for (int i = 0; i < count_; ++i) {
      Wheel& wheel = wheels_[i];
      std::int64_t position = 0;
      if (steps != 0) {
        const std::int64_t turn = divide_up(wheel.size, wheel.step);
        position = steps % turn * wheel.step;
        steps /= turn;
      }
      move(wheel, position - wheel.position);
    }
  }

  /// False when it has gone all the way round, and stands at the start again.
  bool advance() {
    for (int i = 0; i < count_; ++i) {
      Wheel& wheel = wheels_[i];
      if (wheel.position + wheel.step < wheel.size) {
        move(wheel, wheel.step);
        return true;
      }
      if (wheel.position != 0) move(wheel, -wheel.position);
    }
    return false;
  }

 private:
  struct Wheel {
    std::int64_t size;
    std::int64_t step;
    std::int64_t position;
    Offsets strides;
  };

  void move(Wheel& wheel, std::int64_t distance) {
    wheel.position += distance;
    for (int operand = 0; operand < kMaxOperands; ++operand) {
      offsets_[operand] += distance * wheel.strides[operand];
    }
  }

  std::array<Wheel, kMaxAxes> wheels_;
  int count_ = 0;
  Offsets offsets_{};
};

}  // namespace tilecast::cpu
