// The broadcast plan: the simplest loop nest that visits every output element once. It depends on
// shapes and strides alone, not on types, addresses, the formula or the engine.
//
// This header ships inside exported kernels: it is C++14 and uses no third-party library.
#pragma once

#include <cstdint>

#include "core/signature.h"

namespace tilecast {

constexpr int kMaxAxes = 64;

/// Operand 0 is the output, and operand i + 1 is input i.
constexpr int kMaxOperands = kMaxInputs + 1;

/// One operand's shape and strides, outermost axis first. Strides count elements.
struct Layout {
  int rank;
  const std::int64_t* shape;
  const std::int64_t* strides;
  int trailing;  ///< Unit axes imagined after the last one: 1 makes a vector a column.
};

struct Axis {
  std::int64_t size;
  std::int64_t stride[kMaxOperands];  ///< 0 where the operand is broadcast, or absent.
};

/// No axis has size 1, the output's strides are positive and rising, and no two neighbours could be
/// walked as one. A single element is the exception: it has one axis, of size 1.
struct Plan {
  int rank;
  std::int64_t count;                 ///< Output elements. With 0, the axes mean nothing.
  std::int64_t offset[kMaxOperands];  ///< Where each walk starts, from element [0, 0, ...].
  Axis axes[kMaxAxes];                ///< Innermost first.
};

namespace plan_detail {

inline std::int64_t broadcast_stride(const Layout& layout, int from_end) {
  const int axis = layout.rank - 1 - from_end + layout.trailing;
  const bool present = axis >= 0 && axis < layout.rank && layout.shape[axis] != 1;
  return present ? layout.strides[axis] : 0;
}

/// Walks `axis` from its other end.
inline void reverse(Axis& axis, Plan& plan) {
  for (int operand = 0; operand < kMaxOperands; ++operand) {
    plan.offset[operand] += (axis.size - 1) * axis.stride[operand];
    axis.stride[operand] = -axis.stride[operand];
  }
}

/// Moves the last axis to its place in the order of output strides.
inline void sort_last(Plan& plan) {
  for (int i = plan.rank - 1; i > 0 && plan.axes[i - 1].stride[0] > plan.axes[i].stride[0]; --i) {
    const Axis outer = plan.axes[i - 1];
    plan.axes[i - 1] = plan.axes[i];
    plan.axes[i] = outer;
  }
}

inline bool continues(const Axis& inner, const Axis& outer) {
  for (int operand = 0; operand < kMaxOperands; ++operand) {
    if (outer.stride[operand] != inner.stride[operand] * inner.size) return false;
  }
  return true;
}

inline void merge_axes(Plan& plan) {
  int last = 0;
  for (int i = 1; i < plan.rank; ++i) {
    if (continues(plan.axes[last], plan.axes[i])) {
      plan.axes[last].size *= plan.axes[i].size;
    } else {
      plan.axes[++last] = plan.axes[i];
    }
  }
  plan.rank = last + 1;
}

}  // namespace plan_detail

/// `layouts[0]` is the output; every other one must broadcast to its shape.
inline Plan make_plan(const Layout* layouts, int operands) {
  Plan plan;  // Left uninitialised: clearing every axis would cost more than a small call does.
  plan.rank = 0;
  plan.count = 1;
  for (std::int64_t& offset : plan.offset) offset = 0;

  const Layout& out = layouts[0];
  for (int from_end = 0; from_end < out.rank; ++from_end) {
    const std::int64_t size = out.shape[out.rank - 1 - from_end];
    plan.count *= size;
    if (size <= 1) continue;
    Axis& axis = plan.axes[plan.rank++];
    axis.size = size;
    for (int i = 0; i < kMaxOperands; ++i) {
      axis.stride[i] = i < operands ? plan_detail::broadcast_stride(layouts[i], from_end) : 0;
    }
    if (axis.stride[0] < 0) plan_detail::reverse(axis, plan);
    plan_detail::sort_last(plan);
  }
  if (plan.rank == 0) plan.axes[plan.rank++] = Axis{1, {1}};
  plan_detail::merge_axes(plan);
  return plan;
}

}  // namespace tilecast
