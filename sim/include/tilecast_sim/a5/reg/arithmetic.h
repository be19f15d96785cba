// The register API's arithmetic, bit operations and comparisons.
#pragma once

#include "tilecast_sim/a5/algorithms.h"
#include "tilecast_sim/a5/reg/forms.h"

namespace AscendC {
namespace Reg {

#define TILECAST_REG_SPECIFIC_MODE(name)            \
  struct name##SpecificMode {                       \
    MaskMergeMode mrgMode = MaskMergeMode::ZEROING; \
    name##Algo algo = name##Algo::INTRINSIC;        \
  };
TILECAST_REG_SPECIFIC_MODE(Exp)
TILECAST_REG_SPECIFIC_MODE(Ln)
TILECAST_REG_SPECIFIC_MODE(Log)
TILECAST_REG_SPECIFIC_MODE(Log2)
TILECAST_REG_SPECIFIC_MODE(Log10)
#undef TILECAST_REG_SPECIFIC_MODE

struct DivSpecificMode {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  bool precisionMode = false;
  DivAlgo algo = DivAlgo::INTRINSIC;
};

struct SqrtSpecificMode {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  bool precisionMode = false;
  SqrtAlgo algo = SqrtAlgo::INTRINSIC;
};

}  // namespace Reg
}  // namespace AscendC

namespace tilecast_sim {
namespace reg {

/// What a MaskMergeMode, or a pointer to a specific mode, asks for.
struct Precision {
  AscendC::Reg::MaskMergeMode merging;
  bool keeps_subnormals = false;
  bool is_compensated = false;
};

constexpr Precision precision_of(AscendC::Reg::MaskMergeMode mode) { return {mode}; }

template <class Mode>
constexpr Precision precision_of(const Mode* mode) {
  return {mode->mrgMode, mode->algo == decltype(mode->algo)::PRECISION_1ULP_FTZ_FALSE};
}

constexpr Precision precision_of(const AscendC::Reg::DivSpecificMode* mode) {
  using Algo = AscendC::DivAlgo;
  const bool is_exact = mode->algo == Algo::PRECISION_0ULP_FTZ_FALSE;
  return {mode->mrgMode, is_exact || mode->algo == Algo::PRECISION_1ULP_FTZ_FALSE,
          is_exact || mode->precisionMode || mode->algo == Algo::PRECISION_0ULP_FTZ_TRUE};
}

constexpr Precision precision_of(const AscendC::Reg::SqrtSpecificMode* mode) {
  using Algo = AscendC::SqrtAlgo;
  const bool is_exact = mode->algo == Algo::PRECISION_0ULP_FTZ_FALSE;
  return {mode->mrgMode, is_exact || mode->algo == Algo::PRECISION_1ULP_FTZ_FALSE,
          is_exact || mode->precisionMode};
}

}  // namespace reg
}  // namespace tilecast_sim

