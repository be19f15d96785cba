// The arithmetic on tensors that Ascend 950 adds, and the forms that take a choice of algorithm.
#pragma once

#include "tilecast_sim/a5/algorithms.h"
#include "tilecast_sim/a5/scalars.h"
#include "tilecast_sim/cast.h"
#include "tilecast_sim/vector.h"

namespace tilecast_sim {
namespace lanewise {

void truncate(AscendC::RoundMode mode, const Call& call);
/// The call's own result takes the low halves.
void multiply_long(const Operand& high, const Call& call);

}  // namespace lanewise
}  // namespace tilecast_sim

#if TILECAST_ARCH == 3510
#define TILECAST_COMPUTE(Name, op, a, b, layout, ...) \
  namespace lw = tilecast_sim::lanewise;              \
  lw::compute(lw::Op::op, {#Name, lw::operand(dst), lw::operand(a), b, layout, site, __VA_ARGS__})

// The arguments after the named ones are the parameters of the sources.
#define TILECAST_CONFIGURED(Name, op, b, Params, ...)                                          \
  template <class T, const Name##Config& config>                                               \
  void Name(const LocalTensor<T>& dst, __VA_ARGS__, int64_t count, TILECAST_HERE) {            \
    TILECAST_RUNS_ON(T, #Name, TILECAST_TYPES_##Name);                                         \
    TILECAST_COMPUTE(Name, op, src, b, lw::dense(count),                                       \
                     tilecast_sim::keeps_subnormals(config.algo));                             \
  }                                                                                            \
  template <class T, bool isSetMask, const Name##Config& config>                               \
  void Name(const LocalTensor<T>& dst, __VA_ARGS__, tilecast_sim::Mask mask, int64_t repeats,  \
            const Params& params, TILECAST_HERE) {                                             \
    TILECAST_RUNS_ON(T, #Name, TILECAST_TYPES_##Name);                                         \
    TILECAST_COMPUTE(Name, op, src, b, lw::strided(mask.repeated(repeats, isSetMask), params), \
                     tilecast_sim::keeps_subnormals(config.algo));                             \
  }
#define TILECAST_UNARY(Name, op) \
  TILECAST_CONFIGURED(Name, op, {}, UnaryRepeatParams, const LocalTensor<T>& src)

// T is the result's type, and U that of the second source.
#define TILECAST_BINARY(Name, op, Source, pairs)                                  \
  template <class T, class U>                                                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0,           \
            const LocalTensor<U>& src1, int64_t count, TILECAST_HERE) {           \
    TILECAST_RUNS_ON_PAIR(T, U, #Name, TILECAST_PAIRS_##pairs);                   \
    TILECAST_COMPUTE(Name, op, src0, lw::operand(src1), lw::dense(count), false); \
  }

namespace AscendC {

TILECAST_UNARY(Exp, exp)
TILECAST_UNARY(Ln, log)
TILECAST_UNARY(Sqrt, sqrt)
TILECAST_UNARY(Rsqrt, rsqrt)
TILECAST_UNARY(Reciprocal, reciprocal)
TILECAST_CONFIGURED(Div, divide, lw::operand(divisor), BinaryRepeatParams,
                    const LocalTensor<T>& src, const LocalTensor<T>& divisor)

TILECAST_BINARY(Prelu, leaky_relu, T, FLOATS)
TILECAST_BINARY(AbsSub, absolute_difference, T, FLOATS)
TILECAST_BINARY(FusedAbsSub, absolute_difference, T, FLOATS)
TILECAST_BINARY(ExpSub, exp_of_difference, U, ExpSub)
TILECAST_BINARY(FusedExpSub, exp_of_difference, U, ExpSub)
TILECAST_BINARY(ShiftLeft, shift_left, T, SHIFTS)
TILECAST_BINARY(ShiftRight, shift_right, T, SHIFTS)

template <class T>
void Neg(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count, TILECAST_HERE) {
  TILECAST_RUNS_ON(T, "Neg", TILECAST_TYPES_Abs);
  TILECAST_COMPUTE(Neg, negate, src, {}, lw::dense(count), false);
}

template <class T, class U = Complex<T>>
void Abs(const LocalTensor<T>& dst, const LocalTensor<Complex<T>>& src, int64_t count,
         TILECAST_HERE) {
  TILECAST_COMPUTE(Abs, absolute, src, {}, lw::dense(count), false);
}

/// The low and the high halves of the products.
template <class T>
void Mull(const LocalTensor<T>& low, const LocalTensor<T>& high, const LocalTensor<T>& src0,
          const LocalTensor<T>& src1, int64_t count, TILECAST_HERE) {
  static_assert(tilecast_sim::is_among<T, int32_t, uint32_t>(), "Mull takes int32_t or uint32_t");
  namespace lw = tilecast_sim::lanewise;
  lw::multiply_long(lw::operand(high), {"Mull", lw::operand(low), lw::operand(src0),
                                        lw::operand(src1), lw::dense(count), site});
}

/// Rounds to whole numbers, and keeps the type.
template <class T, RoundMode mode>
void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count, TILECAST_HERE) {
  static_assert(tilecast_sim::is_among<T, half, bfloat16_t, float>(),
                "Truncate takes half, bfloat16_t or float");
  static_assert(mode >= RoundMode::CAST_RINT && mode <= RoundMode::CAST_TRUNC,
                "Truncate takes CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND or CAST_TRUNC");
  namespace lw = tilecast_sim::lanewise;
  lw::truncate(mode, {"Truncate", lw::operand(dst), lw::operand(src), {}, lw::dense(count), site});
}

}  // namespace AscendC

#undef TILECAST_BINARY
#undef TILECAST_UNARY
#undef TILECAST_CONFIGURED
#undef TILECAST_COMPUTE
#endif
