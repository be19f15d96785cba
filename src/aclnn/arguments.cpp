#include "aclnn/arguments.h"

#include <cstring>

#include "core/float16.h"
#include "core/float_mode.h"

namespace tilecast::aclnn {
namespace {

template <class T>
T value_in(const aclScalar& scalar) {
  T value;
  std::memcpy(&value, scalar.bytes.data(), sizeof value);
  return value;
}

}  // namespace

DType type_of(aclDataType type, const char* name) {
  // In the order of DType.
  constexpr std::array<aclDataType, kDTypes.size()> kTypes = {
      ACL_FLOAT, ACL_FLOAT16, ACL_BF16,  ACL_DOUBLE, ACL_INT8,
      ACL_UINT8, ACL_INT16,   ACL_INT32, ACL_INT64,  ACL_BOOL};
  for (const DTypeInfo& info : kDTypes) {
    if (kTypes[index_of(info.dtype)] == type) return info.dtype;
  }
  invalid("{} has aclDataType {}, but must be f32, f16, bf16, f64, i8, u8, i16, i32, i64 or bool",
          name, static_cast<int>(type));
}

TensorView view_of(const aclTensor& tensor, const char* name) {
  constexpr std::size_t kMostAxes = 8;
  const DType dtype = type_of(tensor.dtype, name);
  if (tensor.shape.size() > kMostAxes)
    invalid("{} has rank {}, but may have at most {}", name, tensor.shape.size(), kMostAxes);
  return {tensor.data(), dtype, tensor.shape, tensor.strides};
}

Number number_of(const aclScalar& scalar, const char* name) {
  const IeeeMode ieee;
  switch (type_of(scalar.dtype, name)) {
    case DType::f32:
      return value_in<float>(scalar);
    case DType::f16:
      return f16_to_f32(value_in<std::uint16_t>(scalar));
    case DType::bf16:
      return bf16_to_f32(value_in<std::uint16_t>(scalar));
    case DType::f64:
      return value_in<double>(scalar);
    case DType::i8:
      return value_in<std::int8_t>(scalar);
    case DType::u8:
      return value_in<std::uint8_t>(scalar);
    case DType::i16:
      return value_in<std::int16_t>(scalar);
    case DType::i32:
      return value_in<std::int32_t>(scalar);
    case DType::i64:
      return value_in<std::int64_t>(scalar);
    case DType::boolean:
      break;
  }
  return value_in<std::uint8_t>(scalar) != 0;
}

}  // namespace tilecast::aclnn
