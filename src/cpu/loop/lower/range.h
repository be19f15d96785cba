// What is known of a step's values before any is seen. It lets clamps and roundings be left out.
#pragma once

#include <array>
#include <limits>

#include "formula/program.h"

namespace tilecast::cpu::lowering {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Range {
  double low = 0;  ///< Bounds past 2^53 may have been rounded.
  double high = 0;
  bool may_be_nan = false;
  bool is_whole = false;  ///< No value has a fraction.

  bool is_within(const Range& other) const { return low >= other.low && high <= other.high; }
  bool may_be_zero() const { return low <= 0 && high >= 0; }
};

Range range_of(DType type);
Range range_of(const formula::Step& step, const std::array<Range, 3>& operands, DType from);

}  // namespace tilecast::cpu::lowering
