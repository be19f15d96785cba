// What is inside the aclnn objects. The members in lower case are the simulator's, and the others
// are those that a hand-written op_api/ layer calls.
#pragma once

#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <limits>
#include <memory>
#include <vector>

#include "aclnn/acl_meta.h"
#include "exe_graph/runtime/tensor.h"
#include "graph/ascend_string.h"
#include "op_common/op_host/util/bfloat16.h"
#include "op_common/op_host/util/fp16.h"

/// A copy shares the original's address, so it follows aclSetRawTensorAddr and can outlive it.
struct aclTensor {
  static constexpr const char* kName = "aclTensor";

  std::vector<int64_t> shape;
  std::vector<int64_t> strides;
  mutable std::vector<int64_t> storage_shape;
  mutable int64_t offset = 0;
  aclDataType dtype = ACL_DT_UNDEFINED;
  aclFormat format = ACL_FORMAT_ND;
  /// Its address, without the offset.
  mutable std::shared_ptr<void*> storage = std::make_shared<void*>();
  /// A layer made it, so it has an address only during phase two.
  mutable bool is_temporary = false;
  /// The storage of a temporary tensor whose values the host knows.
  std::shared_ptr<std::vector<std::byte>> host_values = {};
  /// `shape` and `storage_shape` as a layer last saw them, since it takes them by reference.
  mutable std::vector<gert::Shape> shown = {};

  bool is_empty() const;
  bool is_dense() const;
  void* data() const;  ///< The address of element [0, 0, ...]. Null if the storage's is.

  const gert::Shape& GetViewShape() const;
  const gert::Shape& GetStorageShape() const;
  const gert::Shape& GetOriginalShape() const { return GetStorageShape(); }
  const std::vector<int64_t>& GetViewStrides() const { return strides; }
  int64_t GetViewOffset() const { return offset; }
  int64_t GetStorageOffset() const { return 0; }
  ge::DataType GetDataType() const;
  ge::Format GetViewFormat() const { return static_cast<ge::Format>(format & 0xff); }
  ge::Format GetStorageFormat() const { return GetViewFormat(); }
  ge::Format GetOriginalFormat() const { return GetViewFormat(); }
  gert::TensorPlacement GetPlacement() const {
    return host_values ? gert::kOnHost : gert::kOnDeviceHbm;
  }
  void* GetStorageAddr() const { return host_values ? host_values->data() : *storage; }
  void* GetData() const;
  const void* GetStorage() const { return storage.get(); }
  bool IsFromWorkspace() const { return is_temporary && !host_values; }
  bool IsEmpty() const { return is_empty(); }
  int64_t Size() const { return GetStorageShape().GetShapeSize(); }
  int64_t Numel() const { return GetViewShape().GetShapeSize(); }
  ge::AscendString ToString() const;

  void SetViewShape(const gert::Shape& dims);  ///< The strides become those of a dense tensor.
  void SetStorageShape(const gert::Shape& dims) const;
  void SetOriginalShape(const gert::Shape& dims) const { SetStorageShape(dims); }
  void SetViewStrides(const std::vector<int64_t>& steps) { strides = steps; }
  void SetViewOffset(int64_t elements) const { offset = elements; }
  void SetFromWorkspace(bool is_from) const { is_temporary = is_from; }
  void SetStorageAddr(void* address) const {
    if (address != *storage) storage = std::make_shared<void*>(address);
  }
  void SetDataType(ge::DataType type) { dtype = static_cast<aclDataType>(type); }
  void SetViewFormat(ge::Format tag) { format = static_cast<aclFormat>(tag); }
  void SetStorageFormat(ge::Format tag) { SetViewFormat(tag); }
  void SetOriginalFormat(ge::Format tag) { SetViewFormat(tag); }
};

struct aclScalar {
  static constexpr const char* kName = "aclScalar";

  aclDataType dtype;
  std::array<std::byte, 16> bytes;

  std::complex<long double> value() const;

  ge::DataType GetDataType() const { return static_cast<ge::DataType>(dtype); }
  const void* GetData() const { return bytes.data(); }
  uint64_t Size() const { return aclDataTypeSize(dtype); }
  bool ToBool() const { return value() != 0.0L; }
  double ToDouble() const { return static_cast<double>(value().real()); }
  float ToFloat() const { return static_cast<float>(value().real()); }
  Ops::Base::fp16_t ToFp16() const { return ToFloat(); }
  Ops::Base::bfloat16 ToBf16() const { return ToFloat(); }
  int64_t ToInt64() const;
  int32_t ToInt32() const { return static_cast<int32_t>(ToInt64()); }
  int16_t ToInt16() const { return static_cast<int16_t>(ToInt64()); }
  int8_t ToInt8() const { return static_cast<int8_t>(ToInt64()); }
  uint64_t ToUint64() const { return static_cast<uint64_t>(ToInt64()); }
  uint32_t ToUint32() const { return static_cast<uint32_t>(ToInt64()); }
  uint16_t ToUint16() const { return static_cast<uint16_t>(ToInt64()); }
  uint8_t ToUint8() const { return static_cast<uint8_t>(ToInt64()); }
  std::complex<float> ToComplex64() const { return std::complex<float>(value()); }
  std::complex<double> ToComplex128() const { return std::complex<double>(value()); }
  ge::AscendString ToString() const;

  /// Whether T cannot hold the value. A float can hold an infinity or NaN.
  template <class T>
  bool CheckOverflows() const {
    const long double real = value().real();
    if constexpr (std::is_integral_v<T>) {
      return !(real >= std::numeric_limits<T>::lowest() && real <= std::numeric_limits<T>::max());
    } else {
      return std::isfinite(real) && std::isinf(std::abs(std::complex<double>(T(real))));
    }
  }
};

namespace tilecast_sim::nnopbase {

template <class T, class Stored = T>
struct Array {
  std::vector<Stored> values;

  uint64_t Size() const { return values.size(); }
  const T* GetData() const { return reinterpret_cast<const T*>(values.data()); }
  const T& operator[](uint64_t index) const { return reinterpret_cast<const T&>(values.at(index)); }
  T& operator[](uint64_t index) { return reinterpret_cast<T&>(values.at(index)); }
};

}  // namespace tilecast_sim::nnopbase

struct aclIntArray : tilecast_sim::nnopbase::Array<int64_t> {
  static constexpr const char* kName = "aclIntArray";
  ge::AscendString ToString() const;
};

struct aclFloatArray : tilecast_sim::nnopbase::Array<float> {
  static constexpr const char* kName = "aclFloatArray";
};

struct aclBoolArray : tilecast_sim::nnopbase::Array<bool, uint8_t> {
  static constexpr const char* kName = "aclBoolArray";
};

struct aclTensorList : tilecast_sim::nnopbase::Array<const aclTensor*> {
  static constexpr const char* kName = "aclTensorList";
};

struct aclScalarList : tilecast_sim::nnopbase::Array<const aclScalar*> {
  static constexpr const char* kName = "aclScalarList";
};
