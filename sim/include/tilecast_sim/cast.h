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
  CAST_HYBRID,
  UNKNOWN = 0xFF
};

}  // namespace AscendC

namespace tilecast_sim {
namespace lanewise {

void cast(AscendC::RoundMode mode, const Call& call);
enum class Fusion : uint8_t { add_relu, subtract_relu, multiply };
void fused_cast(Fusion fusion, const Call& call);
void cast_scalar(float value, AscendC::RoundMode mode, Type to, void* result);
void set_deq_scale(float scale, Site site);

template <class To, class From>
void cast(const AscendC::LocalTensor<To>& dst, const AscendC::LocalTensor<From>& src,
          AscendC::RoundMode mode, const Layout& layout, Site site) {
  TILECAST_REQUIRE(target::cast_modes(type_of<From>(), type_of<To>()) != 0, TILECAST_PRODUCT
                   " has no Cast between these types: take two steps, through half for "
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

// T is the result's type, and U that of the sources.
#define TILECAST_FUSED(Name, fusion)                                                           \
  template <class T, class U, bool isSetMask = true>                                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, \
            tilecast_sim::Mask mask, int64_t repeats, const BinaryRepeatParams& params,        \
            TILECAST_HERE) {                                                                   \
    TILECAST_FUSE(Name, fusion, lw::strided(mask.repeated(repeats, isSetMask), params));       \
  }                                                                                            \
  template <class T, class U>                                                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, \
            int64_t count, TILECAST_HERE) {                                                    \
    TILECAST_FUSE(Name, fusion, lw::dense(count));                                             \
  }
#define TILECAST_FUSE(Name, fusion, layout)                  \
  namespace lw = tilecast_sim::lanewise;                     \
  TILECAST_RUNS_ON_PAIR(T, U, #Name, TILECAST_PAIRS_##Name); \
  lw::fused_cast(lw::Fusion::fusion,                         \
                 {#Name, lw::operand(dst), lw::operand(src0), lw::operand(src1), layout, site})

TILECAST_FUSED(AddReluCast, add_relu)
TILECAST_FUSED(SubReluCast, subtract_relu)
TILECAST_FUSED(MulCast, multiply)
TILECAST_FUSED(AddDeqRelu, add_relu)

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
U ScalarCast(T value, TILECAST_HERE) {
  static_assert(std::is_same<T, float>::value &&
                    (std::is_same<U, half>::value
                         ? mode == RoundMode::CAST_ODD
                         : std::is_same<U, int32_t>::value && mode >= RoundMode::CAST_RINT &&
                               mode <= RoundMode::CAST_ROUND),
                "on " TILECAST_PRODUCT
                ", a scalar Cast goes from float to half with CAST_ODD, or to int32_t "
                "with CAST_RINT, CAST_FLOOR, CAST_CEIL or CAST_ROUND");
  if (!tilecast_sim::target::kHasScalarCast)
    tilecast_sim::report_lack(TILECAST_PRODUCT " has no scalar Cast", site);
  U result;
  tilecast_sim::lanewise::cast_scalar(value, mode, tilecast_sim::type_of<U>(), &result);
  return result;
}

template <class T, class U, RoundMode mode>
U Cast(T value, TILECAST_HERE) {
  return ScalarCast<T, U, mode>(value, site);
}

}  // namespace AscendC
