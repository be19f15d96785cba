// The numbers of ge::DataType and ge::Format, under the names that template keys use.
#pragma once

#include "tilecast_sim/host/formats.h"

typedef enum {
  C_DT_FLOAT = 0,
  C_DT_FLOAT16 = 1,
  C_DT_INT8 = 2,
  C_DT_INT32 = 3,
  C_DT_UINT8 = 4,
  C_DT_INT16 = 6,
  C_DT_UINT16 = 7,
  C_DT_UINT32 = 8,
  C_DT_INT64 = 9,
  C_DT_UINT64 = 10,
  C_DT_DOUBLE = 11,
  C_DT_BOOL = 12,
  C_DT_STRING = 13,
  C_DT_DUAL_SUB_INT8 = 14,
  C_DT_DUAL_SUB_UINT8 = 15,
  C_DT_COMPLEX64 = 16,
  C_DT_COMPLEX128 = 17,
  C_DT_QINT8 = 18,
  C_DT_QINT16 = 19,
  C_DT_QINT32 = 20,
  C_DT_QUINT8 = 21,
  C_DT_QUINT16 = 22,
  C_DT_RESOURCE = 23,
  C_DT_STRING_REF = 24,
  C_DT_DUAL = 25,
  C_DT_VARIANT = 26,
  C_DT_BF16 = 27,
  C_DT_UNDEFINED = 28,
  C_DT_INT4 = 29,
  C_DT_UINT1 = 30,
  C_DT_INT2 = 31,
  C_DT_UINT2 = 32,
  C_DT_COMPLEX32 = 33,
  C_DT_HIFLOAT8 = 34,
  C_DT_FLOAT8_E5M2 = 35,
  C_DT_FLOAT8_E4M3FN = 36,
  C_DT_FLOAT8_E8M0 = 37,
  C_DT_FLOAT6_E3M2 = 38,
  C_DT_FLOAT6_E2M3 = 39,
  C_DT_FLOAT4_E2M1 = 40,
  C_DT_FLOAT4_E1M2 = 41,
  C_DT_MAX = 42
} C_DataType;

#define TILECAST_FORMAT(name) C_##name,
typedef enum { TILECAST_FORMATS(TILECAST_FORMAT) C_FORMAT_END, C_FORMAT_MAX = 255 } C_Format;
#undef TILECAST_FORMAT
