#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/integers.h"
#include "core/limits.h"
#include "core/plan.h"

namespace tilecast::cpu {

/// Counts through a loop nest of any depth, keeping every operand's offset in bytes up to date.
class Odometer {
 public:
  explicit Odometer(int operands) : operands_(operands) {
    std::fill_n(offsets_.begin(), operands, 0);
  }

  /// Wheels are added innermost first. Each covers `size` positions, `step` at a time. `strides`
  /// has an entry for each operand, and must outlive the odometer.
  void add_wheel(std::int64_t size, std::int64_t step, const std::int64_t* strides) {
    wheels_[count_++] = {size, step, 0, strides};
  }

  int wheel_count() const { return count_; }

  /// Only while the wheel stands at 0.
  void resize(int wheel, std::int64_t size) { wheels_[wheel].size = size; }

  /// The length of the wheel's current step, which is shorter at its end.
  std::int64_t extent(int wheel) const {
    return std::min(wheels_[wheel].step, wheels_[wheel].size - wheels_[wheel].position);
  }

  std::int64_t offset(int operand) const { return offsets_[operand]; }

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
    const std::int64_t* strides;
  };

  void move(Wheel& wheel, std::int64_t distance) {
    wheel.position += distance;
    const std::int64_t* strides = wheel.strides;
    for (int operand = 0; operand < operands_; ++operand) {
      offsets_[operand] += distance * strides[operand];
    }
  }

  int operands_;
  int count_ = 0;
  std::array<Wheel, kMaxAxes> wheels_;
  std::array<std::int64_t, kMostOperands> offsets_;
};

}  // namespace tilecast::cpu