namespace AscendC {
namespace Reg {

#define TILECAST_REG_BINARY(name, lane, types, may_merge)                                \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class R> \
  TILECAST_THIN void name(R& dst, R& a, R& b, MaskReg& mask, TILECAST_HERE) {            \
    TILECAST_REG_TAKES(name, T, R, types);                                               \
    TILECAST_REG_MODE(name, mode, may_merge);                                            \
    TILECAST_REG_FORM(name, R, mode == MaskMergeMode::MERGING);                          \
    compute(form, Lane::lane, dst.reg, a.reg, b.reg, mask, site);                        \
  }

TILECAST_REG_BINARY(Add, add, kReals | kComplex, true)
TILECAST_REG_BINARY(Sub, subtract, kReals | kComplex, false)
TILECAST_REG_BINARY(Mul, multiply, (kReals | kComplex) & ~kB8, false)
TILECAST_REG_BINARY(Max, maximum, kReals, true)
TILECAST_REG_BINARY(Min, minimum, kReals, true)
TILECAST_REG_BINARY(And, bit_and, kIntegers | kTypes<bool>, false)
TILECAST_REG_BINARY(Or, bit_or, kIntegers | kTypes<bool>, false)
TILECAST_REG_BINARY(Xor, bit_xor, kIntegers | kTypes<bool>, false)
TILECAST_REG_BINARY(Prelu, leaky_relu, kHalfOrFloat, false)
TILECAST_REG_BINARY(MulAddDst, add_product, kReals & ~kB8, false)
TILECAST_REG_BINARY(Mula, add_product, kReals & ~kB8, false)
TILECAST_REG_BINARY(MulDstAdd, scale_and_add, kFloats, false)
TILECAST_REG_BINARY(FusedMulDstAdd, scale_and_add, kFloats, false)
TILECAST_REG_BINARY(AbsSub, distance, kHalfOrFloat | kTypes<int64_t>, false)
TILECAST_REG_BINARY(FusedAbsSub, distance, kHalfOrFloat | kTypes<int64_t>, false)
#undef TILECAST_REG_BINARY

#define TILECAST_REG_UNARY(name, lane, types)                                            \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class R> \
  TILECAST_THIN void name(R& dst, R& src, MaskReg& mask, TILECAST_HERE) {                \
    TILECAST_REG_TAKES(name, T, R, types);                                               \
    TILECAST_REG_MODE(name, mode, false);                                                \
    TILECAST_REG_FORM(name, R, false);                                                   \
    compute(form, Lane::lane, dst.reg, src.reg, nullptr, mask, site);                    \
  }

TILECAST_REG_UNARY(Abs, absolute, kSigned | kHalfOrFloat)
TILECAST_REG_UNARY(Neg, negate, kSigned | kHalfOrFloat)
TILECAST_REG_UNARY(Relu, relu, (kTypes<int32_t, int64_t> | kHalfOrFloat))
TILECAST_REG_UNARY(Not, bit_not, kIntegers | kHalfOrFloat)
#undef TILECAST_REG_UNARY

template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,
          class R, class Source>
TILECAST_THIN void Abs(R& dst, Source& src, MaskReg& mask, TILECAST_HERE) {
  TILECAST_REG_TAKES(Abs, T, R, kHalfOrFloat);
  TILECAST_REG_TAKES(Abs, U, Source, kComplex);
  static_assert(sizeof(Element<Source>) == 2 * sizeof(Element<R>),
                "Reg::Abs of a complex number gives the type of its parts");
  TILECAST_REG_MODE(Abs, mode, false);
  TILECAST_REG_FORM(Abs, Source, false);
  complex_magnitude(form, dst.reg[0], src.reg, mask, site);
}

/// Declares `form` for a `mode` that may point to a specific mode.
#define TILECAST_REG_PRECISE_FORM(name)                                                       \
  constexpr Precision precision = precision_of(mode);                                         \
  TILECAST_REG_MODE(name, precision.merging, false);                                          \
  static_assert(!precision.is_compensated || (kTypes<Element<R>> & kTypes<float, complex64>), \
                "only float has the modes of Reg::" #name " that round correctly");           \
  TILECAST_REG_FORM(name, R, false, precision.keeps_subnormals, precision.is_compensated)

template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, class R>
TILECAST_THIN void Div(R& dst, R& a, R& b, MaskReg& mask, TILECAST_HERE) {
  TILECAST_REG_TAKES(Div, T, R, (kIntegers & ~kB8) | kHalfOrFloat | kComplex);
  TILECAST_REG_PRECISE_FORM(Div);
  compute(form, Lane::divide, dst.reg, a.reg, b.reg, mask, site);
}

#define TILECAST_REG_FUNCTION(name, lane)                                       \
  template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, class R> \
  TILECAST_THIN void name(R& dst, R& src, MaskReg& mask, TILECAST_HERE) {       \
    TILECAST_REG_TAKES(name, T, R, kHalfOrFloat);                               \
    TILECAST_REG_PRECISE_FORM(name);                                            \
    compute(form, Lane::lane, dst.reg, src.reg, nullptr, mask, site);           \
  }

TILECAST_REG_FUNCTION(Exp, exp)
TILECAST_REG_FUNCTION(Sqrt, sqrt)
TILECAST_REG_FUNCTION(Ln, log)
TILECAST_REG_FUNCTION(Log, log)
TILECAST_REG_FUNCTION(Log2, log2)
TILECAST_REG_FUNCTION(Log10, log10)
#undef TILECAST_REG_FUNCTION
#undef TILECAST_REG_PRECISE_FORM

#define TILECAST_REG_WITH_SCALAR(name, lane, types)                                               \
  template <class T = DefaultType, class U, MaskMergeMode mode = MaskMergeMode::ZEROING, class R> \
  TILECAST_THIN void name(R& dst, R& src, U scalar, MaskReg& mask, TILECAST_HERE) {               \
    TILECAST_REG_TAKES(name, T, R, types);                                                        \
    static_assert((kTypes<U> & (types)) != 0, "Reg::" #name " takes no scalar of this type");     \
    TILECAST_REG_MODE(name, mode, false);                                                         \
    TILECAST_REG_FORM(name, R, false);                                                            \
    const auto value = static_cast<Element<R>>(scalar);                                           \
    compute_with_scalar(form, Lane::lane, dst.reg, src.reg, &value, mask, site);                  \
  }

TILECAST_REG_WITH_SCALAR(Adds, add, kReals | kComplex)
TILECAST_REG_WITH_SCALAR(Muls, multiply, (kIntegers & ~kB8) | kHalfOrFloat | kComplex)
TILECAST_REG_WITH_SCALAR(Maxs, maximum, kReals)
TILECAST_REG_WITH_SCALAR(Mins, minimum, kReals)
TILECAST_REG_WITH_SCALAR(LeakyRelu, leaky_relu, kHalfOrFloat)
TILECAST_REG_WITH_SCALAR(Axpy, add_product, kHalfOrFloat | kB64)
#undef TILECAST_REG_WITH_SCALAR

#define TILECAST_REG_SHIFTS(name, lane)                                                           \
  template <class T = DefaultType, class U = DefaultType,                                         \
            MaskMergeMode mode = MaskMergeMode::ZEROING, class R, class Counts>                   \
  TILECAST_THIN void name(R& dst, R& src, Counts& counts, MaskReg& mask, TILECAST_HERE) {         \
    TILECAST_REG_TAKES(name, T, R, kIntegers);                                                    \
    TILECAST_REG_TAKES(name, U, Counts, kSigned);                                                 \
    static_assert(sizeof(Element<R>) == sizeof(Element<Counts>) && R::REG_NUM == Counts::REG_NUM, \
                  "the counts of Reg::" #name " must be as wide as its values");                  \
    TILECAST_REG_MODE(name, mode, false);                                                         \
    TILECAST_REG_FORM(name, R, false);                                                            \
    compute(form, Lane::lane, dst.reg, src.reg, counts.reg, mask, site);                          \
  }                                                                                               \
  template <class T = DefaultType, class U, MaskMergeMode mode = MaskMergeMode::ZEROING, class R> \
  TILECAST_THIN void name##s(R& dst, R& src, U count, MaskReg& mask, TILECAST_HERE) {             \
    TILECAST_REG_TAKES(name##s, T, R, kIntegers);                                                 \
    static_assert(kTypes<U> == kTypes<int16_t>, "the count of Reg::" #name "s is an int16_t");    \
    TILECAST_REG_MODE(name##s, mode, false);                                                      \
    TILECAST_REG_FORM(name##s, R, false);                                                         \
    const auto value = static_cast<Element<R>>(count < 64 ? count : 64);                          \
    compute_with_scalar(form, Lane::lane, dst.reg, src.reg, &value, mask, site);                  \
  }

TILECAST_REG_SHIFTS(ShiftLeft, shift_left)
TILECAST_REG_SHIFTS(ShiftRight, shift_right)
#undef TILECAST_REG_SHIFTS

template <class T = DefaultType, class R>
TILECAST_THIN void Mull(R& low, R& high, R& a, R& b, MaskReg& mask, TILECAST_HERE) {
  TILECAST_REG_TAKES(Mull, T, R, kB32);
  TILECAST_REG_FORM(Mull, R, false);
  multiply_long(form, low.reg[0], high.reg[0], a.reg[0], b.reg[0], mask, site);
}

#define TILECAST_REG_CARRIES(name, with_carry_in, subtracts)                                       \
  template <class T = DefaultType, class R>                                                        \
  TILECAST_THIN void name(MaskReg& carry, R& dst, R& a, R& b, MaskReg& mask, TILECAST_HERE) {      \
    TILECAST_REG_TAKES(name, T, R, kB32);                                                          \
    TILECAST_REG_FORM(name, R, false);                                                             \
    add_with_carry(form, subtracts, carry, dst.reg[0], a.reg[0], b.reg[0], nullptr, mask, site);   \
  }                                                                                                \
  template <class T = DefaultType, class R>                                                        \
  TILECAST_THIN void with_carry_in(MaskReg& carry, R& dst, R& a, R& b, MaskReg& in, MaskReg& mask, \
                                   TILECAST_HERE) {                                                \
    TILECAST_REG_TAKES(with_carry_in, T, R, kB32);                                                 \
    TILECAST_REG_FORM(with_carry_in, R, false);                                                    \
    add_with_carry(form, subtracts, carry, dst.reg[0], a.reg[0], b.reg[0], &in, mask, site);       \
  }

TILECAST_REG_CARRIES(Add, AddC, false)
TILECAST_REG_CARRIES(Sub, SubC, true)
TILECAST_REG_CARRIES(AddCarryOut, AddCarryOuts, false)
TILECAST_REG_CARRIES(SubCarryOut, SubCarryOuts, true)
#undef TILECAST_REG_CARRIES

template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, class R>
TILECAST_THIN void Compare(MaskReg& dst, R& a, R& b, MaskReg& mask, TILECAST_HERE) {
  TILECAST_REG_TAKES(Compare, T, R, kReals);
  TILECAST_REG_FORM(Compare, R, false);
  tilecast_sim::reg::compare(form, mode, dst, a.reg, b.reg, mask, site);
}

#define TILECAST_REG_COMPARES(name)                                                       \
  template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, class R, class U>          \
  TILECAST_THIN void name(MaskReg& dst, R& src, U scalar, MaskReg& mask, TILECAST_HERE) { \
    TILECAST_REG_TAKES(name, T, R, kReals);                                               \
    TILECAST_REG_FORM(name, R, false);                                                    \
    const auto value = static_cast<Element<R>>(scalar);                                   \
    compare_with_scalar(form, mode, dst, src.reg, &value, mask, site);                    \
  }

TILECAST_REG_COMPARES(Compares)
TILECAST_REG_COMPARES(CompareScalar)
#undef TILECAST_REG_COMPARES

}  // namespace Reg
}  // namespace AscendC
