// How much temporary space the maths library wants, for host code.
#pragma once

#include <algorithm>

#include "graph/tensor.h"
#include "graph/types.h"
#include "tilecast_sim/norm_tiling.h"
#include "tiling/platform/platform_ascendc.h"

namespace tilecast_sim {

struct Routine;

/// Ascend 950 keeps most steps in registers. Its operators count on the little space that is left.
inline bool chip_has_registers() {
  return platform_ascendc::PlatformAscendCManager::GetInstance()->GetCurNpuArch() ==
         NpuArch::DAV_3510;
}

/// `most` lets the routine work in one piece, and `least` one repeat at a time.
void scratch_sizes(const Routine& routine, int64_t count, uint32_t element, bool reuses_source,
                   uint32_t& most, uint32_t& least);
void power_scratch_sizes(int64_t count, bool has_scalar, bool is_integer, uint32_t element,
                         uint32_t& most, uint32_t& least);
/// How many tensors of its input's size Power takes, and the bytes beside them.
void power_scratch_factor(bool has_scalar, bool is_integer, uint32_t element, bool has_registers,
                          uint32_t& tensors, uint32_t& extra);
/// For a result of `rows` by `columns`. As with the vendor, `most` may be below `least`.
void broadcast_scratch_sizes(int64_t source_count, int64_t rows, int64_t columns, bool is_column,
                             uint32_t element, uint32_t& most, uint32_t& least);
uint32_t pattern_scratch(bool is_sum, bool of_columns, int64_t rows, int64_t columns,
                         uint32_t element);

/// How many tensors of its input's size the routine takes. It takes nothing beside them.
uint32_t scratch_tensors(const Routine& routine, uint32_t element);

/// What the vendor's TmpBufferFactorSize functions say of that.
uint32_t scratch_factor(const Routine& routine, uint32_t element);
/// What Sum takes, for rows of this length.
uint32_t row_scratch(int64_t columns, uint32_t element);

namespace routines {
extern const Routine kExp;
extern const Routine kGelu;
extern const Routine kRound;
}  // namespace routines

}  // namespace tilecast_sim

// clang-format off
#define TILECAST_SIZES(Name, Function)                                                        \
  namespace tilecast_sim { namespace routines { extern const Routine k##Name; } }             \
  namespace AscendC {                                                                         \
  inline void Function(const ge::Shape& shape, uint32_t typeSize, bool isReuseSource,         \
                       uint32_t& maxValue, uint32_t& minValue) {                              \
    tilecast_sim::scratch_sizes(tilecast_sim::routines::k##Name, shape.GetShapeSize(),        \
                                typeSize, isReuseSource, maxValue, minValue);                 \
  }                                                                                           \
  }
// clang-format on

TILECAST_SIZES(Acos, GetAcosMaxMinTmpSize)
TILECAST_SIZES(Acosh, GetAcoshMaxMinTmpSize)
TILECAST_SIZES(Asin, GetAsinMaxMinTmpSize)
TILECAST_SIZES(Asinh, GetAsinhMaxMinTmpSize)
TILECAST_SIZES(Atan, GetAtanMaxMinTmpSize)
TILECAST_SIZES(Atanh, GetAtanhMaxMinTmpSize)
TILECAST_SIZES(Ceil, GetCeilMaxMinTmpSize)
TILECAST_SIZES(ClampMax, GetClampMaxMinTmpSize)
TILECAST_SIZES(Cos, GetCosMaxMinTmpSize)
TILECAST_SIZES(Cosh, GetCoshMaxMinTmpSize)
TILECAST_SIZES(Erf, GetErfMaxMinTmpSize)
TILECAST_SIZES(Erfc, GetErfcMaxMinTmpSize)
TILECAST_SIZES(Floor, GetFloorMaxMinTmpSize)
TILECAST_SIZES(Fmod, GetFmodMaxMinTmpSize)
TILECAST_SIZES(Frac, GetFracMaxMinTmpSize)
TILECAST_SIZES(Lgamma, GetLgammaMaxMinTmpSize)
TILECAST_SIZES(Log, GetLogMaxMinTmpSize)
TILECAST_SIZES(Log10, GetLog10MaxMinTmpSize)
TILECAST_SIZES(Log2, GetLog2MaxMinTmpSize)
TILECAST_SIZES(Sigmoid, GetSigmoidMaxMinTmpSize)
TILECAST_SIZES(Sign, GetSignMaxMinTmpSize)
TILECAST_SIZES(Sin, GetSinMaxMinTmpSize)
TILECAST_SIZES(Sinh, GetSinhMaxMinTmpSize)
TILECAST_SIZES(Tan, GetTanMaxMinTmpSize)
TILECAST_SIZES(Tanh, GetTanhMaxMinTmpSize)
TILECAST_SIZES(Trunc, GetTruncMaxMinTmpSize)
TILECAST_SIZES(Xor, GetXorMaxMinTmpSize)
TILECAST_SIZES(Silu, GetSiluTmpSize)
TILECAST_SIZES(Swish, GetSwishTmpSize)

#undef TILECAST_SIZES

namespace AscendC {

// clang-format off
#define TILECAST_FACTOR(Name)                                                                  \
  inline void Get##Name##TmpBufferFactorSize(uint32_t typeSize, uint32_t& maxLiveNodeCount,    \
                                             uint32_t& extraBuf) {                             \
    maxLiveNodeCount = tilecast_sim::scratch_factor(tilecast_sim::routines::k##Name, typeSize); \
    extraBuf = 0;                                                                              \
  }
TILECAST_FACTOR(Acos) TILECAST_FACTOR(Acosh) TILECAST_FACTOR(Asin) TILECAST_FACTOR(Asinh)
TILECAST_FACTOR(Atan) TILECAST_FACTOR(Atanh) TILECAST_FACTOR(Ceil) TILECAST_FACTOR(Cos)
TILECAST_FACTOR(Cosh) TILECAST_FACTOR(Erf) TILECAST_FACTOR(Erfc) TILECAST_FACTOR(Exp)
TILECAST_FACTOR(Floor) TILECAST_FACTOR(Fmod) TILECAST_FACTOR(Frac) TILECAST_FACTOR(Lgamma)
TILECAST_FACTOR(Log) TILECAST_FACTOR(Log10) TILECAST_FACTOR(Log2) TILECAST_FACTOR(Sign)
TILECAST_FACTOR(Sin) TILECAST_FACTOR(Sinh) TILECAST_FACTOR(Tan) TILECAST_FACTOR(Tanh)
TILECAST_FACTOR(Trunc) TILECAST_FACTOR(Xor)
#undef TILECAST_FACTOR
    // clang-format on

    using TensorDataType = ge::DataType;
using TensorShape = ge::Shape;

inline void GetRoundMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                                  const ge::Shape& shape, uint32_t typeSize, bool /*isReuseSource*/,
                                  uint32_t& maxValue, uint32_t& minValue) {
  tilecast_sim::scratch_sizes(tilecast_sim::routines::kRound, shape.GetShapeSize(), typeSize, false,
                              maxValue, minValue);
}

inline void GetPowerMaxMinTmpSize(const ge::Shape& base, const ge::Shape& exponent, bool typeIsInt,
                                  uint32_t typeSize, bool /*isReuseSource*/, uint32_t& maxValue,
                                  uint32_t& minValue) {
  const auto is_scalar = [](const ge::Shape& shape) {
    return shape.GetDimNum() == 1 && shape.GetDim(0) == 1;
  };
  const int64_t count = std::max(base.GetShapeSize(), exponent.GetShapeSize());
  if (tilecast_sim::chip_has_registers()) {
    maxValue = minValue = typeIsInt ? 0 : static_cast<uint32_t>(3 * sizeof(float) * count);
    return;
  }
  tilecast_sim::power_scratch_sizes(count, is_scalar(base) || is_scalar(exponent), typeIsInt,
                                    typeSize, maxValue, minValue);
}

inline void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool expIsTensor, bool typeIsInt,
                                        uint32_t typeSize, uint32_t& maxLiveNodeCount,
                                        uint32_t& extraBuffer) {
  tilecast_sim::power_scratch_factor(!baseIsTensor || !expIsTensor, typeIsInt, typeSize,
                                     tilecast_sim::chip_has_registers(), maxLiveNodeCount,
                                     extraBuffer);
}

inline void GetGeluMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, uint32_t& maxValue,
                                 uint32_t& minValue) {
  tilecast_sim::scratch_sizes(tilecast_sim::routines::kGelu, shape.GetShapeSize(), typeSize, false,
                              maxValue, minValue);
}

