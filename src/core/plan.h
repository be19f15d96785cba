// The broadcast plan: the simplest loop nest that visits every output element once. It depends on
// shapes and strides alone, not on types, addresses, the formula or the engine.
#pragma once

#include <cstdint>
#include <utility>

#include "core/axes.h"
#include "core/signature.h"

namespace tilecast {

/// For a named operator: operand 0 is the output, and operand i + 1 is input i.
constexpr int kMaxOperands = kMaxInputs + 1;

/// One operand's shape and strides, outermost axis first. Strides count elements.
struct Layout {
  int rank;
  const std::int64_t* shape;
  const std::int64_t* strides;
  int trailing;  ///< Unit axes imagined after the last one: 1 makes a vector a column.
};

using Axis = BasicAxis<kMaxOperands>;
using Plan = BasicPlan<kMaxOperands>;

namespace plan_detail {

inline std::int64_t broadcast_stride(const Layout& layout, int from_end) {
  const int axis = layout.rank - 1 - from_end + layout.trailing;
  const bool present = axis >= 0 && axis < layout.rank && layout.shape[axis] != 1;
  return present ? layout.strides[axis] : 0;
}

/// Walks `axis` from its other end.
template <int Capacity>
void reverse(BasicAxis<Capacity>& axis, BasicPlan<Capacity>& plan, int operands) {
  for (int i = 0; i < operands; ++i) {
    plan.offset[i] += (axis.size - 1) * axis.stride[i];
    axis.stride[i] = -axis.stride[i];
  }
}

/// Touches only the strides in use: copying a whole axis can cost more than a small call does.
template <int Capacity>
void exchange(BasicAxis<Capacity>& a, BasicAxis<Capacity>& b, int operands) {
  std::swap(a.size, b.size);
  for (int i = 0; i < operands; ++i) std::swap(a.stride[i], b.stride[i]);
}

/// Moves the last axis to its place in the order of operand 0's strides.
template <int Capacity>
void sort_last(BasicPlan<Capacity>& plan, int operands) {
  for (int i = plan.rank - 1; i > 0 && plan.axes[i - 1].stride[0] > plan.axes[i].stride[0]; --i) {
    exchange(plan.axes[i - 1], plan.axes[i], operands);
  }
}

template <int Capacity>
bool continues(const BasicAxis<Capacity>& inner, const BasicAxis<Capacity>& outer, int operands) {
  for (int i = 0; i < operands; ++i) {
    if (outer.stride[i] != inner.stride[i] * inner.size) return false;
  }
  return true;
}

template <int Capacity>
void merge_axes(BasicPlan<Capacity>& plan, int operands = Capacity) {
  int last = 0;
  for (int i = 1; i < plan.rank; ++i) {
    if (continues(plan.axes[last], plan.axes[i], operands)) {
      plan.axes[last].size *= plan.axes[i].size;
    } else if (++last != i) {
      exchange(plan.axes[last], plan.axes[i], operands);
    }
  }
  plan.rank = last + 1;
}

}  // namespace plan_detail

/// The first layouts are the outputs, which have one shape. Every other must broadcast to it.
template <int Capacity>
void fill_plan(BasicPlan<Capacity>& plan, const Layout* layouts, int operands, int outputs) {
  plan.rank = 0;
  plan.count = 1;
  for (int i = 0; i < operands; ++i) plan.offset[i] = 0;

  const Layout& out = layouts[0];
  for (int from_end = 0; from_end < out.rank; ++from_end) {
    const std::int64_t size = out.shape[out.rank - 1 - from_end];
    plan.count *= size;
    if (size <= 1) continue;
    BasicAxis<Capacity>& axis = plan.axes[plan.rank++];
    axis.size = size;
    for (int i = 0; i < operands; ++i) {
      axis.stride[i] = plan_detail::broadcast_stride(layouts[i], from_end);
    }
    if (axis.stride[0] < 0) plan_detail::reverse(axis, plan, operands);
    plan_detail::sort_last(plan, operands);
  }
  if (plan.rank == 0) {
    plan.axes[plan.rank++].size = 1;
    for (int i = 0; i < operands; ++i) plan.axes[0].stride[i] = i < outputs ? 1 : 0;
  }
  plan_detail::merge_axes(plan, operands);
}

/// For one output. Absent operands get stride 0.
inline Plan make_plan(const Layout* layouts, int operands) {
  Layout all[kMaxOperands] = {};
  for (int i = 0; i < operands; ++i) all[i] = layouts[i];
  Plan plan;
  fill_plan(plan, all, kMaxOperands, 1);
  return plan;
}

}  // namespace tilecast
