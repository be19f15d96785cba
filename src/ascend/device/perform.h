// Makes the vector call that an Action describes. An export spells out the same calls: see spell.h.
#pragma once

#include "ascend/calls.h"
#include "ascend/shipped/device/choices.h"
#include "ascend/shipped/device/join_ops.h"
#include "ascend/shipped/device/words.h"
#include "kernel_operator.h"

namespace tilecast {
namespace ascend {

/// The tensors of one call, in the order of `VectorCall`. Those that it lacks may be anything.
struct CallTensors {
  AscendC::LocalTensor<uint8_t> to;
  AscendC::LocalTensor<uint8_t> a;
  AscendC::LocalTensor<uint8_t> b;
  AscendC::LocalTensor<uint8_t> c;
};

namespace performing {

template <class T>
__aicore__ inline AscendC::LocalTensor<T> as(const AscendC::LocalTensor<uint8_t>& bytes) {
  return bytes.ReinterpretCast<T>();
}

template <class T, class Run>
__aicore__ inline void pick_arithmetic(Opcode opcode, const Run& run) {
  switch (opcode) {
    case Opcode::add:
      return run.template with<AddOp, T>();
    case Opcode::sub:
      return run.template with<SubOp, T>();
    case Opcode::mul:
      return run.template with<MulOp, T>();
    case Opcode::max:
      return run.template with<MaxOp, T>();
    default:
      return run.template with<MinOp, T>();
  }
}

/// For a call that can join.
template <class Run>
__aicore__ inline void pick_two_sources(const Action& action, const Run& run) {
  if (action.opcode == Opcode::bit_and) return run.template with<AndOp, uint16_t>();
  if (action.opcode == Opcode::bit_or) return run.template with<OrOp, uint16_t>();
  if (action.opcode == Opcode::div) {
    if (action.lane == Lane::f16) return run.template with<DivOp, half>();
    return run.template with<DivOp, float>();
  }
  switch (action.lane) {
    case Lane::f32:
      return pick_arithmetic<float>(action.opcode, run);
    case Lane::f16:
      return pick_arithmetic<half>(action.opcode, run);
    case Lane::i32:
      return pick_arithmetic<int32_t>(action.opcode, run);
    default:
      return pick_arithmetic<int16_t>(action.opcode, run);
  }
}

template <class Tile>
struct Joined {
  template <class Op, class T>
  __aicore__ inline void with() const {
    tile.template join<Op, T>(join, as<T>(on.to), as<T>(on.a), as<T>(on.b));
  }

  Tile& tile;
  int join;
  const CallTensors& on;
};

/// A comparison or a Select that is a join.
template <class T>
__aicore__ inline void choose(const Action& action, const CallTensors& on, uint32_t scalar_bits,
                              const Sweeps& it) {
  const T number = AscendC::GetScalarBitcodeValue<uint32_t, T>(scalar_bits);
  if (action.opcode == Opcode::compare_scalar)
    return join_compare(it, on.to, as<T>(on.a), number, static_cast<AscendC::CMPMODE>(action.mode));
  if (action.opcode == Opcode::select)
    return join_select(it, as<T>(on.to), on.a, as<T>(on.b), as<T>(on.c));
  join_select(it, as<T>(on.to), on.a, as<T>(on.b), number);
}

struct Counted {
  template <class T>
  __aicore__ inline int32_t lanes() const {
    return static_cast<int32_t>(count * action.bits / (8 * sizeof(T)));
  }

  template <class T>
  __aicore__ inline T scalar() const {
    return AscendC::GetScalarBitcodeValue<uint32_t, T>(scalar_bits);
  }

  template <class Op, class T>
  __aicore__ inline void with() const {
    Op::call(as<T>(on.to), as<T>(on.a), as<T>(on.b), lanes<T>());
  }

