#include "cpu/loop/action.h"

#include <algorithm>
#include <cstring>

#include "core/float16.h"
#include "cpu/loop/loop.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/loop/action.cpp"
#include <hwy/foreach_target.h>  // Includes this file once per instruction set.

#include <hwy/highway.h>

#include "cpu/loop/operations-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilecast::cpu::HWY_NAMESPACE {
namespace operations {
namespace {

using std::int16_t, std::int32_t, std::int64_t, std::int8_t;
using std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;

template <class T>
constexpr int kInLine = kLineBytes / static_cast<int>(sizeof(T));

template <class T>
struct Cursor {
  HWY_INLINE Cursor(const Place& place, std::byte* const* bases)
      : at(bases[place.base] + place.offset), step(place.step) {}
  HWY_INLINE T* operator+(int i) const { return reinterpret_cast<T*>(at) + i; }
  HWY_INLINE void advance() { at += step; }

  std::byte* at;
  std::ptrdiff_t step;
};

template <Op O, int Arity, class To, class From = To>
void map(const Action& action, std::byte* const* bases, int64_t count) {
  using Widest = std::conditional_t<(sizeof(To) > sizeof(From)), To, From>;
  using Tag = hn::ScalableTag<Widest>;
  const hn::Rebind<To, Tag> to;
  const hn::Rebind<From, Tag> from;
  const int shift = action.shift;
  Cursor<To> result(action.result, bases);
  Cursor<From> a(action.operands[0], bases);
  Cursor<From> b(action.operands[Arity > 1 ? 1 : 0], bases);
  Cursor<From> c(action.operands[Arity > 2 ? 2 : 0], bases);
  for (; count > 0; count -= kInLine<Widest>) {
#pragma GCC unroll 4
    for (int i = 0; i < kInLine<Widest>; i += static_cast<int>(hn::MaxLanes(Tag()))) {
      hn::StoreU(operate<O>(to, hn::LoadU(from, a + i), hn::LoadU(from, b + i),
                            hn::LoadU(from, c + i), shift),
                 to, result + i);
    }
    result.advance();
    a.advance();
    b.advance();
    c.advance();
  }
}

/// A plain loop, for the compiler to vectorise.
template <class To, class From, To (*Convert)(From)>
void map_plainly(const Action& action, std::byte* const* bases, int64_t count) {
  Cursor<To> result(action.result, bases);
  Cursor<From> a(action.operands[0], bases);
  for (; count > 0; count -= kInLine<float>) {
    From from[kInLine<float>];
    To to[kInLine<float>];
    std::memcpy(from, a.at, sizeof from);
    for (int i = 0; i < kInLine<float>; ++i) to[i] = Convert(from[i]);
    std::memcpy(result.at, to, sizeof to);
    result.advance();
    a.advance();
  }
}

/// Highway's f16 conversions are right only where the hardware does them.
template <Op O, class To, class From, To (*Convert)(From)>
Routine half_conversion() {
  if constexpr (kHasFmaAndHalves) {
    return map<O, 1, To, From>;
  } else {
    return map_plainly<To, From, Convert>;
  }
}

template <class T>
void fill(const Action& action, std::byte* const* bases, int64_t /*count*/) {
  const hn::ScalableTag<T> tag;
  const Cursor<T> result(action.result, bases);
  T value;
  std::memcpy(&value, Cursor<T>(action.operands[0], bases).at, sizeof value);
  for (int i = 0; i < kInLine<T>; i += static_cast<int>(hn::MaxLanes(tag))) {
    hn::StoreU(hn::Set(tag, value), tag, result + i);
  }
}

void look_up(const Action& action, std::byte* const* bases, int64_t count) {
  const hn::ScalableTag<float> floats;
  const hn::ScalableTag<int32_t> integers;
  Cursor<float> result(action.result, bases);
  Cursor<int32_t> index(action.operands[0], bases);
  const float* table = Cursor<float>(action.operands[1], bases) + 0;
  for (; count > 0; count -= kInLine<float>) {
#pragma GCC unroll 4
    for (int i = 0; i < kInLine<float>; i += static_cast<int>(hn::MaxLanes(floats))) {
      hn::StoreU(looked_up(floats, table, hn::LoadU(integers, index + i)), floats, result + i);
    }
    result.advance();
    index.advance();
  }
}

/// Every supported CPU is little-endian.
uint64_t argument(const Place& place, const std::byte* turn, int i) {
  uint64_t bits = 0;
  std::memcpy(&bits, turn + static_cast<std::ptrdiff_t>(i) * place.size, place.size);
  return bits;
}

/// Unlike the others, this stops at exactly `count` where it has to call.
template <class T>
void call(const Action& action, std::byte* const* bases, int64_t count) {
  const hn::ScalableTag<T> tag;
  const int in_turn = action.result.step / static_cast<int>(sizeof(T));
  Cursor<T> result(action.result, bases);
  Cursor<T> mask(action.operands[0], bases);
  Cursor<T> b(action.operands[1], bases);
  Cursor<T> c(action.operands[2], bases);
  Cursor<T> otherwise(action.operands[3], bases);
  for (; count > 0; count -= in_turn) {
    for (int i = 0; i < in_turn;) {
      const int end = std::min(in_turn, i + static_cast<int>(hn::MaxLanes(tag)));
      if (end - i == static_cast<int>(hn::MaxLanes(tag)) &&
          hn::AllTrue(tag, hn::Eq(hn::LoadU(tag, mask + i), hn::Zero(tag)))) {
        hn::StoreU(hn::LoadU(tag, otherwise + i), tag, result + i);
        i = end;
      }
      for (; i < end; ++i) {
        const uint64_t bits = i < count && argument(action.operands[0], mask.at, i) != 0
                                  ? action.function(argument(action.operands[1], b.at, i),
                                                    argument(action.operands[2], c.at, i))
                                  : argument(action.operands[3], otherwise.at, i);
        std::memcpy(result + i, &bits, sizeof(T));
      }
    }
    result.advance();
    mask.advance();
    b.advance();
    c.advance();
    otherwise.advance();
  }
}

void stream(const Action& action, std::byte* const* bases, int64_t count) {
  const hn::ScalableTag<uint64_t> tag;
  Cursor<uint64_t> result(action.result, bases);
  Cursor<uint64_t> a(action.operands[0], bases);
  for (int64_t bytes = count * action.result.size; bytes > 0; bytes -= kLineBytes) {
#pragma GCC unroll 4
    for (int i = 0; i < kInLine<uint64_t>; i += static_cast<int>(hn::MaxLanes(tag))) {
      hn::Stream(hn::LoadU(tag, a + i), tag, result + i);
    }
    result.advance();
    a.advance();
  }
}

Routine by_width(Lane lane, Routine one, Routine two, Routine four, Routine eight) {
  const int bytes = bytes_of(lane);
  return bytes == 1 ? one : bytes == 2 ? two : bytes == 4 ? four : eight;
}

template <Op O, int Arity>
Routine on_unsigned(Lane lane) {
  return by_width(lane, map<O, Arity, uint8_t>, map<O, Arity, uint16_t>, map<O, Arity, uint32_t>,
                  map<O, Arity, uint64_t>);
}

template <Op O, int Arity>
Routine on_signed(Lane lane) {
  return by_width(lane, map<O, Arity, int8_t>, map<O, Arity, int16_t>, map<O, Arity, int32_t>,
                  map<O, Arity, int64_t>);
}

template <Op O, int Arity>
Routine on_floats(Lane lane) {
  return lane == Lane::f32 ? map<O, Arity, float> : map<O, Arity, double>;
}

template <Op O>
Routine wrapping(Lane lane) {
  return is_float(lane) ? on_floats<O, 2>(lane) : on_unsigned<O, 2>(lane);
}

template <Op O>
Routine ordering(Lane lane) {
  return is_float(lane) ? on_floats<O, 2>(lane) : on_signed<O, 2>(lane);
}

template <Op O, class T32, class T64>
Routine on_words(Lane lane) {
  return lane == Lane::i32 ? map<O, 2, T32> : map<O, 2, T64>;
}

template <Op O, class T8, class T16, class T32, class T64>
Routine extension(Lane lane, Lane from) {
  return by_width(
      from, by_width(lane, nullptr, map<O, 1, T16, T8>, map<O, 1, T32, T8>, map<O, 1, T64, T8>),
      by_width(lane, nullptr, nullptr, map<O, 1, T32, T16>, map<O, 1, T64, T16>),
      map<O, 1, T64, T32>, nullptr);
}

Routine truncation(Lane lane, Lane from) {
  constexpr Op kOp = Op::truncate;
  return by_width(lane,
                  by_width(from, nullptr, map<kOp, 1, uint8_t, uint16_t>,
                           map<kOp, 1, uint8_t, uint32_t>, map<kOp, 1, uint8_t, uint64_t>),
                  by_width(from, nullptr, nullptr, map<kOp, 1, uint16_t, uint32_t>,
                           map<kOp, 1, uint16_t, uint64_t>),
                  map<kOp, 1, uint32_t, uint64_t>, nullptr);
}

Routine to_float(Lane lane, Lane from) {
  constexpr Op kOp = Op::to_float;
  if (from == Lane::i32) {
    return lane == Lane::f32 ? map<kOp, 1, float, int32_t> : map<kOp, 1, double, int32_t>;
  }
  return lane == Lane::f32 ? map<kOp, 1, float, double> : map<kOp, 1, double, float>;
}

Routine find(Op op, Lane lane, Lane from) {
  using enum Op;
  // clang-format off
  switch (op) {
    case load: return on_unsigned<load, 1>(lane);
    case hold: return by_width(lane, fill<uint8_t>, fill<uint16_t>, fill<uint32_t>, fill<uint64_t>);
    case add: return wrapping<add>(lane);
    case subtract: return wrapping<subtract>(lane);
    case multiply: return wrapping<multiply>(lane);
    case minimum: return ordering<minimum>(lane);
    case maximum: return ordering<maximum>(lane);
    case minimum_unsigned: return on_unsigned<minimum, 2>(lane);
    case maximum_unsigned: return on_unsigned<maximum, 2>(lane);
    case shift_left: return on_unsigned<shift_left, 1>(lane);
    case shift_right: return on_unsigned<shift_right, 1>(lane);
    case shift_right_signed: return on_signed<shift_right, 1>(lane);
    case shift_left_by: return on_words<shift_left_by, uint32_t, uint64_t>(lane);
    case shift_right_by: return on_words<shift_right_by, uint32_t, uint64_t>(lane);
    case shift_right_signed_by: return on_words<shift_right_by, int32_t, int64_t>(lane);
    case round_high: return map<round_high, 1, uint32_t>;
    case divide: return on_floats<divide, 2>(lane);
    case sqrt: return on_floats<sqrt, 1>(lane);
    case multiply_add: return on_floats<multiply_add, 3>(lane);
    case multiply_subtract: return on_floats<multiply_subtract, 3>(lane);
    case negated_multiply_add: return on_floats<negated_multiply_add, 3>(lane);
    case round: return on_floats<round, 1>(lane);
    case floor: return on_floats<floor, 1>(lane);
    case ceil: return on_floats<ceil, 1>(lane);
    case trunc: return on_floats<trunc, 1>(lane);
    case bit_and: return on_unsigned<bit_and, 2>(lane);
    case bit_or: return on_unsigned<bit_or, 2>(lane);
    case bit_xor: return on_unsigned<bit_xor, 2>(lane);
    case and_not: return on_unsigned<and_not, 2>(lane);
    case bit_not: return on_unsigned<bit_not, 1>(lane);
    case equal: return ordering<equal>(from);
    case not_equal: return ordering<not_equal>(from);
    case less: return ordering<less>(from);
    case less_equal: return ordering<less_equal>(from);
    case select: return on_unsigned<select, 3>(lane);
    case zero_extend: return extension<zero_extend, uint8_t, uint16_t, uint32_t, uint64_t>(lane, from);
    case sign_extend: return extension<sign_extend, int8_t, int16_t, int32_t, int64_t>(lane, from);
    case truncate: return truncation(lane, from);
    case widen_high: return map<widen_high, 1, uint32_t, uint16_t>;
    case narrow_high: return map<narrow_high, 1, int16_t, int32_t>;
    case to_float: return operations::to_float(lane, from);
    case to_integer:
      return from == Lane::f32 ? map<to_integer, 1, int32_t, float> : map<to_integer, 1, int32_t, double>;
    case from_half: return half_conversion<from_half, float, uint16_t, f16_to_f32>();
    case to_half: return half_conversion<to_half, uint16_t, float, f32_to_f16>();
    case lookup: return look_up;
    case call:
      return by_width(lane, operations::call<uint8_t>, operations::call<uint16_t>,
                      operations::call<uint32_t>, operations::call<uint64_t>);
    case uniform: case constant: case reinterpret: break;
  }
  // clang-format on
  return nullptr;
}

}  // namespace
}  // namespace operations

Routine find_routine_here(Op op, Lane lane, Lane from) { return operations::find(op, lane, from); }

Routine find_streaming_copy_here() { return operations::stream; }

std::int64_t routine_target_here() { return HWY_TARGET; }

}  // namespace tilecast::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tilecast::cpu {

HWY_EXPORT(find_routine_here);
HWY_EXPORT(find_streaming_copy_here);
HWY_EXPORT(routine_target_here);

Routine find_routine(Op op, Lane lane, Lane from) {
  return HWY_DYNAMIC_DISPATCH(find_routine_here)(op, lane, from);
}

Routine find_streaming_copy() { return HWY_DYNAMIC_DISPATCH(find_streaming_copy_here)(); }

std::int64_t routine_target() { return HWY_DYNAMIC_DISPATCH(routine_target_here)(); }

}  // namespace tilecast::cpu
#endif
