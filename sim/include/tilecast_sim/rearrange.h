// Instructions that move elements within UB and compute nothing.
#pragma once

#include "tilecast_sim/lanes.h"

namespace AscendC {

constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;

struct BrcbRepeatParams {
  BrcbRepeatParams() = default;
  BrcbRepeatParams(uint16_t block, uint16_t repeat) : dstRepStride(repeat), dstBlkStride(block) {}

  uint16_t dstRepStride = 8;
  uint16_t dstBlkStride = 1;
};

struct CopyRepeatParams {
  CopyRepeatParams() = default;
  CopyRepeatParams(uint16_t dst_block, uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat)
      : dstStride(dst_block),
        srcStride(src_block),
        dstRepeatSize(dst_repeat),
        srcRepeatSize(src_repeat) {}

  uint16_t dstStride = 0;
  uint16_t srcStride = 0;
  uint16_t dstRepeatSize = 8;
  uint16_t srcRepeatSize = 8;
};

struct GatherRepeatParams {
  GatherRepeatParams() = default;
  GatherRepeatParams(uint8_t block, uint8_t repeat) : dstRepStride(repeat), dstBlkStride(block) {}

  uint16_t dstRepStride = 8;
  uint8_t dstBlkStride = 1;
};

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
constexpr GatherMaskMode defaultGatherMaskMode = tilecast_sim::target::kGatherMaskVersion == 1
                                                     ? GatherMaskMode::VERSION_V1
                                                     : GatherMaskMode::VERSION_V2;

struct GatherMaskParams {
  GatherMaskParams() = default;
  GatherMaskParams(uint8_t block, uint16_t repeats, uint16_t repeat, uint8_t pattern_repeat)
      : src0BlockStride(block),
        repeatTimes(repeats),
        src0RepeatStride(repeat),
        src1RepeatStride(pattern_repeat) {}

  uint8_t src0BlockStride = 1;
  uint16_t repeatTimes = 0;
  uint16_t src0RepeatStride = 8;
  uint8_t src1RepeatStride = 8;
};

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_ND2ND_B16 = 10,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW
};

struct TransposeParamsExt {
  TransposeParamsExt() = default;
  TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}

  uint16_t nSize = 0;
  uint16_t cSize = 0;
  uint16_t hSize = 0;
  uint16_t wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

struct TransDataTo5HDParams {
  constexpr TransDataTo5HDParams() = default;
  constexpr TransDataTo5HDParams(bool dst_high, bool src_high, uint8_t repeats, uint16_t dst_repeat,
                                 uint16_t src_repeat)
      : dstHighHalf(dst_high),
        srcHighHalf(src_high),
        repeatTimes(repeats),
        dstRepStride(dst_repeat),
        srcRepStride(src_repeat) {}

  bool dstHighHalf = false;
  bool srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0;
  uint16_t srcRepStride = 0;
};

}  // namespace AscendC

namespace tilecast_sim {

struct Matrix {
  uint32_t rows;
  uint32_t columns;
};

// `element` is the size of one, in bytes.
void brcb(const Local& dst, const Local& src, uint32_t element, int64_t repeats,
          const AscendC::BrcbRepeatParams& params, Site site);
void copy_lanes(const Local& dst, const Local& src, uint32_t element, const Lanes& lanes,
                const AscendC::CopyRepeatParams& params, Site site);
void broadcast(const Local& dst, const Local& src, uint32_t element, Matrix to, Matrix from,
               int32_t axis, const Local* scratch, Site site);
void gather(const Local& dst, const Local& src, const Local& offsets, uint32_t base,
            uint32_t element, const Lanes& lanes, uint32_t dst_repeat_stride, Site site);
void gather_blocks(const Local& dst, const Local& src, const Local& offsets, uint32_t element,
                   int64_t repeats, const AscendC::GatherRepeatParams& params, Site site);
/// Keeps what `bits` says, or without them the numbered `pattern`.
uint64_t gather_mask(const Local& dst, const Local& src, const Local* bits, uint32_t pattern,
                     uint32_t element, bool is_counted, uint32_t count,
                     const AscendC::GatherMaskParams& params, Site site);
void transpose(const Local& dst, const Local& src, Site site);
void transpose(const Local& dst, const Local& src, const Local& scratch, uint32_t element,
               const AscendC::TransposeParamsExt& params, Site site);
void transpose(const Local* dst, const Local* src, uint32_t element,
               const AscendC::TransDataTo5HDParams& params, Site site);
void transpose(const uint64_t* dst, const uint64_t* src, uint32_t element,
               const AscendC::TransDataTo5HDParams& params, Site site);

template <class T, bool takes_any = false>
constexpr uint32_t moved_size() {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4 || takes_any,
                "on " TILECAST_PRODUCT
                ", Brcb, Copy, Gather and GatherMask take only 16- and 32-bit types");
  return sizeof(T);
}

