// For host code: the temporary space and the tiling of LayerNorm and its kin. A tiling function
// leaves its result alone if the shape is empty or the space is too small.
#pragma once

#include "graph/tensor.h"
#include "tilecast_sim/host/tiling_result.h"
#include "tilecast_sim/norm_tiling.h"

namespace AscendC {

#define TILECAST_RESULT(Name) tilecast_sim::host::TilingResult<::Name> result

// The shape is [B, S, H padded, H].
void GetLayerNormMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool isReuseSource,
                               uint32_t& maxValue, uint32_t& minValue);
void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t space, uint32_t typeSize,
                              bool isReuseSource, TILECAST_RESULT(LayerNormTiling));
void GetLayerNormNDTillingInfo(const ge::Shape& shape, uint32_t space, uint32_t typeSize,
                               bool isReuseSource, TILECAST_RESULT(LayerNormTiling));
void GetLayerNormGradMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool isReuseSource,
                                   uint32_t& maxValue, uint32_t& minValue);
void GetLayerNormGradNDTilingInfo(const ge::Shape& shape, uint32_t space, uint32_t typeSize,
                                  bool isReuseSource, TILECAST_RESULT(LayerNormGradTiling));
void GetLayerNormGradBetaMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize,
                                       bool isReuseSource, uint32_t& maxValue, uint32_t& minValue);
void GetLayerNormGradBetaNDTilingInfo(const ge::Shape& shape, uint32_t space, uint32_t typeSize,
                                      bool isReuseSource, TILECAST_RESULT(LayerNormGradBetaTiling));

// The shape is [A, R].
void GetLayerNormMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool isReuseSource,
                               bool isComputeRstd, bool isOnlyOutput, uint32_t& maxValue,
                               uint32_t& minValue);
void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t space, uint32_t typeSize,
                              bool isReuseSource, bool isComputeRstd,
                              TILECAST_RESULT(LayerNormSeparateTiling));
void GetNormalizeMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSizeU, uint32_t typeSizeT,
                               bool isReuseSource, bool isComputeRstd, bool isOnlyOutput,
                               uint32_t& maxValue, uint32_t& minValue);

// The shape is [rnLength, abLength], and then [abLength].
void GetWelfordUpdateMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSizeT, uint32_t typeSizeU,
                                   bool isReuseSource, bool isInplace, uint32_t& maxValue,
                                   uint32_t& minValue);
void GetWelfordFinalizeMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool isReuseSource,
                                     uint32_t& maxValue, uint32_t& minValue);

// The shapes are [B, S, H].
bool GetDeepNormMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool isReuseSource,
                              bool isBasicBlock, uint32_t& maxValue, uint32_t& minValue);
bool GetDeepNormTilingInfo(const ge::Shape& shape, const ge::Shape& unpadded, uint32_t space,
                           uint32_t typeSize, bool isReuseSource, bool isBasicBlock,
                           TILECAST_RESULT(DeepNormTiling));
bool GetBatchNormMaxMinTmpSize(const ge::Shape& shape, const ge::Shape& unpadded, uint32_t typeSize,
                               bool isReuseSource, uint32_t& maxValue, uint32_t& minValue,
                               bool isBasicBlock = false);
bool GetBatchNormNDTilingInfo(const ge::Shape& shape, const ge::Shape& unpadded, uint32_t space,
                              uint32_t typeSize, bool isReuseSource,
                              TILECAST_RESULT(BatchNormTiling), bool isBasicBlock = false);

// The shape is [N, C, H, W].
void GetGroupNormMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool isReuseSource,
                               uint32_t groupNum, uint32_t& maxValue, uint32_t& minValue);
void GetGroupNormNDTilingInfo(const ge::Shape& shape, uint32_t space, uint32_t typeSize,
                              bool isReuseSource, uint32_t groupNum,
                              TILECAST_RESULT(GroupNormTiling));

#undef TILECAST_RESULT

}  // namespace AscendC
