// The amounts and the layout of temporary space that the vendor's tiling functions give the norms.
#include "tilecast_sim/host/norm_sizes.h"

#include <bit>

#include "sim/device/instructions/library/support.h"
#include "tilecast_sim/scratch_sizes.h"

namespace tilecast_sim::norm_sizes {
namespace {

/// A missing or unknown dimension counts as empty.
uint32_t dim(const ge::Shape& shape, size_t index) {
  return index < shape.GetDimNum() ? std::clamp<int64_t>(shape.GetDim(index), 0, 1 << 28) : 0;
}

uint32_t capped(uint64_t value) { return std::min<uint64_t>(value, UINT32_MAX); }
uint32_t leading_rows(const ge::Shape& shape) {
  return capped(uint64_t{dim(shape, 0)} * dim(shape, 1));
}
uint32_t padded(uint64_t count, uint32_t width) {
  return capped(round_up(count, width == 2 ? 16 : 8));
}
uint64_t float_bytes(uint64_t count) { return round_up(4 * uint64_t{capped(count)}, kBlockBytes); }
float reciprocal_of(uint64_t count) { return 1 / static_cast<float>(count); }

/// The floats that hold one sum for each register of a row.
uint64_t partial_sums(uint64_t registers) { return round_up(registers, 128); }

uint32_t last_dim(const ge::Shape& shape) { return dim(shape, shape.GetDimNum() - 1); }

/// `tensors` tensors of `count` floats, beside the means and the variances.
uint32_t with_statistics(uint32_t tensors, uint64_t count, uint64_t statistics) {
  return capped(tensors * float_bytes(count) + 2 * float_bytes(statistics));
}

/// `space` bytes hold `reserved` floats, and then `tensors` tensors of as many rows as fit.
struct Pieces {
  uint32_t rows, pitch, space, reserved, tensors;

  uint32_t rows_at_once() const {
    if (pitch == 0 || space / 4 < reserved) return 0;
    return std::min(rows, (space / 4 - reserved) / tensors / pitch);
  }

  template <class Tiling>
  void describe(uint32_t at_once, Tiling& it) const {
    it.inputXSize = rows * pitch;
    it.meanVarSize = rows;
    it.numberOfTmpBuf = tensors;
    it.varianceTmpTensorSize = padded(rows, 4);
    it.tmpBufSize = space / 4;
    it.oneTmpSize = it.inputRoundSize = at_once * pitch;
    it.firstTmpStartPos = reserved;
    it.secondTmpStartPos = reserved + it.oneTmpSize;
    it.loopRound = rows / at_once;
    it.meanVarRoundSize = at_once;
    it.meanVarTailSize = rows % at_once;
    it.meanVarTailPos = rows - it.meanVarTailSize;
    it.inputTailSize = it.meanVarTailSize * pitch;
    it.inputTailPos = it.meanVarTailPos * pitch;
    if constexpr (requires { it.bsCurLength; }) {
      it.meanTmpTensorSize = it.varianceTmpTensorPos = it.varianceTmpTensorSize;
      it.thirdTmpStartPos = it.secondTmpStartPos + it.oneTmpSize;
      it.bshCurLength = it.oneTmpSize;
      it.bsCurLength = at_once;
    }
  }
};

/// The statistics of halves are first computed as floats.
Pieces pieces_of(uint32_t rows, uint32_t pitch, uint32_t space, uint32_t width,
                 bool reuses_source) {
  return {rows, pitch, space, width == 2 ? 2 * padded(rows, 4) : 0,
          norm_scratch_tensors(width, reuses_source)};
}

template <class Tiling>
Tiling with_lengths(const ge::Shape& shape, uint32_t columns) {
  Tiling it;
  it.bLength = dim(shape, 0);
  it.sLength = dim(shape, 1);
  it.hLength = dim(shape, 2);
  it.originalHLength = columns;
  return it;
}

template <class Tiling>
bool tile_layers(const ge::Shape& shape, uint32_t columns, const Pieces& pieces, bool by_eights,
                 host::TilingResult<Tiling> result) {
  uint32_t at_once = pieces.rows_at_once();
  if (at_once == 0) return false;
  if (by_eights && at_once > 8) at_once -= at_once % 8;
  auto it = with_lengths<Tiling>(shape, columns);
  pieces.describe(at_once, it);
  it.lastDimValueBack = reciprocal_of(columns);
  result.set(it);
  return true;
}

/// The largest number of blocks, up to a repeat, that divides `count` floats.
uint32_t dividing_blocks(uint32_t count) {
  uint32_t blocks = 8;
  while (count / 8 % blocks != 0) --blocks;
  return blocks;
}

}  // namespace
}  // namespace tilecast_sim::norm_sizes

