// Turns a formula type into vector instructions on whole tiles.
#pragma once

#include "ascend/shipped/device/lanes.h"
#include "ascend/shipped/recipe.h"

namespace tilecast {
namespace ascend {

/// The tiles that a formula works on.
template <class Lanes>
struct Operands {
  using Tensor = LocalTensor<typename Lanes::Value>;

  const Lanes* lanes;
  Tensor inputs[kMaxInputs];
  Tensor temporaries[kMaxInputs];  ///< The result goes to the first.
  uint32_t count;
};

/// `evaluate` gives the tile that holds the value: an input, or temporary `Free`. Later temporaries
/// are overwritten, and earlier ones are not.
template <class Formula, int Free = 0>
struct Evaluator;

template <int I, int Free>
struct Evaluator<formula::Input<I>, Free> {
  template <class Lanes>
  static TILECAST_DEVICE typename Operands<Lanes>::Tensor evaluate(const Operands<Lanes>& tiles) {
    return tiles.inputs[I];
  }

  static TILECAST_DEVICE int32_t factor_of(int32_t /*input*/) { return 0; }
};

/// The tile has been scaled already.
template <int F, int I, int Free>
struct Evaluator<formula::Product<formula::Factor<F>, formula::Input<I>>, Free>
    : Evaluator<formula::Input<I>> {
  static TILECAST_DEVICE int32_t factor_of(int32_t input) { return input == I ? F : 0; }
};

template <int Free>
struct Evaluator<formula::Zero, Free> {
  template <class Lanes>
  static TILECAST_DEVICE typename Operands<Lanes>::Tensor evaluate(const Operands<Lanes>& tiles) {
    AscendC::Duplicate(tiles.temporaries[Free], static_cast<typename Lanes::Value>(0), tiles.count);
    settle();
    return tiles.temporaries[Free];
  }

  static TILECAST_DEVICE int32_t factor_of(int32_t /*input*/) { return 0; }
};

template <class A, class B, int Free>
struct Pair {
  using First = Evaluator<A, Free>;
  using Second = Evaluator<B, Free + (Shape<A>::kDepth > 0 ? 1 : 0)>;

  static TILECAST_DEVICE int32_t factor_of(int32_t input) {
    return First::factor_of(input) + Second::factor_of(input);
  }
};

template <class A, class B, int Free>
struct Evaluator<formula::Sum<A, B>, Free> : Pair<A, B, Free> {
  using Both = Pair<A, B, Free>;

  template <class Lanes>
  static TILECAST_DEVICE typename Operands<Lanes>::Tensor evaluate(const Operands<Lanes>& tiles) {
    const auto a = Both::First::evaluate(tiles);
    tiles.lanes->add(tiles.temporaries[Free], a, Both::Second::evaluate(tiles), tiles.count);
    return tiles.temporaries[Free];
  }
};

template <class A, class B, int Free>
struct Evaluator<formula::Product<A, B>, Free> : Pair<A, B, Free> {
  using Both = Pair<A, B, Free>;

  template <class Lanes>
  static TILECAST_DEVICE typename Operands<Lanes>::Tensor evaluate(const Operands<Lanes>& tiles) {
    const auto a = Both::First::evaluate(tiles);
    tiles.lanes->multiply(tiles.temporaries[Free], a, Both::Second::evaluate(tiles), tiles.count);
    return tiles.temporaries[Free];
  }
};

/// b + condition * (a - b), on the bits as wrapping integers. Select takes only floats here, and
/// nothing promises that it leaves a NaN's bits alone.
template <int C, class A, class B, int Free>
struct Evaluator<formula::Choice<C, A, B>, Free> : Pair<A, B, Free + 1> {
  static_assert(!formula::Choice<C, A, B>::kComputes, "a choice cannot hold arithmetic");
  using Both = Pair<A, B, Free + 1>;

  template <class Lanes>
  static TILECAST_DEVICE typename Operands<Lanes>::Tensor evaluate(const Operands<Lanes>& tiles) {
    using Integers = PlainLanes<typename Lanes::Value>;
    const auto result = tiles.temporaries[Free];
    const auto a = Both::First::evaluate(tiles);
    const auto b = Both::Second::evaluate(tiles);
    AscendC::Sub(result, a, b, tiles.count);
    settle();
    Integers::multiply(result, result, tiles.inputs[C], tiles.count);
    Integers::add(result, result, b, tiles.count);
    return result;
  }
};

}  // namespace ascend
}  // namespace tilecast