template <class T>
constexpr uint32_t gathered_size() {
  return moved_size < T,
         target::table().has_vector_registers || (target::kGathersAnyWidth && sizeof(T) == 1) > ();
}

template <class T>
constexpr uint32_t transposed_size() {
  TILECAST_TAKES(T, "TransDataTo5HD", TILECAST_TYPES_TransDataTo5HD);
  return sizeof(T);
}

template <class T, int32_t dim, int32_t axis>
void broadcast(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
               const uint32_t* to, const uint32_t* from, const Local* scratch, Site site) {
  TILECAST_TAKES(T, "Broadcast", TILECAST_TYPES_Broadcast);
  static_assert((dim == 1 || dim == 2) && axis >= 0 && axis < dim,
                "on " TILECAST_PRODUCT
                ", Broadcast takes 1 or 2 dimensions, and an axis among them");
  broadcast(dst.tilecast_place(), src.tilecast_place(), sizeof(T),
            {dim == 1 ? 1 : to[0], to[dim - 1]}, {dim == 1 ? 1 : from[0], from[dim - 1]},
            dim == 1 ? 1 : axis, scratch, site);
}

}  // namespace tilecast_sim

namespace AscendC {

template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeatTime,
          const BrcbRepeatParams& params, TILECAST_HERE) {
  tilecast_sim::brcb(
      dst.tilecast_place(), src.tilecast_place(),
      tilecast_sim::moved_size<T, tilecast_sim::target::table().has_vector_registers>(), repeatTime,
      params, site);
}

template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, tilecast_sim::Mask mask,
          int64_t repeatTime, const CopyRepeatParams& params, TILECAST_HERE) {
  tilecast_sim::copy_lanes(dst.tilecast_place(), src.tilecast_place(),
                           tilecast_sim::moved_size<T>(), mask.repeated(repeatTime, isSetMask),
                           params, site);
}

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
            const LocalTensor<uint32_t>& srcOffset, uint32_t srcBaseAddr, uint32_t count,
            TILECAST_HERE) {
  tilecast_sim::gather(dst.tilecast_place(), src.tilecast_place(), srcOffset.tilecast_place(),
                       srcBaseAddr, tilecast_sim::gathered_size<T>(), tilecast_sim::counted(count),
                       8, site);
}

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
            const LocalTensor<uint32_t>& srcOffset, uint32_t srcBaseAddr, tilecast_sim::Mask mask,
            int64_t repeatTime, uint16_t dstRepStride, TILECAST_HERE) {
  tilecast_sim::gather(dst.tilecast_place(), src.tilecast_place(), srcOffset.tilecast_place(),
                       srcBaseAddr, tilecast_sim::gathered_size<T>(), mask.repeated(repeatTime),
                       dstRepStride, site);
}

template <class T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& offset, int64_t repeatTime,
             const GatherRepeatParams& params, TILECAST_HERE) {
  tilecast_sim::gather_blocks(dst.tilecast_place(), src.tilecast_place(), offset.tilecast_place(),
                              tilecast_sim::moved_size<T, tilecast_sim::target::kGathersAnyWidth>(),
                              repeatTime, params, site);
}

template <class T, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, uint8_t src1Pattern,
                bool reduceMode, uint32_t mask, const GatherMaskParams& params, uint64_t& rsvdCnt,
                TILECAST_HERE) {
  static_assert(mode == defaultGatherMaskMode || !tilecast_sim::target::kChecksTypesWhenCompiling,
                TILECAST_PRODUCT " has only GatherMaskMode::VERSION_V2");
  rsvdCnt =
      tilecast_sim::gather_mask(dst.tilecast_place(), src0.tilecast_place(), nullptr, src1Pattern,
                                tilecast_sim::moved_size<T>(), reduceMode, mask, params, site);
}

