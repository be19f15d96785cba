// A call as Ascend's own tools describe one: dense tensors of one type, known by their shapes. This
// is the host side of what is exported. C++14, like tiling.h.
#pragma once

#include <cstdint>

#include "ascend/shipped/variant.h"
#include "core/broadcast.h"

namespace tilecast {
namespace ascend {

struct DenseCall {
  Storage type;
  ShapeView shapes[kMaxOperands];  ///< The output's first.
  float factors[kMaxFactors];
};

inline bool is_floating(Storage type) { return type <= Storage::f64; }

/// False for a factor that an integer type cannot take.
inline bool make_factor(float value, Storage type, Factor& factor, FactorKind& kind) {
  constexpr float kWithinI64 = 9e18F;
  const bool is_small = value > -kWithinI64 && value < kWithinI64;
  factor = {is_small ? static_cast<std::int64_t>(value) : 0, value};
  kind = value == 0 ? FactorKind::zero : value == 1 ? FactorKind::one : FactorKind::other;
  if (is_floating(type)) return true;
  const bool is_whole = static_cast<float>(factor.integer) == value;
  if (type == Storage::boolean) factor.integer = value != 0 ? 1 : 0;
  return is_whole;
}

/// False if an input does not expand to the output's shape. Those not in `reads` are left out.
inline bool make_dense_plan(const Signature& signature, const DenseCall& call, unsigned reads,
                            Plan& plan) {
  std::int64_t strides[kMaxOperands][kMaxAxes];
  Layout layouts[kMaxOperands] = {};
  const int operands = signature.input_count() + 1;
  for (int operand = 0; operand < operands; ++operand) {
    const ShapeView& shape = call.shapes[operand];
    const int trailing = operand == 0 ? 0 : trailing_axes(signature.inputs[operand - 1].role);
    if (shape.rank > kMaxAxes || !expands_to(shape, call.shapes[0], trailing)) return false;
    if (operand > 0 && !has(reads, operand - 1)) continue;
    std::int64_t stride = 1;
    for (std::int64_t axis = shape.rank - 1; axis >= 0; stride *= shape.sizes[axis--])
      strides[operand][axis] = stride;
    layouts[operand] = {static_cast<int>(shape.rank), shape.sizes, strides[operand], trailing};
  }
  plan = make_plan(layouts, operands);
  return true;
}

/// Chooses the form of the formula and fills in the factors. False if one does not suit the type.
template <class Op>
bool choose_form(const DenseCall& call, Tiling& tiling, int& form) {
  FactorKind kinds[kMaxFactors] = {};
  for (int i = 0; i < Op::signature().factor_count(); ++i) {
    if (!make_factor(call.factors[i], call.type, tiling.factors[i], kinds[i])) return false;
  }
  form = Op::form(kinds);
  return true;
}

/// An empty output gets a tiling without tiles. False if the call cannot be made.
inline bool tile_dense_call(const Signature& signature, const DenseCall& call,
                            const Variant& variant, const Platform& platform, Tiling& tiling) {
  Plan plan;
  if (!make_dense_plan(signature, call, variant.recipe.reads, plan)) return false;
  tiling.tiles = 0;
  return plan.count == 0 || make_tiling(variant, plan, platform, tiling);
}

}  // namespace ascend
}  // namespace tilecast
