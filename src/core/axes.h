// A broadcast plan: the simplest loop nest that visits every output element once. C++14.
#pragma once

#include <cstdint>

namespace tilecast {

constexpr int kMaxAxes = 64;

template <int Capacity>
struct BasicAxis {
  std::int64_t size;
  std::int64_t stride[Capacity];  ///< 0 where the operand is broadcast.
};

/// No axis has size 1, operand 0's strides are positive and rising, and no two neighbours could be
/// walked as one. A single element is the exception: it has one axis, of size 1.
template <int Capacity>
struct BasicPlan {
  int rank;
  std::int64_t count;                  ///< Output elements. With 0, the axes mean nothing.
  std::int64_t offset[Capacity];       ///< Where each walk starts, from element [0, 0, ...].
  BasicAxis<Capacity> axes[kMaxAxes];  ///< Innermost first.
};

}  // namespace tilecast
