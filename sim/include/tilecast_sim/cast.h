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
enum class Fusion : uint8_t { add_relu, subtract_relu, multiply };
void fused_cast(Fusion fusion, const Call& call);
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

// `allowed` is about T, the result's type, and U, that of the sources.
#define TILECAST_FUSED(Name, fusion, allowed, pairs)                                           \
  template <class T, class U, bool isSetMask = true>                                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, \
            tilecast_sim::Mask mask, int64_t repeats, const BinaryRepeatParams& params,        \
            TILECAST_HERE) {                                                                   \
    TILECAST_FUSE(Name, fusion, allowed, pairs,                                                \
                  lw::strided(mask.repeated(repeats, isSetMask), params));                     \
  }                                                                                            \
  template <class T, class U>                                                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, \
            int64_t count, TILECAST_HERE) {                                                    \
    TILECAST_FUSE(Name, fusion, allowed, pairs, lw::dense(count));                             \
  }
#define TILECAST_FUSE(Name, fusion, allowed, pairs, layout)                  \
  namespace lw = tilecast_sim::lanewise;                                     \
  using tilecast_sim::is_among;                                              \
  static_assert(allowed, "on Atlas A2/A3, " #Name " goes only from " pairs); \
  lw::fused_cast(lw::Fusion::fusion,                                         \
                 {#Name, lw::operand(dst), lw::operand(src0), lw::operand(src1), layout, site})
#define TILECAST_RELU_CAST(Name, fusion)                                     \
  TILECAST_FUSED(Name, fusion,                                               \
                 ((is_among<T, int8_t>() && is_among<U, half, int16_t>()) || \
                  (is_among<T, half>() && is_among<U, float>())),            \
                 "half or int16_t to int8_t, and from float to half")

TILECAST_RELU_CAST(AddReluCast, add_relu)
TILECAST_RELU_CAST(SubReluCast, subtract_relu)
TILECAST_FUSED(MulCast, multiply, (is_among<T, int8_t, uint8_t>() && is_among<U, half>()),
               "half to int8_t or uint8_t")
TILECAST_FUSED(AddDeqRelu, add_relu, (is_among<T, half>() && is_among<U, int32_t>()),
               "int32_t to half")

#undef TILECAST_RELU_CAST
#undef TILECAST_FUSE
#undef TILECAST_FUSED

template <bool isSetMask>
void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0,
                const LocalTensor<int32_t>& src1, tilecast_sim::Mask mask, int64_t repeats,
                const BinaryRepeatParams& params, TILECAST_HERE) {
  AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, repeats, params, site);
}

/// The factor of later casts from int32_t to half.
inline void SetDeqScale(half scale, TILECAST_HERE) {
  tilecast_sim::lanewise::set_deq_scale(scale, site);
}

template <class T, class U = uint64_t>
U GetScalarBitcodeValue(T value) {
  U bits = U();
  __builtin_memcpy(static_cast<void*>(&bits), &value,
                   sizeof(T) < sizeof(U) ? sizeof(T) : sizeof(U));
  return bits;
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
