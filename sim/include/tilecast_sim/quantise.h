// The library's conversions between real numbers and scaled integers.
#pragma once

#include "tilecast_sim/row_functions.h"

namespace AscendC {

struct AscendQuantConfig {
  constexpr AscendQuantConfig(uint32_t calc, uint32_t offsets, uint32_t scales, uint32_t work)
      : calcCount(calc), offsetCount(offsets), scaleCount(scales), workLocalSize(work) {}

  uint32_t calcCount;
  uint32_t offsetCount;
  uint32_t scaleCount;
  uint32_t workLocalSize;
};

constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG = {0, 0, 0, 0};

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

struct DequantParams {
  uint32_t m;
  uint32_t n;
  uint32_t calCount;
};

struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0;
  uint32_t offsetWidth = 0;
  uint32_t scaleHeight = 0;
  uint32_t scaleWidth = 0;
};

}  // namespace AscendC

namespace tilecast_sim {

/// A scale or an offset: one number, or a tensor with one for each channel.
struct Factor {
  const Local* tensor;
  Type type;
  float value;
};

template <class T>
Factor factor_of(const AscendC::LocalTensor<T>& tensor) {
  return {&tensor.tilecast_place(), type_of<T>(), 0};
}

template <class T>
Factor factor_of(const T& value) {
  return {nullptr, Type::f32, static_cast<float>(value)};
}

struct Scaling {
  Type dst_type;
  Local dst;
  Type src_type;
  Local src;
  const Local* scratch;
  Factor scale;
  Factor offset;
  uint32_t count;
};

void quantise(const Scaling& it, uint32_t channels, const AscendC::AscendQuantConfig& config,
              Site site);
void dequantise(const Scaling& it, AscendC::DequantParams shape, bool folds_one_row, Site site);
/// The source is `k` by n, or else transposed. Each channel has `groups` factors along `k`.
void antiquantise(const Scaling& it, uint32_t k, uint32_t groups, bool is_transposed, Site site);

template <class To, class From, class Scale, class Offset>
Scaling scaling_of(const AscendC::LocalTensor<To>& dst, const AscendC::LocalTensor<From>& src,
                   const Local* scratch, const Scale& scale, const Offset& offset, uint32_t count) {
  return {type_of<To>(), dst.tilecast_place(), type_of<From>(),   src.tilecast_place(),
          scratch,       factor_of(scale),     factor_of(offset), count};
}

template <class To, class Scale>
constexpr bool dequantises(bool by_tensor) {
  return type_of<Scale>() == Type::u64
             ? by_tensor && type_of<To>() == Type::f16
             : (type_of<Scale>() == Type::f32 || type_of<Scale>() == Type::bf16) &&
                   (type_of<To>() == Type::f32 || type_of<To>() == Type::bf16);
}

template <class T>
AscendC::DequantParams rows_of_scales(uint32_t count, const AscendC::LocalTensor<T>& scale) {
  return {scale.GetSize() == 0 ? 0 : count / scale.GetSize(), scale.GetSize(), scale.GetSize()};
}

template <class T>
uint32_t groups_of(const AscendC::LocalTensor<T>& scale, const AscendC::AntiQuantShapeInfo& info,
                   bool is_transposed) {
  const uint32_t given = is_transposed ? info.scaleWidth : info.scaleHeight;
  if (given != 0) return given;
  const AscendC::ShapeInfo shape = scale.GetShapeInfo();
  return shape.shapeDim == 2 ? shape.shape[is_transposed ? 1 : 0] : 1;
}

}  // namespace tilecast_sim

namespace AscendC {

// In each of these, the last arguments are the parameters that follow the source.
#define TILECAST_QUANT(scratch, channels, count, ...)                                         \
  template <class T, bool isReuseSource = false,                                              \
            const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>                       \
  void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, __VA_ARGS__,    \
                   TILECAST_HERE) {                                                           \
    tilecast_sim::row_type<T>();                                                              \
    tilecast_sim::quantise(tilecast_sim::scaling_of(dst, src, scratch, scale, offset, count), \
                           channels, config, site);                                           \
  }
#define TILECAST_DEQUANT(scratch, by_tensor, shape, count, ...)                                   \
  template <class T, class Scale, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>        \
  void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, __VA_ARGS__,     \
                     TILECAST_HERE) {                                                             \
    static_assert(tilecast_sim::dequantises<T, Scale>(by_tensor),                                 \
                  "AscendDequant gives float or bfloat16_t from scales of either, and half from " \
                  "a tensor of uint64_t");                                                        \
    tilecast_sim::dequantise(tilecast_sim::scaling_of(dst, src, scratch, scale, 0, count), shape, \
                             mode == DeQuantMode::DEQUANT_WITH_SINGLE_ROW, site);                 \
  }