inline uint32_t GetGeluMaxTmpSize(const ge::Shape& shape, uint32_t typeSize) {
  uint32_t most = 0;
  uint32_t least = 0;
  GetGeluMaxMinTmpSize(shape, typeSize, most, least);
  return most;
}

inline uint32_t GetGeluMinTmpSize(const ge::Shape& shape, uint32_t typeSize) {
  uint32_t most = 0;
  uint32_t least = 0;
  GetGeluMaxMinTmpSize(shape, typeSize, most, least);
  return least;
}

inline void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                                      const ge::Shape& src, const ge::Shape& dst, uint32_t typeSize,
                                      bool /*isReuseSource*/, uint32_t& maxValue,
                                      uint32_t& minValue) {
  const bool is_matrix = dst.GetDimNum() == 2;
  tilecast_sim::broadcast_scratch_sizes(
      src.GetShapeSize(), is_matrix ? dst.GetDim(0) : 1, dst.GetDim(is_matrix ? 1 : 0),
      is_matrix && src.GetDim(1) == 1, typeSize, maxValue, minValue);
}

inline bool GetExpMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool isReuseSource,
                                uint32_t& maxValue, uint32_t& minValue) {
  tilecast_sim::scratch_sizes(tilecast_sim::routines::kExp, shape.GetShapeSize(), typeSize,
                              isReuseSource, maxValue, minValue);
  return true;
}

inline void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool /*isReuseSource*/,
                                uint32_t& maxValue, uint32_t& minValue) {
  maxValue = minValue = tilecast_sim::row_scratch(n, typeSize);
}

#define TILECAST_PATTERN_SIZES(Function, is_sum)                                                   \
  inline void Function(const ge::Shape& shape, ge::DataType type, ReducePattern pattern,           \
                       bool /*isSrcInnerPad*/, bool isReuseSource, uint32_t& maxValue,             \
                       uint32_t& minValue) {                                                       \
    maxValue = minValue =                                                                          \
        isReuseSource                                                                              \
            ? 0                                                                                    \
            : tilecast_sim::pattern_scratch(is_sum, pattern == ReducePattern::RA, shape.GetDim(0), \
                                            shape.GetDim(1), type == ge::DT_FLOAT16 ? 2 : 4);      \
  }
TILECAST_PATTERN_SIZES(GetReduceSumMaxMinTmpSize, true)
TILECAST_PATTERN_SIZES(GetReduceMaxMaxMinTmpSize, false)
TILECAST_PATTERN_SIZES(GetReduceMinMaxMinTmpSize, false)
#undef TILECAST_PATTERN_SIZES

inline void GetArangeMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) {
  maxValue = minValue = 0;
}

inline void GetArithProgressionMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) {
  GetArangeMaxMinTmpSize(maxValue, minValue);
}

}  // namespace AscendC
