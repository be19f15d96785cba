// The library's functions of each row of a matrix: softmax, RmsNorm and CumSum.
#pragma once

#include "tilecast_sim/library_tiling.h"
#include "tilecast_sim/vector.h"

namespace AscendC {

/// The rows and columns with their padding, and then without.
struct SoftMaxShapeInfo {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
};

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
  bool isCheckTiling = true;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};

constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG = {};

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

struct CumSumConfig {
  bool isLastAxis = true;
  bool isReuseSource = false;
  bool outputLastRow = false;
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};

constexpr CumSumConfig defaultCumSumConfig = {true, false, true};

struct CumSumInfo {
  uint32_t outter = 0;
  uint32_t inner = 0;
};

}  // namespace AscendC

namespace tilecast_sim {

struct RowCall {
  const char* name;
  Type type;
  Local dst;
  Local src;
  const Local* scratch;  ///< Without it, the routine takes what UB has left.
  uint64_t rows;
  uint32_t pitch;  ///< The elements from one row to the next.
  uint32_t columns;
  bool is_basic_block;  ///< A promise that the shape suits the vendor's fast path.
};

enum class Softmax : uint8_t { plain, logarithm, from_statistics };

/// `sum` and `max` have a block for each row. Both may be null.
void softmax_rows(const RowCall& it, Softmax kind, Type statistics, const Local* sum,
                  const Local* max, Site site);
void normalise_rows(const RowCall& it, const Local& gamma, double epsilon, float reciprocal,
                    Site site);
void accumulate_rows(const RowCall& it, bool along_rows, const Local* last_row, Site site);

template <class T>
constexpr Type row_type() {
  TILECAST_TAKES(T, "this function", TILECAST_TYPES_ROW_FUNCTIONS);
  return type_of<T>();
}

/// An operand whose type need not be that of the source. `place` is null if the call leaves it out.
struct TypedTensor {
  const Local* place = nullptr;
  Type type = Type::f32;
};

template <class T>
TypedTensor typed(const AscendC::LocalTensor<T>& tensor, bool is_used = true) {
  return {is_used ? &tensor.tilecast_place() : nullptr, type_of<T>()};
}

/// For a call that leaves its shape to the tensor.
AscendC::SoftMaxShapeInfo as_matrix(const AscendC::ShapeInfo& shape);

template <const AscendC::SoftmaxConfig& config, bool is_basic_block, bool is_nz, class T>
RowCall softmax_call(const char* name, const AscendC::LocalTensor<T>& dst,
                     const AscendC::LocalTensor<T>& src, const Local* scratch,
                     AscendC::SoftMaxShapeInfo shape) {
  static_assert(!is_nz, "tilecast does not simulate softmax in the NZ format");
  if (shape.srcM == 0 || shape.srcK == 0) shape = as_matrix(src.GetShapeInfo());
  if (config.oriSrcM != 0 && config.oriSrcK != 0) shape.oriSrcK = config.oriSrcK;
  return {name,
          row_type<T>(),
          dst.tilecast_place(),
          src.tilecast_place(),
          scratch,
          shape.srcM,
          shape.srcK,
          shape.oriSrcK,
          is_basic_block && config.oriSrcK == 0};
}

template <Softmax kind, bool is_basic_block, bool is_nz, const AscendC::SoftmaxConfig& config,
          class Statistic, class T>
void softmax_rows(const char* name, const AscendC::LocalTensor<T>& dst, const Local* sum,
                  const Local* max, const AscendC::LocalTensor<T>& src, const Local* scratch,
                  AscendC::SoftMaxShapeInfo shape, Site site) {
  static_assert(config.mode == AscendC::SoftmaxMode::SOFTMAX_NORMAL,
                "on " TILECAST_PRODUCT ", softmax has only the normal mode");
  static_assert(sizeof(Statistic) >= sizeof(T), "the sums and maxima of floats are floats");
  softmax_rows(softmax_call<config, is_basic_block, is_nz>(name, dst, src, scratch, shape), kind,
               row_type<Statistic>(), sum, max, site);
}

}  // namespace tilecast_sim

