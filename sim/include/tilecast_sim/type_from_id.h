// The type that the number of a dtype stands for, as in a template key.
#pragma once

#include "graph/c_types.h"
#include "tilecast_sim/base.h"
#include "tilecast_sim/half.h"
#include "tilecast_sim/int4.h"
#if TILECAST_ARCH == 3510
#include "tilecast_sim/a5/scalars.h"
#endif

template <int id>
struct TypeFromId {
  using type = void;
};

#define TILECAST_TYPE_FROM_ID(NAME, T) \
  template <>                          \
  struct TypeFromId<C_DT_##NAME> {     \
    using type = T;                    \
  }
TILECAST_TYPE_FROM_ID(BOOL, bool);
TILECAST_TYPE_FROM_ID(INT4, AscendC::int4b_t);
TILECAST_TYPE_FROM_ID(INT8, int8_t);
TILECAST_TYPE_FROM_ID(INT16, int16_t);
TILECAST_TYPE_FROM_ID(INT32, int32_t);
TILECAST_TYPE_FROM_ID(INT64, int64_t);
TILECAST_TYPE_FROM_ID(UINT8, uint8_t);
TILECAST_TYPE_FROM_ID(UINT16, uint16_t);
TILECAST_TYPE_FROM_ID(UINT32, uint32_t);
TILECAST_TYPE_FROM_ID(UINT64, uint64_t);
TILECAST_TYPE_FROM_ID(FLOAT16, half);
TILECAST_TYPE_FROM_ID(BF16, bfloat16_t);
TILECAST_TYPE_FROM_ID(FLOAT, float);
TILECAST_TYPE_FROM_ID(DOUBLE, double);
#if TILECAST_ARCH == 3510
TILECAST_TYPE_FROM_ID(COMPLEX32, complex32);
TILECAST_TYPE_FROM_ID(COMPLEX64, complex64);
TILECAST_TYPE_FROM_ID(HIFLOAT8, hifloat8_t);
TILECAST_TYPE_FROM_ID(FLOAT8_E5M2, fp8_e5m2_t);
TILECAST_TYPE_FROM_ID(FLOAT8_E4M3FN, fp8_e4m3fn_t);
TILECAST_TYPE_FROM_ID(FLOAT8_E8M0, fp8_e8m0_t);
TILECAST_TYPE_FROM_ID(FLOAT4_E2M1, fp4x2_e2m1_t);
TILECAST_TYPE_FROM_ID(FLOAT4_E1M2, fp4x2_e1m2_t);
#endif
#undef TILECAST_TYPE_FROM_ID