namespace AscendC {

namespace sizes = tilecast_sim::norm_sizes;
using tilecast_sim::host::TilingResult;

void GetLayerNormMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool isReuseSource,
                               uint32_t& maxValue, uint32_t& minValue) {
  const uint32_t tensors = tilecast_sim::norm_scratch_tensors(typeSize, isReuseSource);
  const uint64_t rows = sizes::leading_rows(shape);
  maxValue = sizes::with_statistics(tensors, rows * sizes::dim(shape, 2), rows);
  minValue = sizes::with_statistics(tensors, sizes::dim(shape, 2), rows);
}

void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t space, uint32_t typeSize,
                              bool isReuseSource, TilingResult<LayerNormTiling> result) {
  const auto pieces = sizes::pieces_of(sizes::leading_rows(shape), sizes::dim(shape, 2), space,
                                       typeSize, isReuseSource);
  sizes::tile_layers(shape, sizes::dim(shape, 3), pieces, false, result);
}

void GetLayerNormNDTillingInfo(const ge::Shape& shape, uint32_t space, uint32_t typeSize,
                               bool isReuseSource, TilingResult<LayerNormTiling> result) {
  GetLayerNormNDTilingInfo(shape, space, typeSize, isReuseSource, result);
}

void GetLayerNormGradMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool isReuseSource,
                                   uint32_t& maxValue, uint32_t& minValue) {
  const uint64_t rows = sizes::leading_rows(shape);
  const uint64_t pitch = sizes::dim(shape, 2);
  const uint64_t each =
      uint64_t{typeSize} * tilecast_sim::norm_gradient_scratch_tensors(typeSize, isReuseSource);
  maxValue = sizes::capped(each * sizes::capped(std::max(rows, pitch) * pitch));
  minValue = sizes::capped(each * sizes::capped(std::min(rows, pitch) * pitch));
}

void GetLayerNormGradNDTilingInfo(const ge::Shape& shape, uint32_t space, uint32_t typeSize,
                                  bool isReuseSource, TilingResult<LayerNormGradTiling> result) {
  auto it = sizes::with_lengths<LayerNormGradTiling>(shape, sizes::dim(shape, 3));
  const uint32_t tensors = tilecast_sim::norm_gradient_scratch_tensors(typeSize, isReuseSource);
  // The vendor rounds up, so the pieces may take more than `space`.
  it.nohCalSize = sizes::padded(
      sizes::Pieces{UINT32_MAX, it.hLength, space, 0, tensors}.rows_at_once(), typeSize);
  if (it.nohCalSize == 0) return;
  const uint32_t piece = it.nohCalSize * it.hLength;
  it.stackBufferSize = space;
  it.loopNum = sizes::leading_rows(shape) / it.nohCalSize;
  it.nohTailSize = sizes::leading_rows(shape) % it.nohCalSize;
  it.tailSize = it.nohTailSize * it.hLength;
  it.oneCalSize = it.tmpTensorBSHSize = it.pdVarTensorSize = it.pdMeanTensorSize = piece;
  it.x1TensorSize = it.x2TensorSize = it.x3TensorSize = piece;
  it.tmpTensorSize = it.tmpTensor1Size = it.tmpTensor2Size = piece;
  std::vector<uint32_t*> starts = {&it.pdVarTensorPos, &it.pdMeanTensorPos, &it.x1TensorPos,
                                   &it.x2TensorPos,    &it.x3TensorPos,     &it.tmpTensorPos,
                                   &it.tmpTensor1Pos,  &it.tmpTensor2Pos};
  if (tensors == 4) starts[2] = &it.x3TensorPos;  // The inputs serve as x1 and x2.
  for (uint32_t i = 1; i < tensors; ++i) *starts[i - 1] = i * piece;
  it.lastDimValueBack = std::bit_cast<uint32_t>(sizes::reciprocal_of(it.originalHLength));
  it.lastDimValueBackMulTwo = std::bit_cast<uint32_t>(2 * sizes::reciprocal_of(it.originalHLength));
  result.set(it);
}

void GetLayerNormGradBetaMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize,
                                       bool /*isReuseSource*/, uint32_t& maxValue,
                                       uint32_t& minValue) {
  minValue = sizes::capped(uint64_t{sizes::dim(shape, 2)} * (typeSize == 2 ? 16 : 8));
  maxValue = sizes::capped(uint64_t{minValue} * sizes::leading_rows(shape));
}

void GetLayerNormGradBetaNDTilingInfo(const ge::Shape& shape, uint32_t space, uint32_t typeSize,
                                      bool /*isReuseSource*/,
                                      TilingResult<LayerNormGradBetaTiling> result) {
  auto it = sizes::with_lengths<LayerNormGradBetaTiling>(shape, sizes::dim(shape, 3));
  it.bsLength = sizes::leading_rows(shape);
  it.numberOfTmpBuf = typeSize == 2 ? 2 : 1;
  it.betaTempTensorPos = typeSize == 2 ? it.hLength : 0;
  it.inputDyTmpTensorPos = 2 * it.betaTempTensorPos;
  it.bsCurLength =
      sizes::Pieces{it.bsLength, it.hLength, space, it.inputDyTmpTensorPos, it.numberOfTmpBuf}
          .rows_at_once();
  if (it.bsCurLength == 0) return;
  it.stackBufferSize = space / 4;
  it.bshLength = it.bsLength * it.hLength;
  it.oneCalSize = it.bshCurLength = it.bsCurLength * it.hLength;
  it.loopRound = it.bsLength / it.bsCurLength;
  it.bsTailSize = it.bsLength % it.bsCurLength;
  it.inputTailSize = it.bsTailSize * it.hLength;
  it.inputTailPos = it.bshLength - it.inputTailSize;
  if (typeSize == 2) it.resForGammaTmpTensorPos = it.inputDyTmpTensorPos + it.oneCalSize;
  result.set(it);
}

void GetNormalizeMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSizeU, uint32_t typeSizeT,
                               bool /*isReuseSource*/, bool /*isComputeRstd*/,
                               bool /*isOnlyOutput*/, uint32_t& maxValue, uint32_t& minValue) {
  maxValue = minValue = 0;
  if (tilecast_sim::chip_has_registers()) return;
  const uint32_t rows = sizes::dim(shape, 0);
  const uint64_t pitch = sizes::padded(sizes::dim(shape, 1), typeSizeT);
  maxValue = sizes::capped(8 * pitch * (sizes::padded(rows, 4) + 1));
  minValue = sizes::capped(
      std::max(sizes::float_bytes(rows), tilecast_sim::normalize_row_scratch(pitch, typeSizeU)));
}

void GetLayerNormMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool isReuseSource,
                               bool isComputeRstd, bool isOnlyOutput, uint32_t& maxValue,
                               uint32_t& minValue) {
  if (tilecast_sim::chip_has_registers()) {
    const uint64_t statistics = uint64_t{sizes::dim(shape, 0)} * (isComputeRstd ? 1 : 2);
    const uint64_t sums = sizes::partial_sums((sizes::last_dim(shape) + 63) / 64);
    maxValue = minValue = sizes::capped(sizeof(float) * (sums + statistics));
    return;
  }
  GetNormalizeMaxMinTmpSize(shape, typeSize, typeSize, isReuseSource, isComputeRstd, isOnlyOutput,
                            maxValue, minValue);
  const uint64_t variances = sizes::float_bytes(sizes::dim(shape, 0));
  maxValue = sizes::capped(maxValue + variances);
  minValue = sizes::capped(minValue + variances);
}

