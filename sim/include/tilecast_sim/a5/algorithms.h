// The choices of algorithm that Ascend 950 offers for division, roots, exponentials and logarithms.
#pragma once

#include <stdint.h>

#define TILECAST_ALGORITHMS(Name, NAME, ...)     \
  enum class Name##Algo{INTRINSIC, __VA_ARGS__}; \
  struct Name##Config {                          \
    Name##Algo algo = Name##Algo::INTRINSIC;     \
  };                                             \
  constexpr Name##Config DEFAULT_##NAME##_CONFIG = {}
#define TILECAST_ONE_ULP PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE
#define TILECAST_ROOTS \
  FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE

namespace AscendC {

TILECAST_ALGORITHMS(Exp, EXP, TILECAST_ONE_ULP);
TILECAST_ALGORITHMS(Ln, LN, TILECAST_ONE_ULP);
TILECAST_ALGORITHMS(Log, Log, TILECAST_ONE_ULP);
TILECAST_ALGORITHMS(Log2, Log2, TILECAST_ONE_ULP);
TILECAST_ALGORITHMS(Log10, Log10, TILECAST_ONE_ULP);
TILECAST_ALGORITHMS(Reciprocal, RECIPROCAL, TILECAST_ONE_ULP);
TILECAST_ALGORITHMS(Sqrt, SQRT, TILECAST_ROOTS);
TILECAST_ALGORITHMS(Rsqrt, RSQRT, TILECAST_ROOTS);
TILECAST_ALGORITHMS(Div, DIV, DIFF_COMPENSATION, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_TRUE,
                    PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE);

}  // namespace AscendC

#undef TILECAST_ROOTS
#undef TILECAST_ONE_ULP
#undef TILECAST_ALGORITHMS

namespace tilecast_sim {

/// The plain instructions take subnormal operands and results for zero.
template <class Algo>
constexpr bool keeps_subnormals(Algo algo) {
  return algo == Algo::PRECISION_1ULP_FTZ_FALSE;
}
constexpr bool keeps_subnormals(AscendC::DivAlgo algo) {
  return algo >= AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE;
}
constexpr bool keeps_subnormals(AscendC::SqrtAlgo algo) {
  return algo == AscendC::SqrtAlgo::FAST_INVERSE ||
         algo >= AscendC::SqrtAlgo::PRECISION_0ULP_FTZ_FALSE;
}
constexpr bool keeps_subnormals(AscendC::RsqrtAlgo algo) {
  return keeps_subnormals(static_cast<AscendC::SqrtAlgo>(algo));
}

}  // namespace tilecast_sim
