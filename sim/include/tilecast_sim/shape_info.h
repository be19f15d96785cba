// The shape that a tensor may carry. Copies by slices and dumps read it.
#pragma once

#include "tilecast_sim/base.h"

#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 8
#endif

namespace tilecast_sim {

constexpr uint32_t kMostShapeDims = 8;

/// Reports a rank that does not fit, and gives one that does.
uint8_t checked_rank(uint8_t rank, Site site);

}  // namespace tilecast_sim

namespace AscendC {

constexpr int32_t K_MAX_DIM = 8;

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

struct ShapeInfo {
  ShapeInfo() = default;
  ShapeInfo(uint8_t rank, const uint32_t* sizes, uint8_t original_rank,
            const uint32_t* original_sizes, DataFormat format, TILECAST_HERE)
      : shapeDim(tilecast_sim::checked_rank(rank, site)),
        originalShapeDim(tilecast_sim::checked_rank(original_rank, site)),
        dataFormat(format) {
    for (int i = 0; i < shapeDim; ++i) shape[i] = sizes[i];
    for (int i = 0; i < originalShapeDim; ++i) originalShape[i] = original_sizes[i];
  }
  ShapeInfo(uint8_t rank, const uint32_t* sizes, DataFormat format = DataFormat::ND, TILECAST_HERE)
      : ShapeInfo(rank, sizes, rank, sizes, format, site) {}

  uint8_t shapeDim = 0;
  uint8_t originalShapeDim = 0;
  uint32_t shape[tilecast_sim::kMostShapeDims] = {};
  uint32_t originalShape[tilecast_sim::kMostShapeDims] = {};
  DataFormat dataFormat = DataFormat::ND;
};

inline uint64_t GetShapeSize(const ShapeInfo& info) {
  uint64_t size = 1;
  for (int i = 0; i < info.shapeDim; ++i) size *= info.shape[i];
  return size;
}

}  // namespace AscendC

namespace tilecast_sim {

/// A copy that lasts as long as the process. Tensors are copied all the time, so they only point to
/// their shape.
const AscendC::ShapeInfo* keep_shape(const AscendC::ShapeInfo& info);

}  // namespace tilecast_sim
