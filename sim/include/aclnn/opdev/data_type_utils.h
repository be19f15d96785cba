// Kinds of dtype, and their promotion.
#pragma once

#include "aclnn/opdev/common_types.h"

namespace op {

inline bool CheckType(DataType dtype, const std::initializer_list<DataType>& among) {
  return std::find(among.begin(), among.end(), dtype) != among.end();
}

inline bool IsComplexType(DataType dtype) {
  return CheckType(dtype, {ge::DT_COMPLEX32, ge::DT_COMPLEX64, ge::DT_COMPLEX128});
}

inline bool IsFloatingType(DataType dtype) {
  return CheckType(dtype, {ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT, ge::DT_DOUBLE});
}

inline bool IsIntegralType(DataType dtype, bool with_bool = false) {
  return (with_bool && dtype == ge::DT_BOOL) ||
         CheckType(dtype, {ge::DT_INT8, ge::DT_INT16, ge::DT_INT32, ge::DT_INT64, ge::DT_UINT8,
                           ge::DT_UINT16, ge::DT_UINT32, ge::DT_UINT64});
}

inline bool IsRealNumberType(DataType dtype) {
  return IsFloatingType(dtype) || IsIntegralType(dtype);
}

inline bool IsNumberType(DataType dtype) { return IsRealNumberType(dtype) || IsComplexType(dtype); }

/// Whether a result may be stored as `to`, which it may unless that is of a lower kind.
bool CanCast(DataType from, DataType to);
/// DT_UNDEFINED if the two have no common type.
DataType PromoteType(DataType a, DataType b);

inline size_t TypeSize(DataType dtype) { return static_cast<size_t>(ge::GetSizeByDataType(dtype)); }

constexpr DataType ToOpDataType(aclDataType dtype) {
  return dtype == ACL_DT_UNDEFINED ? ge::DT_UNDEFINED : static_cast<DataType>(dtype);
}

constexpr aclDataType ToAclDataType(DataType dtype) {
  return dtype == ge::DT_UNDEFINED ? ACL_DT_UNDEFINED : static_cast<aclDataType>(dtype);
}

ge::AscendString ToString(DataType dtype);
ge::AscendString ToString(const std::initializer_list<DataType>& dtypes);

}  // namespace op