  template <class T>
  __aicore__ inline void with_scalar() const {
    const AscendC::LocalTensor<T> to = as<T>(on.to);
    switch (action.opcode) {
      case Opcode::adds:
        return AscendC::Adds(to, as<T>(on.a), scalar<T>(), lanes<T>());
      case Opcode::muls:
        return AscendC::Muls(to, as<T>(on.a), scalar<T>(), lanes<T>());
      case Opcode::maxs:
        return AscendC::Maxs(to, as<T>(on.a), scalar<T>(), lanes<T>());
      case Opcode::mins:
        return AscendC::Mins(to, as<T>(on.a), scalar<T>(), lanes<T>());
      default:
        return AscendC::Duplicate(to, scalar<T>(), lanes<T>());
    }
  }

  __aicore__ inline void with_scalar() const {
    switch (action.lane) {
      case Lane::f32:
        return with_scalar<float>();
      case Lane::f16:
        return with_scalar<half>();
      case Lane::i32:
        return with_scalar<int32_t>();
      default:
        return with_scalar<int16_t>();
    }
  }

  template <class T>
  __aicore__ inline void shift() const {
    constexpr uint32_t kWidth = 8 * sizeof(T);
    const auto wanted = static_cast<uint32_t>(scalar<T>());
    const auto by = static_cast<T>(wanted < kWidth ? wanted : kWidth);
    if (action.opcode == Opcode::shift_left) {
      AscendC::ShiftLeft(as<T>(on.to), as<T>(on.a), by, lanes<T>());
    } else {
      AscendC::ShiftRight(as<T>(on.to), as<T>(on.a), by, lanes<T>());
    }
  }

  __aicore__ inline void shift() const {
    switch (action.lane) {
      case Lane::i32:
        return shift<int32_t>();
      case Lane::u32:
        return shift<uint32_t>();
      case Lane::i16:
        return shift<int16_t>();
      default:
        return shift<uint16_t>();
    }
  }

  template <class T>
  __aicore__ inline void compare() const {
    const auto relation = static_cast<AscendC::CMPMODE>(action.mode);
    if (action.opcode == Opcode::compare) {
      AscendC::Compare(on.to, as<T>(on.a), as<T>(on.b), relation, count);
    } else {
      AscendC::CompareScalar(on.to, as<T>(on.a), scalar<T>(), relation, count);
    }
  }

  __aicore__ inline void compare() const {
    switch (action.lane) {
      case Lane::f32:
        return compare<float>();
      case Lane::f16:
        return compare<half>();
      default:
        return compare<int32_t>();
    }
  }

  /// The calls that take only floats.
  template <class T>
  __aicore__ inline void on_floats() const {
    using AscendC::SELMODE;
    const AscendC::LocalTensor<T> to = as<T>(on.to);
    switch (action.opcode) {
      case Opcode::abs:
        return AscendC::Abs(to, as<T>(on.a), lanes<T>());
      case Opcode::exp:
        return AscendC::Exp(to, as<T>(on.a), lanes<T>());
      case Opcode::ln:
        return AscendC::Ln(to, as<T>(on.a), lanes<T>());
      case Opcode::sqrt:
        return AscendC::Sqrt(to, as<T>(on.a), lanes<T>());
      case Opcode::axpy:
        return AscendC::Axpy(to, as<T>(on.b), scalar<T>(), lanes<T>());
      case Opcode::fused_mul_add:
        return AscendC::FusedMulAdd(to, as<T>(on.b), as<T>(on.c), lanes<T>());
      case Opcode::select:
        return AscendC::Select(to, on.a, as<T>(on.b), as<T>(on.c), SELMODE::VSEL_TENSOR_TENSOR_MODE,
                               count);
      default:
        return AscendC::Select(to, on.a, as<T>(on.b), scalar<T>(), SELMODE::VSEL_TENSOR_SCALAR_MODE,
                               count);
    }
  }

  template <class To, class From>
  __aicore__ inline void cast() const {
    AscendC::Cast(as<To>(on.to), as<From>(on.a), static_cast<AscendC::RoundMode>(action.mode),
                  count);
  }