template <class T, class U, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                const LocalTensor<U>& src1Pattern, bool reduceMode, uint32_t mask,
                const GatherMaskParams& params, uint64_t& rsvdCnt, TILECAST_HERE) {
  static_assert(mode == defaultGatherMaskMode || !tilecast_sim::target::kChecksTypesWhenCompiling,
                TILECAST_PRODUCT " has only GatherMaskMode::VERSION_V2");
  static_assert(std::is_unsigned<U>::value && sizeof(U) == sizeof(T),
                "GatherMask takes a pattern of unsigned integers as wide as the data");
  rsvdCnt = tilecast_sim::gather_mask(
      dst.tilecast_place(), src0.tilecast_place(), &src1Pattern.tilecast_place(), 0,
      tilecast_sim::moved_size<T>(), reduceMode, mask, params, site);
}

#define TILECAST_BROADCAST(Name)                                                              \
  template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape,   \
            const uint32_t* srcShape, TILECAST_HERE) {                                        \
    tilecast_sim::broadcast<T, dim, axis>(dst, src, dstShape, srcShape, nullptr, site);       \
  }                                                                                           \
  template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape,   \
            const uint32_t* srcShape, LocalTensor<uint8_t>& sharedTmpBuffer, TILECAST_HERE) { \
    tilecast_sim::broadcast<T, dim, axis>(dst, src, dstShape, srcShape,                       \
                                          tilecast_sim::Scratch(sharedTmpBuffer), site);      \
  }
TILECAST_BROADCAST(Broadcast)
TILECAST_BROADCAST(BroadCast)
#undef TILECAST_BROADCAST

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, TILECAST_HERE) {
  TILECAST_TAKES(T, "Transpose", TILECAST_TYPES_Transpose);
  tilecast_sim::transpose(dst.tilecast_place(), src.tilecast_place(), site);
}

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<uint8_t>& sharedTmpBuffer, const TransposeParamsExt& params,
               TILECAST_HERE) {
  tilecast_sim::transpose(dst.tilecast_place(), src.tilecast_place(),
                          sharedTmpBuffer.tilecast_place(), tilecast_sim::transposed_size<T>(),
                          params, site);
}

template <class T>
void TransDataTo5HD(const LocalTensor<T> (&dstList)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&srcList)[NCHW_CONV_ADDR_LIST_SIZE],
                    const TransDataTo5HDParams& params, TILECAST_HERE) {
  tilecast_sim::Local dst[NCHW_CONV_ADDR_LIST_SIZE];
  tilecast_sim::Local src[NCHW_CONV_ADDR_LIST_SIZE];
  for (int32_t i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    dst[i] = dstList[i].tilecast_place();
    src[i] = srcList[i].tilecast_place();
  }
  tilecast_sim::transpose(dst, src, tilecast_sim::transposed_size<T>(), params, site);
}

template <class T>
void TransDataTo5HD(uint64_t* dstList, uint64_t* srcList, const TransDataTo5HDParams& params,
                    TILECAST_HERE) {
  tilecast_sim::transpose(dstList, srcList, tilecast_sim::transposed_size<T>(), params, site);
}

/// The manual does not have it, but the vendor's operators call it.
template <class T>
void TransDataTo5HDImpl(__ubuf__ T** dstList, __ubuf__ T** srcList,
                        const TransDataTo5HDParams& params, TILECAST_HERE) {
  uint64_t dst[NCHW_CONV_ADDR_LIST_SIZE];
  uint64_t src[NCHW_CONV_ADDR_LIST_SIZE];
  for (int32_t i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    dst[i] = reinterpret_cast<uint64_t>(dstList[i]);
    src[i] = reinterpret_cast<uint64_t>(srcList[i]);
  }
  TransDataTo5HD<T>(dst, src, params, site);
}

template <class T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dstList, const LocalTensor<uint64_t>& srcList,
                    const TransDataTo5HDParams& params, TILECAST_HERE) {
  uint64_t dst[NCHW_CONV_ADDR_LIST_SIZE];
  uint64_t src[NCHW_CONV_ADDR_LIST_SIZE];
  for (int32_t i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    dst[i] = dstList.GetValue(i, site);
    src[i] = srcList.GetValue(i, site);
  }
  TransDataTo5HD<T>(dst, src, params, site);
  // The vendor's code packs each list into its first four entries, as block numbers of 13 bits.
  // So a list serves one call only, although the manual does not say so.
  for (int32_t word = 0; word < 4; ++word) {
    const auto packed = [word](const uint64_t* list) {
      uint64_t bits = 0;
      for (int32_t i = 0; i < 4; ++i) bits |= (list[4 * word + i] >> 5 & 0x1fff) << 16 * i;
      return bits;
    };
    dstList.SetValue(word, packed(dst), site);
    srcList.SetValue(word, packed(src), site);
  }
}

}  // namespace AscendC
