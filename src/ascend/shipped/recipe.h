// All that the tiler needs to know of a formula and its types. C++14, like tiling.h.
#pragma once

#include <cstdint>

#include "core/formula.h"

namespace tilecast {
namespace ascend {

struct Platform {
  std::int64_t cores;
  std::int64_t ub_bytes;
};

struct Recipe {
  unsigned reads;       ///< A bit for each input, as for the next two.
  unsigned conditions;  ///< These are bytes, whatever the others are.
  unsigned scaled;
  int stored_bytes;
  int value_bytes;
  int steps;
  int temporaries;
  bool has_planes;  ///< See device/word_pairs.h.
};

constexpr bool has(unsigned inputs, int input) { return ((inputs >> input) & 1U) != 0; }

constexpr int element_bytes(const Recipe& recipe, int input) {
  return has(recipe.conditions, input) ? 1 : recipe.stored_bytes;
}

/// What the vector unit makes of a formula. An input that is multiplied by a factor counts as a
/// leaf: it is scaled as it arrives, and so only once if it is kept for several tiles.
template <class Formula>
struct Shape;

/// `Depth` is the temporaries that hold partial results at one time.
template <unsigned Conditions, unsigned Scaled, unsigned Unscaled, int Steps, int Depth>
struct ShapeOf {
  static_assert((Scaled & Unscaled) == 0, "an input that is scaled may appear only once");
  static constexpr unsigned kConditions = Conditions;
  static constexpr unsigned kScaled = Scaled;
  static constexpr unsigned kUnscaled = Unscaled;
  static constexpr int kSteps = Steps;
  static constexpr int kDepth = Depth;
};

constexpr int larger(int a, int b) { return a > b ? a : b; }

/// The second operand is worked out while the first is held, and for a choice both outlast a third.
template <class A, class B, unsigned Conditions, int Steps, int Spare>
struct JoinedShape
    : ShapeOf<Conditions | A::kConditions | B::kConditions, A::kScaled | B::kScaled,
              A::kUnscaled | B::kUnscaled | (A::kScaled & B::kScaled),
              Steps + A::kSteps + B::kSteps,
              larger(1, Spare + larger(A::kDepth, B::kDepth + (A::kDepth > 0 ? 1 : 0)))> {};

template <int I>
struct Shape<formula::Input<I>> : ShapeOf<0, 0, 1U << I, 0, 0> {};

template <int F, int I>
struct Shape<formula::Product<formula::Factor<F>, formula::Input<I>>>
    : ShapeOf<0, 1U << I, 0, 0, 0> {};

template <>
struct Shape<formula::Zero> : ShapeOf<0, 0, 0, 1, 1> {};

template <class A, class B>
struct Shape<formula::Sum<A, B>> : JoinedShape<Shape<A>, Shape<B>, 0, 1, 0> {};

template <class A, class B>
struct Shape<formula::Product<A, B>> : JoinedShape<Shape<A>, Shape<B>, 0, 1, 0> {};

template <int C, class A, class B>
struct Shape<formula::Choice<C, A, B>> : JoinedShape<Shape<A>, Shape<B>, 1U << C, 3, 1> {};

/// A result that needs no narrowing is built up in the output buffer, which saves a temporary.
template <class Formula>
constexpr Recipe make_recipe(int stored_bytes, int value_bytes, bool has_planes) {
  return {Formula::kReads,
          Shape<Formula>::kConditions,
          Shape<Formula>::kScaled,
          stored_bytes,
          value_bytes,
          Shape<Formula>::kSteps,
          larger(Shape<Formula>::kDepth, 1) - (stored_bytes == value_bytes && !has_planes ? 1 : 0),
          has_planes};
}

}  // namespace ascend
}  // namespace tilecast
