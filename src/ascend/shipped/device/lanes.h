// The element types, as the vector unit computes on them. It has no arithmetic on bf16 or on bytes.
// Every Lanes type offers:
//
//   Stored, Value    an element in GM, and in the computing type
//   kHasPlanes       whether tiles must be split before they are computed on: see word_pairs.h
//   start            once, before any of the rest
//   widen            from one to the other, in a different place
//   narrow           back again; `spare` may be `from`
//   scale, add, multiply
#pragma once

#include "ascend/shipped/device/basics.h"
#include "ascend/shipped/device/word_pairs.h"
#include "ascend/shipped/lane_kind.h"

namespace tilecast {
namespace ascend {

TILECAST_DEVICE float value_of(const Factor& factor, float /*type*/) { return factor.real; }
TILECAST_DEVICE int32_t value_of(const Factor& factor, int32_t /*type*/) {
  return static_cast<int32_t>(factor.integer);
}
TILECAST_DEVICE int16_t value_of(const Factor& factor, int16_t /*type*/) {
  return static_cast<int16_t>(factor.integer);
}

/// Types that compute as they are stored. Integers wrap.
template <class T>
struct PlainLanes {
  using Stored = T;
  using Value = T;
  using Tensor = LocalTensor<T>;
  static constexpr bool kHasPlanes = false;

  static TILECAST_DEVICE void start(const Tiling& /*tiling*/, const Bytes& /*work*/) {}

  static TILECAST_DEVICE void widen(const Tensor& to, const Tensor& from, uint32_t count) {
    copy_blocks(to, from, count);
  }

  static TILECAST_DEVICE void narrow(const Tensor& to, const Tensor& from, const Tensor& /*spare*/,
                                     uint32_t count) {
    copy_blocks(to, from, count);
  }

  static TILECAST_DEVICE void scale(const Tensor& values, const Factor& factor, uint32_t count) {
    AscendC::Muls(values, values, value_of(factor, T()), count);
    settle();
  }

  static TILECAST_DEVICE void add(const Tensor& to, const Tensor& a, const Tensor& b,
                                  uint32_t count) {
    AscendC::Add(to, a, b, count);
    settle();
  }

  static TILECAST_DEVICE void multiply(const Tensor& to, const Tensor& a, const Tensor& b,
                                       uint32_t count) {
    AscendC::Mul(to, a, b, count);
    settle();
  }
};

/// For half and bfloat16_t.
template <class T>
struct FloatLanes : PlainLanes<float> {
  using Stored = T;

  static TILECAST_DEVICE void widen(const Tensor& to, const LocalTensor<T>& from, uint32_t count) {
    AscendC::Cast(to, from, RoundMode::CAST_NONE, count);
    settle();
  }

  static TILECAST_DEVICE void narrow(const LocalTensor<T>& to, const Tensor& from,
                                     const Tensor& /*spare*/, uint32_t count) {
    AscendC::Cast(to, from, RoundMode::CAST_RINT, count);
    settle();
  }
};

/// The only cast from bytes is to half, which holds them exactly. `halves` may be a 16-bit `to`.
template <class T>
TILECAST_DEVICE void widen_bytes(const LocalTensor<T>& to, const Bytes& from,
                                 const LocalTensor<half>& halves, uint32_t count) {
  AscendC::Cast(halves, from, RoundMode::CAST_NONE, count);
  settle();
  AscendC::Cast(to, halves, RoundMode::CAST_RINT, count);
  settle();
}

/// The same, but any byte other than 0 gives 1.
template <class T>
TILECAST_DEVICE void widen_truths(const LocalTensor<T>& to, const Bytes& from,
                                  const LocalTensor<half>& halves, uint32_t count) {
  widen_bytes(to, from, halves, count);
  AscendC::Mins(to, to, static_cast<T>(1), count);
  settle();
}

/// For values from 0 to 255. `spare` may be `from`.
TILECAST_DEVICE void narrow_to_bytes(const Bytes& to, const LocalTensor<int16_t>& from,
                                     const LocalTensor<int16_t>& spare, uint32_t count) {
  const LocalTensor<half> halves = spare.ReinterpretCast<half>();
  AscendC::Cast(halves, from, RoundMode::CAST_RINT, count);
  settle();
  AscendC::Cast(to, halves, RoundMode::CAST_RINT, count);
  settle();
}

/// For i8 and u8 alike: the low byte of a sum or a product does not depend on signs.
struct ByteLanes : PlainLanes<int16_t> {
  using Stored = uint8_t;

  static TILECAST_DEVICE void widen(const Tensor& to, const Bytes& from, uint32_t count) {
    widen_bytes(to, from, to.ReinterpretCast<half>(), count);
  }

  /// A cast would saturate, so the high byte is shifted out first.
  static TILECAST_DEVICE void narrow(const Bytes& to, const Tensor& from, const Tensor& spare,
                                     uint32_t count) {
    const LocalTensor<uint16_t> bits = spare.ReinterpretCast<uint16_t>();
    AscendC::ShiftLeft(bits, from.ReinterpretCast<uint16_t>(), static_cast<uint16_t>(8), count);
    settle();
    AscendC::ShiftRight(bits, bits, static_cast<uint16_t>(8), count);
    settle();
    narrow_to_bytes(to, spare, spare, count);
  }
};

struct BoolLanes : PlainLanes<int16_t> {
  using Stored = uint8_t;

  static TILECAST_DEVICE void widen(const Tensor& to, const Bytes& from, uint32_t count) {
    widen_truths(to, from, to.ReinterpretCast<half>(), count);
  }

  static TILECAST_DEVICE void narrow(const Bytes& to, const Tensor& from, const Tensor& spare,
                                     uint32_t count) {
    narrow_to_bytes(to, from, spare, count);
  }

  static TILECAST_DEVICE void add(const Tensor& to, const Tensor& a, const Tensor& b,
                                  uint32_t count) {
    AscendC::Max(to, a, b, count);
    settle();
  }
};

template <LaneKind Kind>
struct LanesOf;

#define TILECAST_LANES(kind, Lanes)                                       \
  template <>                                                             \
  struct LanesOf<LaneKind::kind> {                                        \
    using Type = Lanes;                                                   \
    static_assert(sizeof(Type::Stored) == stored_bytes(LaneKind::kind) && \
                      sizeof(Type::Value) == value_bytes(LaneKind::kind), \
                  "the host tiles by these sizes");                       \
  }
TILECAST_LANES(floats, PlainLanes<float>);
TILECAST_LANES(words, PlainLanes<int32_t>);
TILECAST_LANES(word_pairs, WordPairLanes);
TILECAST_LANES(halves_as_floats, FloatLanes<half>);
TILECAST_LANES(bfloats_as_floats, FloatLanes<bfloat16_t>);
TILECAST_LANES(halves, PlainLanes<half>);
TILECAST_LANES(shorts, PlainLanes<int16_t>);
TILECAST_LANES(bytes, ByteLanes);
TILECAST_LANES(truths, BoolLanes);
#undef TILECAST_LANES

/// A struct, so that no device function has to call `lane_kind`.
template <class Formula, Storage Type>
struct LanesChoice : LanesOf<lane_kind<Formula>(Type)> {};

template <class Formula, Storage Type>
using LanesFor = typename LanesChoice<Formula, Type>::Type;

}  // namespace ascend
}  // namespace tilecast
