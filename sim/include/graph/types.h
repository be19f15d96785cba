// The element types and formats of graphs and operator projects.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tilecast_sim/host/formats.h"

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;

constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;
static const std::vector<int64_t> UNKNOWN_SHAPE = {-1};
static const std::vector<int64_t> UNKNOWN_RANK = {-2};

constexpr int32_t kDataTypeSizeBitOffset = 1000;

enum DataType {
  DT_FLOAT = 0,
  DT_FLOAT16 = 1,
  DT_INT8 = 2,
  DT_INT32 = 3,
  DT_UINT8 = 4,
  DT_INT16 = 6,
  DT_UINT16,
  DT_UINT32,
  DT_INT64,
  DT_UINT64,
  DT_DOUBLE,
  DT_BOOL,
  DT_STRING,
  DT_DUAL_SUB_INT8,
  DT_DUAL_SUB_UINT8,
  DT_COMPLEX64,
  DT_COMPLEX128,
  DT_QINT8,
  DT_QINT16,
  DT_QINT32,
  DT_QUINT8,
  DT_QUINT16,
  DT_RESOURCE,
  DT_STRING_REF,
  DT_DUAL,
  DT_VARIANT,
  DT_BF16,
  DT_UNDEFINED,
  DT_INT4,
  DT_UINT1,
  DT_INT2,
  DT_UINT2,
  DT_COMPLEX32,
  DT_HIFLOAT8,
  DT_FLOAT8_E5M2,
  DT_FLOAT8_E4M3FN,
  DT_FLOAT8_E8M0,
  DT_FLOAT6_E3M2,
  DT_FLOAT6_E2M3,
  DT_FLOAT4_E2M1,
  DT_FLOAT4_E1M2,
  DT_MAX
};

#define TILECAST_FORMAT(name) name,
enum Format { TILECAST_FORMATS(TILECAST_FORMAT) FORMAT_END, FORMAT_MAX = 0xff };
#undef TILECAST_FORMAT

enum Placement { kPlacementHost = 0, kPlacementDevice = 1, kPlacementEnd };

/// In bytes. A type narrower than a byte gives kDataTypeSizeBitOffset plus its bits, and one with
/// no fixed size -1.
inline int GetSizeByDataType(DataType type) {
  switch (type) {
    case DT_UINT1:
      return kDataTypeSizeBitOffset + 1;
    case DT_INT2:
    case DT_UINT2:
      return kDataTypeSizeBitOffset + 2;
    case DT_INT4:
    case DT_FLOAT4_E2M1:
    case DT_FLOAT4_E1M2:
      return kDataTypeSizeBitOffset + 4;
    case DT_FLOAT6_E3M2:
    case DT_FLOAT6_E2M3:
      return kDataTypeSizeBitOffset + 6;
    case DT_BOOL:
    case DT_INT8:
    case DT_UINT8:
    case DT_QINT8:
    case DT_QUINT8:
    case DT_DUAL_SUB_INT8:
    case DT_DUAL_SUB_UINT8:
    case DT_HIFLOAT8:
    case DT_FLOAT8_E5M2:
    case DT_FLOAT8_E4M3FN:
    case DT_FLOAT8_E8M0:
      return 1;
    case DT_FLOAT16:
    case DT_BF16:
    case DT_INT16:
    case DT_UINT16:
    case DT_QINT16:
    case DT_QUINT16:
      return 2;
    case DT_FLOAT:
    case DT_INT32:
    case DT_UINT32:
    case DT_QINT32:
    case DT_COMPLEX32:
      return 4;
    case DT_DUAL:
      return 5;
    case DT_DOUBLE:
    case DT_INT64:
    case DT_UINT64:
    case DT_COMPLEX64:
    case DT_RESOURCE:
    case DT_VARIANT:
      return 8;
    case DT_COMPLEX128:
      return 16;
    default:
      return -1;
  }
}

/// -1 for a negative count, a type with no fixed size, or a size that overflows.
inline int64_t GetSizeInBytes(int64_t count, DataType type) {
  const int size = GetSizeByDataType(type);
  const bool in_bits = size > kDataTypeSizeBitOffset;
  const int64_t width = in_bits ? size - kDataTypeSizeBitOffset : size;
  if (count < 0 || width < 0 || count > (INT64_MAX - 7) / width) return -1;
  return in_bits ? (count * width + 7) / 8 : count * width;
}

inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xff; }

/// Such as "ND".
const char* GetFormatName(Format format);

}  // namespace ge
