// What all the device code shares.
//
// Device code ships inside exported kernels. It is C++14 without the standard library, and uses
// only calls and cast modes that both Atlas A2/A3 and Ascend 950 have. It orders its own vector
// instructions, so it needs no auto-sync.
#pragma once

#include "ascend/shipped/tiling.h"
#include "kernel_operator.h"

#define TILECAST_DEVICE __aicore__ inline

namespace tilecast {
namespace ascend {

using AscendC::GlobalTensor;
using AscendC::LocalTensor;
using AscendC::RoundMode;

using Bytes = LocalTensor<uint8_t>;

template <class T>
TILECAST_DEVICE LocalTensor<T> view(const Bytes& buffer, uint32_t at) {
  return buffer[at].template ReinterpretCast<T>();
}

/// The next vector instruction may use what the earlier ones read or wrote.
TILECAST_DEVICE void settle() { AscendC::PipeBarrier<PIPE_V>(); }

TILECAST_DEVICE uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

TILECAST_DEVICE uint32_t blocks_for(uint32_t bytes) {
  return (bytes + kBlockBytes - 1) / kBlockBytes;
}

/// Copies whole blocks, so the last may take some padding along.
template <class T>
TILECAST_DEVICE void copy_blocks(const LocalTensor<T>& to, const LocalTensor<T>& from,
                                 uint32_t count) {
  AscendC::DataCopy(to, from, blocks_for(count * sizeof(T)) * (kBlockBytes / sizeof(T)));
  settle();
}

/// How far the present tile goes.
struct Reach {
  uint32_t piece;
  uint32_t lines;
};

}  // namespace ascend
}  // namespace tilecast
