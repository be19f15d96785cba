// The register API's conversions, and the fused calls that convert.
#pragma once

#include "tilecast_sim/a5/reg/forms.h"

namespace AscendC {
namespace Reg {

enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };

struct CastTrait {
  RegLayout layoutMode = RegLayout::UNKNOWN;
  SatMode satMode = SatMode::UNKNOWN;
  MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
  RoundMode roundMode = RoundMode::UNKNOWN;
};

constexpr CastTrait castTrait = {};

}  // namespace Reg

// The manual does not have these traits, but the vendor's operators use them.
#define TILECAST_TRAIT(name, saturation, rounding)                                 \
  constexpr Reg::CastTrait name = {Reg::RegLayout::ZERO, Reg::SatMode::saturation, \
                                   Reg::MaskMergeMode::ZEROING, RoundMode::rounding}
TILECAST_TRAIT(layoutZMrgZ, UNKNOWN, UNKNOWN);
TILECAST_TRAIT(layoutZMrgZRndR, UNKNOWN, CAST_RINT);
TILECAST_TRAIT(layoutZSatSMrgZ, SAT, UNKNOWN);
TILECAST_TRAIT(layoutZSatSMrgZRndR, SAT, CAST_RINT);
#undef TILECAST_TRAIT

}  // namespace AscendC

namespace tilecast_sim {
namespace reg {

constexpr TypeSet kNibbles = kTypes<int4x2_t, fp4x2_e2m1_t, fp4x2_e1m2_t>;

constexpr TypeSet cast_results(Type from) {
  switch (from) {
    case Type::i4:
      return kTypes<int16_t, half, bfloat16_t>;
    case Type::i8:
      return kTypes<int16_t, int32_t, half>;
    case Type::u8:
      return kTypes<uint16_t, uint32_t, half>;
    case Type::i16:
      return kTypes<int4x2_t, uint8_t> | kB32 | kHalfOrFloat;
    case Type::u16:
      return kTypes<uint8_t, uint32_t>;
    case Type::i32:
      return kTypes<uint8_t, int64_t, float> | kB16;
    case Type::u32:
      return kTypes<uint8_t> | kB16;
    case Type::i64:
      return kTypes<int32_t, float>;
    case Type::f16:
      return kTypes<int4x2_t, int16_t, int32_t, hifloat8_t, bfloat16_t, float> | kB8;
    case Type::bf16:
      return kTypes<fp4x2_e2m1_t, fp4x2_e1m2_t, fp8_e8m0_t, int32_t> | kHalfOrFloat;
    case Type::f32:
      return kTypes<hifloat8_t, fp8_e5m2_t, fp8_e4m3fn_t, half, bfloat16_t, int16_t, int32_t,
                    int64_t>;
    case Type::hif8:
      return kHalfOrFloat;
    case Type::f8_e4m3:
    case Type::f8_e5m2:
      return kTypes<float>;
    case Type::f8_e8m0:
    case Type::f4_e2m1:
    case Type::f4_e1m2:
      return kTypes<bfloat16_t>;
    default:
      return 0;
  }
}

/// How many elements of the narrower type have room in a lane of the wider.
template <class R, class Source>
constexpr int slots_between() {
  constexpr int to = sizeof(Element<R>) / R::REG_NUM;
  constexpr int from = sizeof(Element<Source>) / Source::REG_NUM;
  if (kTypes<Element<R>, Element<Source>> & kNibbles) return 4;
  return to > from ? to / from : from / to;
}

template <class R, class Source>
constexpr CastForm cast_form(const AscendC::Reg::CastTrait& trait) {
  return {
      kTypeOf<R>,
      kTypeOf<Source>,
      sizeof(Element<R>),
      sizeof(Element<Source>),
      R::REG_NUM + Source::REG_NUM > 2,
      static_cast<uint8_t>(slots_between<R, Source>() > 1 ? static_cast<int>(trait.layoutMode) : 0),
      trait.mrgMode == AscendC::Reg::MaskMergeMode::MERGING,
      trait.satMode == AscendC::Reg::SatMode::SAT,
      trait.roundMode == AscendC::RoundMode::UNKNOWN ? AscendC::RoundMode::CAST_RINT
                                                     : trait.roundMode};
}

}  // namespace reg
}  // namespace tilecast_sim

