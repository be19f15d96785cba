// Copies between global memory and the Unified Buffer.
#pragma once

#include "tilecast_sim/tensor.h"

namespace AscendC {

// The gaps have two names each, and the structs have exactly the vendor's constructors.
struct DataCopyParams {
  DataCopyParams() {}  // NOLINT(modernize-use-equals-default): GCC 12 then rejects the unions.
  DataCopyParams(uint16_t count, uint16_t length, uint16_t src_gap, uint16_t dst_gap)
      : blockCount(count), blockLen(length), srcStride(src_gap), dstStride(dst_gap) {}

  uint16_t blockCount = 1;
  uint16_t blockLen = 0;
  union {
    uint16_t srcStride = 0;
    uint16_t srcGap;
  };
  union {
    uint16_t dstStride = 0;
    uint16_t dstGap;
  };
};

struct TILECAST_ONLY_ON_950 DataCopyExtParams {
  using Gap = std::conditional_t<TILECAST_ARCH == 3510, int64_t, uint32_t>;

  DataCopyExtParams() = default;
  DataCopyExtParams(uint16_t count, uint32_t length, Gap src_gap, Gap dst_gap, uint32_t reserved)
      : blockCount(count),
        blockLen(length),
        srcStride(src_gap),
        dstStride(dst_gap),
        rsv(reserved) {}

  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  Gap srcStride = 0;
  Gap dstStride = 0;
  uint32_t rsv = 0;
};

template <class T>
struct DataCopyPadExtParams {
  DataCopyPadExtParams() = default;
  DataCopyPadExtParams(bool pad, uint8_t left, uint8_t right, T value)
      : isPad(pad), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  T paddingValue = T();
};

struct DataCopyPadParams {
  DataCopyPadParams() = default;
  DataCopyPadParams(bool pad, uint8_t left, uint8_t right, uint64_t value)
      : isPad(pad), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  uint64_t paddingValue = 0;
};

}  // namespace AscendC

namespace tilecast_sim {

/// A copy as it was asked for. The form gives the units of the other fields.
struct Transfer {
  enum class Form : uint8_t { elements, blocks, padded };

  Form form;
  uint32_t element;  ///< In bytes.
  uint32_t count;
  uint32_t length;
  int64_t src_gap;
  int64_t dst_gap;
  bool is_slice = false;    ///< A row of a DataCopy by SliceInfo.
  bool is_compact = false;  ///< The bursts follow each other in UB without padding.
};

struct Padding {
  bool has_value;
  uint32_t left;
  uint32_t right;
  uint64_t value;
};

void copy(const Local& dst, const Global& src, const Transfer& transfer, const Padding& padding,
          Site site);
void copy(const Global& dst, const Local& src, const Transfer& transfer, Site site);
void copy(const Local& dst, const Local& src, const Transfer& transfer, Site site);
void set_pad_value(uint64_t bits, Site site);

template <class T>
constexpr uint32_t copied_size() {
  static_assert(type_of<T>() != Type::other, "copies take integers and floats of 8 to 64 bits");
  return sizeof(T);
}

template <class T>
Transfer in_elements(uint32_t count) {
  return {Transfer::Form::elements, copied_size<T>(), 1, count, 0, 0};
}

template <class T, class Params>
Transfer in_bursts(Transfer::Form form, const Params& params) {
  return {form,
          copied_size<T>(),
          params.blockCount,
          params.blockLen,
          params.srcStride,
          params.dstStride};
}

template <class T>
Transfer in_blocks(const AscendC::DataCopyParams& params) {
  return in_bursts<T>(Transfer::Form::blocks, params);
}

template <class T, class Params>
Transfer in_bytes(const Params& params) {
  return in_bursts<T>(Transfer::Form::padded, params);
}

template <class Params>
Padding padding_of(const Params& params) {
  // The older struct's uint64_t is not converted to T: it holds the element's bits.
  return {params.isPad, params.leftPadding, params.rightPadding, bits_of(params.paddingValue)};
}

}  // namespace tilecast_sim

namespace AscendC {

template <class T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, uint32_t count,
              TILECAST_HERE) {
  tilecast_sim::copy(dst.tilecast_place(), src.tilecast_place(),
                     tilecast_sim::in_elements<T>(count), {}, site);
}

template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,
              TILECAST_HERE) {
  tilecast_sim::copy(dst.tilecast_place(), src.tilecast_place(),
                     tilecast_sim::in_elements<T>(count), site);
}

template <class T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, TILECAST_HERE) {
  tilecast_sim::copy(dst.tilecast_place(), src.tilecast_place(),
                     tilecast_sim::in_elements<T>(count), site);
}

template <class T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
              TILECAST_HERE) {
  tilecast_sim::copy(dst.tilecast_place(), src.tilecast_place(), tilecast_sim::in_blocks<T>(params),
                     {}, site);
}

template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params,
              TILECAST_HERE) {
  tilecast_sim::copy(dst.tilecast_place(), src.tilecast_place(), tilecast_sim::in_blocks<T>(params),
                     site);
}

template <class T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params,
              TILECAST_HERE) {
  tilecast_sim::copy(dst.tilecast_place(), src.tilecast_place(), tilecast_sim::in_blocks<T>(params),
                     site);
}

template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                 const DataCopyExtParams& params, const DataCopyPadExtParams<T>& pad,
                 TILECAST_HERE) {
  tilecast_sim::copy(dst.tilecast_place(), src.tilecast_place(), tilecast_sim::in_bytes<T>(params),
                     tilecast_sim::padding_of(pad), site);
}

template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                 const DataCopyParams& params, const DataCopyPadParams& pad, TILECAST_HERE) {
  tilecast_sim::copy(dst.tilecast_place(), src.tilecast_place(), tilecast_sim::in_bytes<T>(params),
                     tilecast_sim::padding_of(pad), site);
}

template <class T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyExtParams& params, TILECAST_HERE) {
  tilecast_sim::copy(dst.tilecast_place(), src.tilecast_place(), tilecast_sim::in_bytes<T>(params),
                     site);
}

template <class T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyParams& params, TILECAST_HERE) {
  tilecast_sim::copy(dst.tilecast_place(), src.tilecast_place(), tilecast_sim::in_bytes<T>(params),
                     site);
}

template <class T, TPosition pos = TPosition::MAX>
void SetPadValue(T value, TILECAST_HERE) {
  tilecast_sim::set_pad_value(tilecast_sim::bits_of(value), site);
}

}  // namespace AscendC
