#pragma once

#include <string>

#include "graph/ascend_string.h"
#include "graph/types.h"

namespace ge {

class TypeUtils {
 public:
  /// Such as "DT_FLOAT16" and "ND".
  static std::string DataTypeToSerialString(DataType type);
  static std::string FormatToSerialString(Format format);
  static AscendString DataTypeToAscendString(DataType type) {
    return DataTypeToSerialString(type).c_str();
  }
  static AscendString FormatToAscendString(Format format) {
    return FormatToSerialString(format).c_str();
  }

  static bool GetDataTypeLength(DataType type, uint32_t& bytes) {
    const int size = GetSizeByDataType(type);
    if (size > 0) bytes = static_cast<uint32_t>(size);
    return size > 0;
  }
};

}  // namespace ge
