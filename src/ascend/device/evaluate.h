// Turns a formula type into vector instructions on whole tiles.
#pragma once

#include "ascend/device/lanes.h"
#include "ascend/recipe.h"

namespace tilecast {
namespace ascend {

/// The tiles that a formula works on.
template <class Lanes>
struct Operands {
  using Tensor = LocalTensor<typename Lanes::Value>;

  Tensor inputs[kMaxInputs];
  Tensor temporaries[kMaxInputs];  ///< The result goes to the first.
  uint32_t count;
};

/// `evaluate` gives the tile that holds the value: an input, or temporary `Free`. Later temporaries
/// are overwritten, and earlier ones are not. `scalar` gives one i64 element.
template <class Formula, int Free = 0>
struct Evaluator;

template <int I, int Free>
struct Evaluator<formula::Input<I>, Free> {
  template <class Lanes>
  static TILECAST_DEVICE typename Operands<Lanes>::Tensor evaluate(const Operands<Lanes>& tiles) {
    return tiles.inputs[I];
  }

  static TILECAST_DEVICE uint64_t scalar(const uint64_t* inputs, const Factor* /*factors*/) {
    return inputs[I];
  }

  static TILECAST_DEVICE int32_t factor_of(int32_t /*input*/) { return 0; }
};

/// The tile has been scaled already.
template <int F, int I, int Free>
struct Evaluator<formula::Product<formula::Factor<F>, formula::Input<I>>, Free>
    : Evaluator<formula::Input<I>> {
  static TILECAST_DEVICE uint64_t scalar(const uint64_t* inputs, const Factor* factors) {
    return static_cast<uint64_t>(factors[F].integer) * inputs[I];
  }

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

  static TILECAST_DEVICE uint64_t scalar(const uint64_t* /*inputs*/, const Factor* /*factors*/) {
    return 0;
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
    Lanes::add(tiles.temporaries[Free], a, Both::Second::evaluate(tiles), tiles.count);
    return tiles.temporaries[Free];
  }

  static TILECAST_DEVICE uint64_t scalar(const uint64_t* inputs, const Factor* factors) {
    return Both::First::scalar(inputs, factors) + Both::Second::scalar(inputs, factors);
  }
};

template <class A, class B, int Free>
struct Evaluator<formula::Product<A, B>, Free> : Pair<A, B, Free> {
  using Both = Pair<A, B, Free>;

  template <class Lanes>
  static TILECAST_DEVICE typename Operands<Lanes>::Tensor evaluate(const Operands<Lanes>& tiles) {
    const auto a = Both::First::evaluate(tiles);
    Lanes::multiply(tiles.temporaries[Free], a, Both::Second::evaluate(tiles), tiles.count);
    return tiles.temporaries[Free];
  }

  static TILECAST_DEVICE uint64_t scalar(const uint64_t* inputs, const Factor* factors) {
    return Both::First::scalar(inputs, factors) * Both::Second::scalar(inputs, factors);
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

/// Gives the tile that holds the result.
template <class Formula, class Lanes>
TILECAST_DEVICE LocalTensor<typename Lanes::Value> evaluate(const Operands<Lanes>& tiles,
                                                            const Tiling& /*tiling*/,
                                                            const Reach& /*reach*/) {
  return Evaluator<Formula>::evaluate(tiles);
}

template <AscendC::HardEvent Event>
TILECAST_DEVICE void hand_over() {
  const auto id = static_cast<event_t>(GetTPipePtr()->FetchEventID(Event));
  AscendC::SetFlag<Event>(id);
  AscendC::WaitFlag<Event>(id);
}

template <class Formula>
TILECAST_DEVICE LocalTensor<int32_t> evaluate(const Operands<WordPairLanes>& tiles,
                                              const Tiling& tiling, const Reach& reach) {
  const LocalTensor<uint64_t> result = tiles.temporaries[0].ReinterpretCast<uint64_t>();
  hand_over<AscendC::HardEvent::V_S>();
  for (uint32_t line = 0; line < reach.lines; ++line) {
    const uint32_t begin = line * tiling.pitch / 2;
    for (uint32_t at = begin; at < begin + tiling.row * reach.piece / 2; ++at) {
      uint64_t inputs[kMaxInputs];
      for (int32_t i = 0; i < kMaxInputs; ++i) {
        inputs[i] = ((Formula::kReads >> i) & 1) != 0
                        ? tiles.inputs[i].ReinterpretCast<uint64_t>().GetValue(at)
                        : 0;
      }
      result.SetValue(at, Evaluator<Formula>::scalar(inputs, tiling.factors));
    }
  }
  hand_over<AscendC::HardEvent::S_V>();
  return tiles.temporaries[0];
}

}  // namespace ascend
}  // namespace tilecast
