// Conversions between types, of tensors and of scalars.
#pragma once

#include "tilecast_sim/vector_call.h"

namespace AscendC {

enum class RoundMode : uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID
};

}  // namespace AscendC

namespace tilecast_sim {
namespace lanewise {

/// A bit for each RoundMode that the chip has for this pair.
constexpr unsigned cast_modes(Type from, Type to) {
  constexpr unsigned kNone = 0x01;
  constexpr unsigned kFive = 0x3E;
  constexpr unsigned kOdd = 0x40;
  constexpr unsigned kAny = 0xFF;
  const bool is_tiny = to == Type::i4 || to == Type::i8 || to == Type::u8;
  switch (from) {
    case Type::i4:
    case Type::i8:
    case Type::u8:
      return to == Type::f16 ? kNone : 0;
    case Type::i16:
      if (to == Type::f16) return kNone | kFive;
      return to == Type::f32 ? kNone : 0;
    case Type::f16:
      if (to == Type::f32) return kNone;
      if (is_tiny) return kNone | kFive;
      return to == Type::i16 || to == Type::i32 ? kFive : 0;
    case Type::bf16:
      if (to == Type::f32) return kNone;
      return to == Type::i32 ? kFive : 0;
    case Type::i32:
      if (to == Type::f32) return kNone | kFive;
      if (to == Type::f16) return kAny;
      return to == Type::i16 || to == Type::i64 ? kNone : 0;
    case Type::f32:
      if (to == Type::f16) return kNone | kFive | kOdd;
      if (to == Type::bf16 || to == Type::f32) return kFive;
      return to == Type::i16 || to == Type::i32 || to == Type::i64 ? kFive : 0;
    case Type::i64:
      if (to == Type::i32) return kNone;
      return to == Type::f32 ? kFive : 0;
    default:
      return 0;
  }
}

void cast(AscendC::RoundMode mode, const Call& call);
void cast_scalar(float value, AscendC::RoundMode mode, Type to, void* result);
void set_deq_scale(float scale, Site site);

template <class To, class From>
void cast(const AscendC::LocalTensor<To>& dst, const AscendC::LocalTensor<From>& src,
          AscendC::RoundMode mode, const Layout& layout, Site site) {
  static_assert(cast_modes(type_of<From>(), type_of<To>()) != 0,
                "Atlas A2/A3 has no Cast between these types: take two steps, through half for "
                "8-bit types and through float for the rest");
  cast(mode, {"Cast", operand(dst), operand(src), {}, layout, site});
}

}  // namespace lanewise
}  // namespace tilecast_sim

namespace AscendC {

template <class T, class U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode,
          tilecast_sim::Mask mask, int64_t repeats, const UnaryRepeatParams& params,
          TILECAST_HERE) {
  namespace lw = tilecast_sim::lanewise;
  lw::cast(dst, src, mode, lw::strided(mask.repeated(repeats, isSetMask), params), site);
}

template <class T, class U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, int64_t count,
          TILECAST_HERE) {
  namespace lw = tilecast_sim::lanewise;
  lw::cast(dst, src, mode, lw::dense(count), site);
}

/// The factor of later casts from int32_t to half.
inline void SetDeqScale(half scale, TILECAST_HERE) {
  tilecast_sim::lanewise::set_deq_scale(scale, site);
}

inline float ToFloat(const bfloat16_t& value) { return value; }
inline bfloat16_t ToBfloat16(const float& value) { return value; }
inline float Cast(const bfloat16_t& value) { return value; }
inline bfloat16_t Cast(const float& value) { return value; }

template <class T, class U, RoundMode mode>
U ScalarCast(T value) {
  static_assert(
      std::is_same<T, float>::value &&
          (std::is_same<U, half>::value
               ? mode == RoundMode::CAST_ODD
               : std::is_same<U, int32_t>::value && mode >= RoundMode::CAST_RINT &&
                     mode <= RoundMode::CAST_ROUND),
      "on Atlas A2/A3, a scalar Cast goes from float to half with CAST_ODD, or to int32_t "
      "with CAST_RINT, CAST_FLOOR, CAST_CEIL or CAST_ROUND");
  U result;
  tilecast_sim::lanewise::cast_scalar(value, mode, tilecast_sim::type_of<U>(), &result);
  return result;
}

template <class T, class U, RoundMode mode>
U Cast(T value) {
  return ScalarCast<T, U, mode>(value);
}

}  // namespace AscendC
