// The tiling structs of LayerNorm and its kin, for host code and kernels. Host code may be C++11.
#pragma once

#include <cstdint>

// clang-format off
#define TILECAST_LAYER_NORM_FIELDS(X)                                                             \
  X(uint32_t, bLength) X(uint32_t, sLength) X(uint32_t, hLength) X(uint32_t, originalHLength)     \
  X(uint32_t, inputXSize) X(uint32_t, meanVarSize) X(uint32_t, numberOfTmpBuf)                    \
  X(uint32_t, meanTmpTensorPos) X(uint32_t, meanTmpTensorSize) X(uint32_t, varianceTmpTensorPos)  \
  X(uint32_t, varianceTmpTensorSize) X(uint32_t, tmpBufSize) X(uint32_t, oneTmpSize)              \
  X(uint32_t, firstTmpStartPos) X(uint32_t, secondTmpStartPos) X(uint32_t, thirdTmpStartPos)      \
  X(uint32_t, loopRound) X(uint32_t, inputRoundSize) X(uint32_t, inputTailSize)                   \
  X(uint32_t, inputTailPos) X(uint32_t, meanVarRoundSize) X(uint32_t, meanVarTailSize)            \
  X(uint32_t, meanVarTailPos) X(uint32_t, bshCurLength) X(uint32_t, bsCurLength)                  \
  X(float, lastDimValueBack)
#define TILECAST_LAYER_NORM_SEPARATE_FIELDS(X)                                                    \
  X(uint32_t, aLength) X(uint32_t, rLength) X(uint32_t, halfAddRepeatTimes)                       \
  X(uint32_t, rHeadLength) X(float, k2Rec) X(float, k2RRec) X(uint32_t, inputXSize)               \
  X(uint32_t, meanVarSize) X(uint32_t, numberOfTmpBuf) X(uint32_t, varianceTmpTensorPos)          \
  X(uint32_t, varianceTmpTensorSize) X(uint32_t, tmpBufSize) X(uint32_t, oneTmpSize)              \
  X(uint32_t, firstTmpStartPos) X(uint32_t, secondTmpStartPos) X(uint32_t, thirdTmpStartPos)      \
  X(uint32_t, loopRound) X(uint32_t, inputRoundSize) X(uint32_t, inputTailSize)                   \
  X(uint32_t, inputTailPos) X(uint32_t, meanVarRoundSize) X(uint32_t, meanVarTailSize)            \
  X(uint32_t, meanVarTailPos) X(uint32_t, arCurLength) X(uint32_t, aCurLength)                    \
  X(float, rValueBack)
#define TILECAST_LAYER_NORM_GRAD_FIELDS(X)                                                        \
  X(uint32_t, stackBufferSize) X(uint32_t, bLength) X(uint32_t, sLength) X(uint32_t, hLength)     \
  X(uint32_t, originalHLength) X(uint32_t, oneCalSize) X(uint32_t, nohCalSize)                    \
  X(uint32_t, loopNum) X(uint32_t, tailSize) X(uint32_t, nohTailSize)                             \
  X(uint32_t, tmpTensorBSHPos) X(uint32_t, tmpTensorBSHSize) X(uint32_t, pdVarTensorPos)          \
  X(uint32_t, pdVarTensorSize) X(uint32_t, pdMeanTensorPos) X(uint32_t, pdMeanTensorSize)         \
  X(uint32_t, x1TensorPos) X(uint32_t, x1TensorSize) X(uint32_t, x2TensorPos)                     \
  X(uint32_t, x2TensorSize) X(uint32_t, x3TensorPos) X(uint32_t, x3TensorSize)                    \
  X(uint32_t, tmpTensorPos) X(uint32_t, tmpTensorSize) X(uint32_t, tmpTensor1Pos)                 \
  X(uint32_t, tmpTensor1Size) X(uint32_t, tmpTensor2Pos) X(uint32_t, tmpTensor2Size)              \
  X(uint32_t, lastDimValueBack) X(uint32_t, lastDimValueBackMulTwo)
#define TILECAST_LAYER_NORM_GRAD_BETA_FIELDS(X)                                                   \
  X(uint32_t, stackBufferSize) X(uint32_t, bLength) X(uint32_t, sLength) X(uint32_t, hLength)     \
  X(uint32_t, originalHLength) X(uint32_t, bshLength) X(uint32_t, bsLength)                       \
  X(uint32_t, oneCalSize) X(uint32_t, numberOfTmpBuf) X(uint32_t, loopRound)                      \
  X(uint32_t, inputTailSize) X(uint32_t, inputTailPos) X(uint32_t, bsTailSize)                    \
  X(uint32_t, bshCurLength) X(uint32_t, bsCurLength) X(uint32_t, gammaTempTensorPos)              \
  X(uint32_t, betaTempTensorPos) X(uint32_t, inputDyTmpTensorPos)                                 \
  X(uint32_t, resForGammaTmpTensorPos) X(uint32_t, reserved)