#define TILECAST_ANTIQUANT(scratch, offset, groups, ...)                                       \
  template <class From, class T, bool isTranspose>                                             \
  void AscendAntiQuant(const LocalTensor<T>& dst, const LocalTensor<From>& src, __VA_ARGS__,   \
                       uint32_t k, const AntiQuantShapeInfo& info = {}, TILECAST_HERE) {       \
    static_assert((std::is_same<From, int8_t>::value || std::is_same<From, int4b_t>::value) && \
                      (std::is_same<T, half>::value || std::is_same<T, bfloat16_t>::value),    \
                  "AscendAntiQuant turns int8_t or int4b_t into half or bfloat16_t");          \
    (void)info;                                                                                \
    tilecast_sim::antiquantise(                                                                \
        tilecast_sim::scaling_of(dst, src, scratch, scale, offset, src.GetSize()), k, groups,  \
        isTranspose, site);                                                                    \
  }

// Each of these comes twice: with `sharedTmpBuffer` as the last arguments here, and without.
#define TILECAST_QUANTS(scratch, ...)                                                              \
  TILECAST_QUANT(scratch, count, count, __VA_ARGS__ float scale, float offset, uint32_t count)     \
  TILECAST_QUANT(scratch, src.GetSize(), src.GetSize(), __VA_ARGS__ float scale, float offset)     \
  TILECAST_QUANT(scratch, scales, count, __VA_ARGS__ const LocalTensor<T>& scale, const T offset,  \
                 uint32_t scales, uint32_t count)                                                  \
  TILECAST_QUANT(scratch, scale.GetSize(), src.GetSize(), __VA_ARGS__ const LocalTensor<T>& scale, \
                 const T offset)                                                                   \
  TILECAST_QUANT(scratch, scales, count, __VA_ARGS__ const LocalTensor<T>& scale,                  \
                 const LocalTensor<T>& offset, uint32_t scales, uint32_t, uint32_t count)          \
  TILECAST_QUANT(scratch, scale.GetSize(), src.GetSize(), __VA_ARGS__ const LocalTensor<T>& scale, \
                 const LocalTensor<T>& offset)                                                     \
  TILECAST_DEQUANT(scratch, true, params, params.m* params.n, const LocalTensor<Scale>& scale,     \
                   __VA_ARGS__ DequantParams params)                                               \
  TILECAST_DEQUANT(scratch, false, params, params.m* params.n, const Scale scale,                  \
                   __VA_ARGS__ DequantParams params)                                               \
  TILECAST_DEQUANT(scratch, true, tilecast_sim::rows_of_scales(src.GetSize(), scale), count,       \
                   const LocalTensor<Scale>& scale, __VA_ARGS__ uint32_t count)
TILECAST_QUANTS(nullptr, )
TILECAST_QUANTS(&tmp.tilecast_place(), const LocalTensor<uint8_t>& tmp, )

TILECAST_DEQUANT(nullptr, true, tilecast_sim::rows_of_scales(src.GetSize(), scale), src.GetSize(),
                 const LocalTensor<Scale>& scale)
TILECAST_DEQUANT(&tmp.tilecast_place(), true, tilecast_sim::rows_of_scales(src.GetSize(), scale),
                 src.GetSize(), const LocalTensor<Scale>& scale, const LocalTensor<uint8_t>& tmp)

TILECAST_ANTIQUANT(nullptr, offset, 1, const T offset, const T scale)
TILECAST_ANTIQUANT(&tmp.tilecast_place(), offset, 1, const T offset, const T scale,
                   const LocalTensor<uint8_t>& tmp)
TILECAST_ANTIQUANT(&tmp.tilecast_place(), 0, 1, const T scale, const LocalTensor<uint8_t>& tmp)
TILECAST_ANTIQUANT(nullptr, offset, isTranspose ? tilecast_sim::groups_of(scale, info, true) : 1,
                   const LocalTensor<T>& offset, const LocalTensor<T>& scale)
TILECAST_ANTIQUANT(&tmp.tilecast_place(), offset,
                   isTranspose ? tilecast_sim::groups_of(scale, info, true) : 1,
                   const LocalTensor<T>& offset, const LocalTensor<T>& scale,
                   const LocalTensor<uint8_t>& tmp)
TILECAST_ANTIQUANT(&tmp.tilecast_place(), 0, tilecast_sim::groups_of(scale, info, isTranspose),
                   const LocalTensor<T>& scale, const LocalTensor<uint8_t>& tmp)

#undef TILECAST_QUANTS
#undef TILECAST_ANTIQUANT
#undef TILECAST_DEQUANT
#undef TILECAST_QUANT

}  // namespace AscendC