namespace AscendC {
namespace Reg {

template <class T = DefaultType, class U = DefaultType, const CastTrait& trait = castTrait, class R,
          class Source>
TILECAST_THIN void Cast(R& dst, Source& src, MaskReg& mask, TILECAST_HERE) {
  TILECAST_REG_TAKES(Cast, T, R, kAnyType);
  TILECAST_REG_TAKES(Cast, U, Source, kAnyType);
  if constexpr ((cast_results(kTypeOf<Source>) & kTypes<Element<R>>) == 0) {
    // The vendor's header compiles any pair, so kernels hold such calls and never reach them.
    tilecast_sim::report_lack("Reg::Cast does not convert between these two types", site);
  } else {
    constexpr CastForm form = cast_form<R, Source>(trait);
    TILECAST_REG_MODE(Cast, trait.mrgMode, true);
    static_assert(form.slot < slots_between<R, Source>(),
                  "Reg::Cast does not have this RegLayout for these types");
    static_assert(
        !form.merges || (form.slot == 0 && !(kTypes<Element<R>, Element<Source>> & kNibbles)),
        "Reg::Cast merges only with RegLayout::ZERO, and never with 4-bit types");
    static_assert(form.from != tilecast_sim::Type::f32 || form.to != tilecast_sim::Type::bf16 ||
                      trait.roundMode != RoundMode::CAST_NONE,
                  "Reg::Cast from float to bfloat16_t does not have CAST_NONE");
    tilecast_sim::reg::cast(form, dst.reg, src.reg, mask, site);
  }
}

template <class T = DefaultType, RoundMode rounding = RoundMode::CAST_NONE,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class R>
TILECAST_THIN void Truncate(R& dst, R& src, MaskReg& mask, TILECAST_HERE) {
  TILECAST_REG_TAKES(Truncate, T, R, kFloats);
  TILECAST_REG_MODE(Truncate, mode, false);
  TILECAST_REG_FORM(Truncate, R, false);
  round_to_whole(form, rounding, dst.reg[0], src.reg[0], mask, site);
}

/// Declares `conversion`, between half and float, for a fused call.
#define TILECAST_REG_FUSED_CAST(name, R, Source)                       \
  static_assert(layout == RegLayout::ZERO || layout == RegLayout::ONE, \
                "Reg::" #name " has only RegLayout::ZERO and ONE");    \
  constexpr CastForm conversion = cast_form<R, Source>(                \
      {layout, SatMode::NO_SAT, MaskMergeMode::ZEROING, RoundMode::CAST_ROUND})

#define TILECAST_REG_MULS_CAST(name)                                                          \
  template <class T = DefaultType, class U = DefaultType, class Scalar,                       \
            RegLayout layout = RegLayout::ZERO, class R, class Source>                        \
  TILECAST_THIN void name(R& dst, Source& src, Scalar scalar, MaskReg& mask, TILECAST_HERE) { \
    TILECAST_REG_TAKES(name, T, R, kTypes<half>);                                             \
    TILECAST_REG_TAKES(name, U, Source, kTypes<float>& kTypes<Scalar>);                       \
    TILECAST_REG_FUSED_CAST(name, R, Source);                                                 \
    scale_and_cast(conversion, dst.reg[0], src.reg[0], scalar, mask, site);                   \
  }

TILECAST_REG_MULS_CAST(MulsCast)
TILECAST_REG_MULS_CAST(FusedMulsCast)
#undef TILECAST_REG_MULS_CAST

#define TILECAST_REG_EXP_SUB(name)                                                            \
  template <class T = DefaultType, class U = DefaultType, RegLayout layout = RegLayout::ZERO, \
            MaskMergeMode mode = MaskMergeMode::ZEROING, class R, class Source>               \
  TILECAST_THIN void name(R& dst, Source& a, Source& b, MaskReg& mask, TILECAST_HERE) {       \
    TILECAST_REG_TAKES(name, T, R, kTypes<float>);                                            \
    TILECAST_REG_TAKES(name, U, Source, kHalfOrFloat);                                        \
    TILECAST_REG_MODE(name, mode, false);                                                     \
    TILECAST_REG_FUSED_CAST(name, R, Source);                                                 \
    exp_of_difference(conversion, dst.reg[0], a.reg[0], b.reg[0], mask, site);                \
  }

TILECAST_REG_EXP_SUB(ExpSub)
TILECAST_REG_EXP_SUB(FusedExpSub)
#undef TILECAST_REG_EXP_SUB
#undef TILECAST_REG_FUSED_CAST

}  // namespace Reg
}  // namespace AscendC