  __aicore__ inline void cast_from_float() const {
    switch (action.result_lane) {
      case Lane::f16:
        return cast<half, float>();
      case Lane::bf16:
        return cast<bfloat16_t, float>();
      case Lane::i16:
        return cast<int16_t, float>();
      case Lane::i32:
        return cast<int32_t, float>();
      default:
        return cast<float, float>();
    }
  }

  __aicore__ inline void cast_from_half() const {
    switch (action.result_lane) {
      case Lane::i8:
        return cast<int8_t, half>();
      case Lane::u8:
        return cast<uint8_t, half>();
      case Lane::i16:
        return cast<int16_t, half>();
      case Lane::i32:
        return cast<int32_t, half>();
      default:
        return cast<float, half>();
    }
  }

  __aicore__ inline void cast() const {
    const bool to_float = action.result_lane == Lane::f32;
    switch (action.lane) {
      case Lane::f32:
        return cast_from_float();
      case Lane::f16:
        return cast_from_half();
      case Lane::bf16:
        return cast<float, bfloat16_t>();
      case Lane::i8:
        return cast<half, int8_t>();
      case Lane::u8:
        return cast<half, uint8_t>();
      case Lane::i16:
        return to_float ? cast<float, int16_t>() : cast<half, int16_t>();
      default:
        return to_float ? cast<float, int32_t>() : cast<int16_t, int32_t>();
    }
  }

  const Action& action;
  const CallTensors& on;
  uint32_t scalar_bits;
  uint32_t count;
};

}  // namespace performing

/// Makes one call on `count` elements of the formula, with no barrier before or after it. A call
/// that `overwrites_first` reads `to` and not `a`.
__aicore__ inline void perform(const Action& action, const CallTensors& on, uint32_t scalar_bits,
                               uint32_t count) {
  using performing::as;
  const performing::Counted call = {action, on, scalar_bits, count};
  switch (action.opcode) {
    case Opcode::add:
    case Opcode::sub:
    case Opcode::mul:
    case Opcode::div:
    case Opcode::max:
    case Opcode::min:
    case Opcode::bit_and:
    case Opcode::bit_or:
      return performing::pick_two_sources(action, call);
    case Opcode::adds:
    case Opcode::muls:
    case Opcode::maxs:
    case Opcode::mins:
    case Opcode::duplicate:
      return call.with_scalar();
    case Opcode::shift_left:
    case Opcode::shift_right:
      return call.shift();
    case Opcode::bit_not:
      return AscendC::Not(as<uint16_t>(on.to), as<uint16_t>(on.a), call.lanes<uint16_t>());
    case Opcode::cast:
      return call.cast();
    case Opcode::compare:
    case Opcode::compare_scalar:
      return call.compare();
    case Opcode::low_words:
      return take_words<0>(as<int32_t>(on.to), as<int32_t>(on.a), count);
    case Opcode::high_words:
      return take_words<1>(as<int32_t>(on.to), as<int32_t>(on.a), count);
    case Opcode::join_words:
      return join_words(as<int32_t>(on.to), as<int32_t>(on.a), as<int32_t>(on.b), count);
    default:
      return action.lane == Lane::f16 ? call.on_floats<half>() : call.on_floats<float>();
  }
}

/// The same for a call that is a join of the tile.
template <class Tile>
__aicore__ inline void perform_join(const Action& action, const CallTensors& on,
                                    uint32_t scalar_bits, Tile& tile, int join) {
  using performing::choose;
  if (can_join(action.opcode))
    return performing::pick_two_sources(action, performing::Joined<Tile>{tile, join, on});
  if (action.lane == Lane::f16) return choose<half>(action, on, scalar_bits, tile.sweeps(join));
  choose<float>(action, on, scalar_bits, tile.sweeps(join));
}

}  // namespace ascend
}  // namespace tilecast
