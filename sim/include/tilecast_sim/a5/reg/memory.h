// The modes of loads and stores, and what the library does for them.
#pragma once

#include "tilecast_sim/a5/reg/state.h"

namespace AscendC {
namespace Reg {

// clang-format off
enum class LoadDist {
  DIST_NORM, DIST_BRC_B8, DIST_BRC_B16, DIST_BRC_B32, DIST_US_B8 = 6, DIST_US_B16, DIST_DS_B8,
  DIST_DS_B16, DIST_DINTLV_B8 = 11, DIST_DINTLV_B16, DIST_UNPACK_B8, DIST_UNPACK_B16, DIST_BLK,
  DIST_E2B_B16, DIST_E2B_B32, DIST_UNPACK_B32, DIST_DINTLV_B32, DIST_UNPACK4_B8,
};

enum class StoreDist {
  DIST_NORM_B8, DIST_NORM_B16, DIST_NORM_B32, DIST_FIRST_ELEMENT_B8, DIST_FIRST_ELEMENT_B16,
  DIST_FIRST_ELEMENT_B32, DIST_PACK_B16, DIST_PACK_B32, DIST_INTLV_B8, DIST_INTLV_B16,
  DIST_PACK_B64, DIST_INTLV_B32, DIST_PACK4_B32, DIST_NORM = 16,
};
// clang-format on

enum class MaskDist { DIST_NORM = 0, DIST_US = 1, DIST_DS = 2, DIST_PACK = 1 };
enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };

}  // namespace Reg
}  // namespace AscendC

namespace tilecast_sim {
namespace reg {

/// The instruction has 16 bits for it.
constexpr uint32_t kMostBlockStride = 0xFFFF;

/// The sizes in a Gather or a Scatter.
struct Indexing {
  uint32_t element_bytes;  ///< In UB.
  uint32_t lane_bytes;     ///< In each register of data, and so in the mask.
  uint32_t index_bytes;    ///< Of a lane in the index's first register.
  uint32_t registers;
};

// Offsets and steps count bytes, and `width` is the bytes of an element. With two `registers`, the
// second follows the first in memory. Without an unaligned register, a call takes one of its own.
void load_aligned(Register* first, Register* second, const void* from, int64_t offset,
                  AscendC::Reg::LoadDist dist, uint32_t width, uint32_t registers, const char* name,
                  Site site);
void load_blocks(Register* to, const void* from, int64_t offset, uint32_t block_stride,
                 const Mask& mask, uint32_t width, const char* name, Site site);
void load_mask(Mask& to, const void* from, int64_t offset, AscendC::Reg::MaskDist dist,
               const char* name, Site site);
void prime(Unaligned& state, const void* from, int64_t offset, const char* name, Site site);
void load_unaligned(Register* to, Unaligned* state, const void* from, int64_t offset, int64_t step,
                    uint32_t width, uint32_t registers, const char* name, Site site);

void store_aligned(void* to, int64_t offset, const Register* first, const Register* second,
                   const Mask& mask, AscendC::Reg::StoreDist dist, uint32_t width,
                   uint32_t registers, const char* name, Site site);
void store_blocks(void* to, int64_t offset, const Register* from, uint32_t block_stride,
                  const Mask& mask, uint32_t width, const char* name, Site site);
void store_mask(void* to, int64_t offset, const Mask& from, AscendC::Reg::MaskDist dist,
                const char* name, Site site);
void store_unaligned(void* to, int64_t offset, const Register* from, Unaligned* state,
                     uint32_t count, uint32_t width, uint32_t registers, const char* name,
                     Site site);
/// Appends what the last Squeeze kept, at the offset in AR.
void store_squeezed(void* to, const Register* from, Unaligned& state, bool advances,
                    const char* name, Site site);
void store_mask_unaligned(void* to, const Mask& from, Unaligned& state, uint32_t width,
                          const char* name, Site site);
/// `end` is null where the hardware works out the address.
void flush(Unaligned& state, const void* end, const char* name, Site site);

void gather(Register* to, const void* base, const Register* index, const Mask& mask,
            const Indexing& how, const char* name, Site site);
void gather_blocks(Register* to, const void* base, const Register* index, const Mask& mask,
                   const char* name, Site site);
void scatter(void* base, const Register* from, const Register* index, const Mask& mask,
             const Indexing& how, const char* name, Site site);

void order_memory(AscendC::Reg::MemType from, AscendC::Reg::MemType to, Site site);

}  // namespace reg
}  // namespace tilecast_sim
