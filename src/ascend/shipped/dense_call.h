// A call as Ascend's own tools describe one: dense tensors, known by their shapes. It serves
// the tiler of either architecture. C++14.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "ascend/shipped/resources.h"
#include "core/axes.h"

namespace tilecast {
namespace ascend {

/// The formula for one choice of types.
template <class Tiling>
struct Variant {
  int form;
  int types[Tiling::kOperands];  ///< As the caller numbers them. The outputs come first.
  typename Tiling::Recipe (*recipe)();
  const char* (*set_uniforms)(const float* attributes, std::uint32_t* words);  ///< May be null.
  void (*launch)(const Tiling& tiling, void* const* operands, void* stream);
};

struct DenseShape {
  const std::int64_t* sizes;
  std::int64_t rank;
  int trailing;  ///< Unit axes imagined after the last one: 1 makes a vector a column.

  std::int64_t from_end(std::int64_t axis) const {
    return axis < trailing || axis >= rank + trailing ? 1 : sizes[rank + trailing - 1 - axis];
  }
};

/// `plan` starts as zeros. This and the next give null, or what is wrong with the call.
template <class Recipe, int Operands>
const char* make_dense_plan(const DenseShape* shapes, const Recipe& recipe,
                            BasicPlan<Operands>& plan) {
  std::int64_t strides[Operands] = {};  // They stay 0 for an input that is not read.
  for (int i = 0; i < Operands; ++i) {
    if (shapes[i].rank + shapes[i].trailing > shapes[0].rank) return "an output has too few axes";
    if (i < recipe.outputs || recipe.reads(i - recipe.outputs)) strides[i] = 1;
  }
  plan.count = 1;
  for (std::int64_t from_end = 0; from_end < shapes[0].rank; ++from_end) {
    BasicAxis<Operands> axis = {shapes[0].from_end(from_end), {}};
    const std::int64_t most = std::numeric_limits<std::int64_t>::max() / 8;
    if (axis.size < 0 || (axis.size > 0 && plan.count > most / axis.size))
      return "a size is negative or too large";
    bool continues = plan.rank > 0;
    for (int i = 0; i < Operands; ++i) {
      const std::int64_t size = shapes[i].from_end(from_end);
      if (size != axis.size && (size != 1 || i < recipe.outputs))
        return "a tensor does not broadcast to the first output's shape";
      axis.stride[i] = size == 1 ? 0 : strides[i];
      if (plan.count != 0) strides[i] *= size;
      continues = continues && (axis.stride[i] == 0) == (plan.axes[plan.rank - 1].stride[i] == 0);
    }
    plan.count *= axis.size;
    if (axis.size == 1 || plan.count == 0) continue;
    if (continues) plan.axes[plan.rank - 1].size *= axis.size;
    if (!continues) plan.axes[plan.rank++] = axis;
  }
  if (plan.rank == 0) {
    plan.axes[plan.rank++].size = 1;
    for (int i = 0; i < recipe.outputs; ++i) plan.axes[0].stride[i] = 1;
  }
  return nullptr;
}

/// An empty output gets no tiles. Choosing a tiling takes time, so each thread keeps its last.
template <class Tiling>
const char* tile_dense_call(const Variant<Tiling>& variant, const DenseShape* shapes,
                            const float* attributes, const Platform& platform, Tiling& tiling) {
  static thread_local decltype(variant.recipe) last_recipe = nullptr;
  static thread_local std::vector<std::int64_t> last_sizes;
  static thread_local Tiling last_tiling;
  std::vector<std::int64_t> sizes = {platform.cores, platform.ub_bytes};
  for (const DenseShape* shape = shapes; shape != shapes + Tiling::kOperands; ++shape) {
    if (shape->rank < 0 || shape->rank > kMaxAxes) return "a rank is not from 0 to 64";
    sizes.push_back(shape->rank * 2 + shape->trailing);
    sizes.insert(sizes.end(), shape->sizes, shape->sizes + shape->rank);
  }
  if (variant.recipe != last_recipe || sizes != last_sizes) {
    const auto recipe = variant.recipe();
    BasicPlan<Tiling::kOperands> plan = {};
    if (const char* problem = make_dense_plan(shapes, recipe, plan)) return problem;
    if (platform.cores < 1) return "there are no cores";
    tiling = {};
    if (plan.count != 0 && !make_tiling(recipe, plan, platform, tiling))
      return "the tensors cannot be tiled";
    last_recipe = variant.recipe;
    last_sizes.swap(sizes);
    last_tiling = tiling;
  }
  tiling = last_tiling;
  return variant.set_uniforms == nullptr ? nullptr
                                         : variant.set_uniforms(attributes, tiling.uniform_words);
}

}  // namespace ascend
}  // namespace tilecast