#define TILECAST_GROUP_NORM_FIELDS(X)                                                             \
  X(uint32_t, n) X(uint32_t, c) X(uint32_t, hw) X(uint32_t, g) X(uint32_t, d)                     \
  X(uint32_t, hwAlignSize) X(uint32_t, dhwAlignSize) X(uint32_t, inputXSize)                      \
  X(uint32_t, meanVarSize) X(uint32_t, numberOfTmpBuf) X(uint32_t, meanTmpTensorPos)              \
  X(uint32_t, meanTmpTensorSize) X(uint32_t, varianceTmpTensorPos)                                \
  X(uint32_t, varianceTmpTensorSize) X(uint32_t, tmpBufSize) X(uint32_t, oneTmpSize)              \
  X(uint32_t, firstTmpStartPos) X(uint32_t, secondTmpStartPos) X(uint32_t, thirdTmpStartPos)      \
  X(uint32_t, loopRound) X(uint32_t, inputRoundSize) X(uint32_t, inputTailSize)                   \
  X(uint32_t, inputTailPos) X(uint32_t, meanVarRoundSize) X(uint32_t, meanVarTailSize)            \
  X(uint32_t, meanVarTailPos) X(uint32_t, bshCurLength) X(uint32_t, bsCurLength) X(float, factor) \
  X(bool, smallShape)
#define TILECAST_BATCH_NORM_FIELDS(X)                                                             \
  X(uint32_t, originalBLength) X(uint32_t, meanVarSize) X(uint32_t, meanTmpTensorPos)             \
  X(uint32_t, varianceTmpTensorPos) X(uint32_t, tmpBufSize) X(uint32_t, oneTmpSize)               \
  X(uint32_t, firstTmpStartPos) X(uint32_t, secondTmpStartPos) X(uint32_t, thirdTmpStartPos)      \
  X(uint32_t, loopRound) X(uint32_t, inputTailSize) X(uint32_t, inputTailPos)                     \
  X(uint32_t, meanVarTailSize) X(uint32_t, meanVarTailPos) X(uint32_t, bshCurLength)              \
  X(uint32_t, shCurLength) X(float, firstDimValueBack) X(uint32_t, castHalfRepStride)             \
  X(uint32_t, shCurLengthBlockNum) X(uint32_t, castHalfOutRepStride)
#define TILECAST_NORM_TILINGS(X)                                                                  \
  X(LayerNormTiling, TILECAST_LAYER_NORM_FIELDS)                                                  \
  X(LayerNormSeparateTiling, TILECAST_LAYER_NORM_SEPARATE_FIELDS)                                 \
  X(LayerNormGradTiling, TILECAST_LAYER_NORM_GRAD_FIELDS)                                         \
  X(LayerNormGradBetaTiling, TILECAST_LAYER_NORM_GRAD_BETA_FIELDS)                                \
  X(GroupNormTiling, TILECAST_GROUP_NORM_FIELDS) X(BatchNormTiling, TILECAST_BATCH_NORM_FIELDS)   \
  X(DeepNormTiling, TILECAST_LAYER_NORM_FIELDS)

#define TILECAST_FIELD(type, name) type name = 0;
#define TILECAST_STRUCT(Name, FIELDS)      \
  struct Name { FIELDS(TILECAST_FIELD) };  \
  namespace AscendC { namespace tiling { using ::Name; } }
TILECAST_NORM_TILINGS(TILECAST_STRUCT)
#undef TILECAST_STRUCT
#undef TILECAST_FIELD
// clang-format on

namespace AscendC {

enum class ReducePattern : uint32_t { AR, RA };

}  // namespace AscendC

namespace tilecast_sim {

/// How many tensors of temporary space LayerNorm, DeepNorm and GroupNorm take.
constexpr uint32_t norm_scratch_tensors(uint32_t width, bool reuses_source) {
  return reuses_source && width == 4 ? 2 : 3;
}
constexpr uint32_t norm_gradient_scratch_tensors(uint32_t width, bool reuses_source) {
  return width == 2 ? 9 : reuses_source ? 4 : 6;
}

/// Bytes for two rows of floats, and two more if gamma and beta must be widened.
constexpr uint64_t normalize_row_scratch(uint64_t pitch, uint64_t gamma_width) {
  return 4 * pitch * (gamma_width == 2 ? 4 : 2);
}

/// The least bytes for WelfordUpdate, which then works on one repeat at a time.
constexpr uint32_t welford_update_scratch(uint32_t width, bool reuses_source) {
  return 256 * (width == 2 ? 3 : reuses_source ? 1 : 2);
}
/// The bytes with which WelfordFinalize works on `length` elements at a time.
constexpr uint64_t welford_finalize_scratch(uint64_t length) {
  return 8 * (64 + (length < 64 ? 64 : length));
}

}  // namespace tilecast_sim