namespace AscendC {

// Each of these comes twice: with `sharedTmpBuffer` as the last arguments here, and without.
#define TILECAST_SOFTMAX(Name, kind, scratch, ...)                                                \
  template <class T = void, bool isReuseSource = false, bool isBasicBlock = false,                \
            bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG,       \
            class Data, class Statistic>                                                          \
  void Name(const LocalTensor<Data>& dst, const LocalTensor<Statistic>& sum,                      \
            const LocalTensor<Statistic>& max, const LocalTensor<Data>& src, __VA_ARGS__,         \
            const SoftMaxShapeInfo& shape = {}, TILECAST_HERE) {                                  \
    tilecast_sim::softmax_rows<tilecast_sim::Softmax::kind, isBasicBlock, isDataFormatNZ, config, \
                               Statistic>(#Name, dst, &sum.tilecast_place(),                      \
                                          &max.tilecast_place(), src, scratch, shape, site);      \
  }
#define TILECAST_ROW_FUNCTIONS(scratch, ...)                                                       \
  TILECAST_SOFTMAX(SoftMax, plain, scratch, __VA_ARGS__ const SoftMaxTiling&)                      \
  TILECAST_SOFTMAX(SimpleSoftMax, from_statistics, scratch, __VA_ARGS__ const SoftMaxTiling&)      \
  template <class T, bool isReuseSource = false, bool isBasicBlock = false,                        \
            const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>                                     \
  void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src,                               \
               __VA_ARGS__ const SoftMaxTiling&, const SoftMaxShapeInfo& shape = {},               \
               TILECAST_HERE) {                                                                    \
    tilecast_sim::softmax_rows<tilecast_sim::Softmax::plain, isBasicBlock, false, config, float>(  \
        "SoftMax", dst, nullptr, nullptr, src, scratch, shape, site);                              \
  }                                                                                                \
  template <class T, bool isBasicBlock = false>                                                    \
  void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,  \
               __VA_ARGS__ const T epsilon, const RmsNormTiling& shape, TILECAST_HERE) {           \
    tilecast_sim::normalise_rows(                                                                  \
        {"RmsNorm", tilecast_sim::row_type<T>(), dst.tilecast_place(), src.tilecast_place(),       \
         scratch, uint64_t{shape.bLength} * shape.sLength, shape.hLength, shape.originalHLength,   \
         isBasicBlock},                                                                            \
        gamma.tilecast_place(), static_cast<float>(epsilon), shape.reciprocalOfHLength, site);     \
  }                                                                                                \
  template <class T, const CumSumConfig& config = defaultCumSumConfig>                             \
  void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src, \
              __VA_ARGS__ const CumSumInfo& shape, TILECAST_HERE) {                                \
    static_assert(config.algorithm == CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE,                \
                  "on " TILECAST_PRODUCT ", CumSum only adds line by line");                       \
    tilecast_sim::accumulate_rows(                                                                 \
        {"CumSum", tilecast_sim::row_type<T>(), dst.tilecast_place(), src.tilecast_place(),        \
         scratch, shape.outter, shape.inner, shape.inner, false},                                  \
        config.isLastAxis, config.outputLastRow ? &lastRow.tilecast_place() : nullptr, site);      \
  }

TILECAST_ROW_FUNCTIONS(nullptr, )
TILECAST_ROW_FUNCTIONS(&tmp.tilecast_place(), const LocalTensor<uint8_t>& tmp, )

#undef TILECAST_ROW_FUNCTIONS
#undef TILECAST_SOFTMAX

template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sum, const LocalTensor<T>& max,
                const LocalTensor<T>& src, const LocalTensor<uint8_t>& tmp,
                const LogSoftMaxTiling& /*tiling*/, const SoftMaxShapeInfo& shape = {},
                TILECAST_HERE) {
  tilecast_sim::softmax_rows<tilecast_sim::Softmax::logarithm, false, isDataFormatNZ,
                             SOFTMAX_DEFAULT_CFG, T>("LogSoftMax", dst, &sum.tilecast_place(),
                                                     &max.tilecast_place(), src,
                                                     &tmp.tilecast_place(), shape, site);
}

/// Fills each row whose maximum has the bits `from`, and says whether there was one.
template <class T, class Statistic, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(const LocalTensor<T>& result, const LocalTensor<Statistic>& max,
                      uint32_t from, const T to, const SoftMaxShapeInfo& shape, TILECAST_HERE) {
  static_assert(!isDataFormatNZ, "tilecast does not simulate softmax in the NZ format");
  constexpr uint32_t step = stepSizeMode == 0 ? 32 / sizeof(Statistic) : 1;
  const uint32_t wanted = sizeof(Statistic) == 2 ? from & 0xFFFF : from;
  bool found = false;
  for (uint32_t row = 0; row < shape.srcM; ++row) {
    if (tilecast_sim::bits_of(max.GetValue(row * step, site)) != wanted) continue;
    Duplicate(result[row * shape.srcK], to, static_cast<int32_t>(shape.srcK), site);
    found = true;
  }
  return found;
}

}  // namespace AscendC