void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t space, uint32_t typeSize,
                              bool /*isReuseSource*/, bool /*isComputeRstd*/,
                              TilingResult<LayerNormSeparateTiling> result) {
  LayerNormSeparateTiling it;
  it.aLength = sizes::dim(shape, 0);
  it.rLength = sizes::dim(shape, 1);
  const sizes::Pieces pieces = {it.aLength, sizes::padded(it.rLength, typeSize), space,
                                sizes::padded(it.aLength, 4), 2};
  it.aCurLength = tilecast_sim::chip_has_registers() ? it.aLength : pieces.rows_at_once();
  if (it.aCurLength == 0) return;
  pieces.describe(it.aCurLength, it);
  it.arCurLength = it.oneTmpSize;
  it.rValueBack = sizes::reciprocal_of(it.rLength);
  result.set(it);
}

void GetWelfordUpdateMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSizeT,
                                   uint32_t /*typeSizeU*/, bool isReuseSource, bool /*isInplace*/,
                                   uint32_t& maxValue, uint32_t& minValue) {
  minValue = tilecast_sim::chip_has_registers()
                 ? 0
                 : tilecast_sim::welford_update_scratch(typeSizeT, isReuseSource);
  maxValue = sizes::capped(
      minValue * tilecast_sim::repeats_for(sizes::float_bytes(sizes::leading_rows(shape))));
}

void GetWelfordFinalizeMaxMinTmpSize(const ge::Shape& shape, uint32_t /*typeSize*/,
                                     bool /*isReuseSource*/, uint32_t& maxValue,
                                     uint32_t& minValue) {
  if (tilecast_sim::chip_has_registers()) {
    const uint64_t count = sizes::last_dim(shape);
    maxValue = minValue =
        sizes::capped(sizeof(float) * (count + sizes::partial_sums(std::bit_floor(count) / 64)));
    return;
  }
  minValue = tilecast_sim::welford_finalize_scratch(0);
  maxValue = sizes::capped(tilecast_sim::welford_finalize_scratch(sizes::dim(shape, 0)));
}

bool GetDeepNormMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool isReuseSource,
                              bool isBasicBlock, uint32_t& maxValue, uint32_t& minValue) {
  if (isBasicBlock && (sizes::leading_rows(shape) % 8 != 0 || sizes::dim(shape, 2) % 64 != 0))
    return false;
  GetLayerNormMaxMinTmpSize(shape, typeSize, isReuseSource, maxValue, minValue);
  return true;
}

bool GetDeepNormTilingInfo(const ge::Shape& shape, const ge::Shape& unpadded, uint32_t space,
                           uint32_t typeSize, bool isReuseSource, bool isBasicBlock,
                           TilingResult<DeepNormTiling> result) {
  uint32_t most = 0;
  uint32_t least = 0;
  const uint32_t pitch = sizes::dim(shape, 2);
  const uint32_t columns = sizes::dim(unpadded, 2);
  const bool is_good_row = columns != 0 && (isBasicBlock ? columns == pitch : columns <= pitch) &&
                           pitch == sizes::padded(pitch, typeSize) && pitch <= 255 * 8;
  return is_good_row && sizes::dim(shape, 0) == sizes::dim(unpadded, 0) &&
         sizes::dim(shape, 1) == sizes::dim(unpadded, 1) &&
         GetDeepNormMaxMinTmpSize(shape, typeSize, isReuseSource, isBasicBlock, most, least) &&
         space >= least &&
         sizes::tile_layers(
             shape, columns,
             sizes::pieces_of(sizes::leading_rows(shape), pitch, space, typeSize, isReuseSource),
             isBasicBlock, result);
}

bool GetBatchNormMaxMinTmpSize(const ge::Shape& shape, const ge::Shape& unpadded, uint32_t typeSize,
                               bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue,
                               bool isBasicBlock) {
  const uint64_t rows = sizes::dim(unpadded, 0);
  const uint64_t columns = sizes::capped(uint64_t{sizes::dim(shape, 1)} * sizes::dim(shape, 2));
  if (isBasicBlock && (rows % 8 != 0 || columns % 64 != 0)) return false;
  maxValue = sizes::with_statistics(3, rows * columns, columns);
  minValue =
      sizes::with_statistics(3, rows * (isBasicBlock ? 64 : sizes::padded(1, typeSize)), columns);
  return true;
}

