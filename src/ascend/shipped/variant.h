// A kernel as the host sees it. C++14, like tiling.h.
#pragma once

#include <algorithm>

#include "ascend/shipped/lane_kind.h"
#include "ascend/shipped/tiler.h"

namespace tilecast {
namespace ascend {

/// The kernel for one form of a formula and one type.
struct Variant {
  Recipe recipe;
  bool splits_words;  ///< It takes each 8-byte element as two of 4.

  /// Null if the chip cannot do it. `operands` are in the order of the Plan.
  void (*launch)(const Tiling& tiling, void* const* operands, void* stream);
};

/// All but `launch`, for a host that has no device code.
template <class Formula>
Variant describe_variant(Storage type) {
  const LaneKind kind = lane_kind<Formula>(type);
  return {make_recipe<Formula>(stored_bytes(kind), value_bytes(kind), kind == LaneKind::word_pairs),
          type == Storage::i64 || type == Storage::f64, nullptr};
}

template <class... Formulas>
Variant describe_variant(formula::Forms<Formulas...> /*forms*/, int form, Storage type) {
  const Variant variants[] = {describe_variant<Formulas>(type)...};
  return variants[form];
}

/// Gives each element an innermost axis of two words, along which a condition is broadcast.
inline void split_into_words(Plan& plan, unsigned split_inputs) {
  if (plan.count == 1) plan.rank = 0;
  std::copy_backward(plan.axes, plan.axes + plan.rank, plan.axes + plan.rank + 1);
  ++plan.rank;
  plan.count *= 2;
  plan.axes[0] = Axis{2, {}};
  for (int operand = 0; operand < kMaxOperands; ++operand) {
    if (operand > 0 && !has(split_inputs, operand - 1)) continue;
    plan.offset[operand] *= 2;
    plan.axes[0].stride[operand] = 1;
    for (int axis = 1; axis < plan.rank; ++axis) plan.axes[axis].stride[operand] *= 2;
  }
  plan_detail::merge_axes(plan);
}

/// Fills in all but the factors. False if the plan, which must not be empty, cannot be tiled.
inline bool make_tiling(const Variant& variant, Plan plan, const Platform& platform,
                        Tiling& tiling) {
  if (variant.splits_words)
    split_into_words(plan, variant.recipe.reads & ~variant.recipe.conditions);
  return Tiler(plan, variant.recipe, platform).tile(tiling);
}

}  // namespace ascend
}  // namespace tilecast