bool GetBatchNormNDTilingInfo(const ge::Shape& shape, const ge::Shape& unpadded, uint32_t space,
                              uint32_t typeSize, bool isReuseSource,
                              TilingResult<BatchNormTiling> result, bool isBasicBlock) {
  uint32_t most = 0;
  uint32_t least = 0;
  BatchNormTiling it;
  const uint32_t rows = it.originalBLength = sizes::dim(unpadded, 0);
  const uint32_t columns = it.meanVarSize = sizes::dim(shape, 1) * sizes::dim(shape, 2);
  if (shape.GetDimNum() != 3 || unpadded.GetDimNum() != 3 ||
      columns != sizes::padded(columns, typeSize) ||
      !GetBatchNormMaxMinTmpSize(shape, unpadded, typeSize, isReuseSource, most, least,
                                 isBasicBlock) ||
      space < least)
    return false;
  // It works on some columns at a time.
  const sizes::Pieces pieces = sizes::pieces_of(columns, rows, space, typeSize, false);
  const uint32_t step = isBasicBlock ? 64 : sizes::padded(1, typeSize);
  it.shCurLength = pieces.rows_at_once() / step * step;
  if (it.shCurLength == 0) return false;
  it.varianceTmpTensorPos = columns;
  it.tmpBufSize = space / 4;
  it.oneTmpSize = it.bshCurLength = it.shCurLength * rows;
  it.firstTmpStartPos = pieces.reserved;
  it.secondTmpStartPos = it.firstTmpStartPos + it.oneTmpSize;
  it.thirdTmpStartPos = it.secondTmpStartPos + it.oneTmpSize;
  it.loopRound = columns / it.shCurLength;
  it.meanVarTailSize = columns % it.shCurLength;
  it.inputTailSize = it.meanVarTailSize * rows;
  it.inputTailPos = it.meanVarTailPos = columns - it.meanVarTailSize;
  it.firstDimValueBack = sizes::reciprocal_of(rows);
  it.castHalfRepStride = 4;
  it.shCurLengthBlockNum = it.shCurLength / 8;
  it.castHalfOutRepStride = columns / 16;
  result.set(it);
  return true;
}

void GetGroupNormMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool isReuseSource,
                               uint32_t groupNum, uint32_t& maxValue, uint32_t& minValue) {
  const uint32_t tensors = tilecast_sim::norm_scratch_tensors(typeSize, isReuseSource);
  const uint64_t pitch =
      sizes::padded(uint64_t{sizes::dim(shape, 2)} * sizes::dim(shape, 3), typeSize);
  const uint64_t groups = uint64_t{sizes::dim(shape, 0)} * groupNum;
  maxValue = sizes::with_statistics(tensors, pitch * sizes::leading_rows(shape), groups);
  minValue = sizes::with_statistics(
      tensors, pitch * (sizes::dim(shape, 1) / std::max(groupNum, 1U)), groups);
}

void GetGroupNormNDTilingInfo(const ge::Shape& shape, uint32_t space, uint32_t typeSize,
                              bool isReuseSource, uint32_t groupNum,
                              TilingResult<GroupNormTiling> result) {
  if (groupNum == 0) return;
  GroupNormTiling it;
  it.n = sizes::dim(shape, 0);
  it.c = sizes::dim(shape, 1);
  it.hw = sizes::dim(shape, 2) * sizes::dim(shape, 3);
  it.g = groupNum;
  it.d = it.c / groupNum;
  it.hwAlignSize = sizes::padded(it.hw, typeSize);
  it.dhwAlignSize = it.d * it.hwAlignSize;
  it.factor = sizes::reciprocal_of(uint64_t{it.d} * it.hw);
  const auto pieces =
      sizes::pieces_of(it.n * it.g, it.dhwAlignSize, space / 32 * 32, typeSize, isReuseSource);
  uint32_t at_once = pieces.rows_at_once();
  // Small groups are summed by one instruction, which has at most 255 repeats.
  const uint32_t blocks = sizes::dividing_blocks(it.dhwAlignSize);
  it.smallShape = it.hwAlignSize <= 64 && it.dhwAlignSize <= 64 * blocks;
  if (at_once != 0 && it.smallShape)
    at_once = std::min(at_once, 255 / (it.dhwAlignSize / 8 / blocks) / 8 * 8);
  if (at_once == 0 || (typeSize == 2 && at_once * it.dhwAlignSize < it.c)) return;
  pieces.describe(at_once, it);
  result.set(it);
}

}  // namespace AscendC
