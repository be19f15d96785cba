// The members of tensors and scalars that a layer calls.
#include <fmt/core.h>

#include <cstring>

#include "aclnn/opdev/shape_utils.h"
#include "sim/host/opdev/copies.h"

namespace {

const gert::Shape& show(const aclTensor& tensor, std::size_t place,
                        const std::vector<int64_t>& dims) {
  tensor.shown.resize(2);
  op::ToShape(dims, tensor.shown[place]);
  return tensor.shown[place];
}

template <class T>
T read_as(const std::byte* bytes, aclDataType from, aclDataType to) {
  using namespace tilecast_sim;
  T value;
  const auto result = opdev::cast(nnopbase::bytes_at(bytes, aclDataTypeSize(from)), from, to);
  std::memcpy(&value, result.data(), sizeof value);
  return value;
}

}  // namespace

const gert::Shape& aclTensor::GetViewShape() const { return show(*this, 0, shape); }
const gert::Shape& aclTensor::GetStorageShape() const { return show(*this, 1, storage_shape); }
ge::DataType aclTensor::GetDataType() const { return op::ToOpDataType(dtype); }

void* aclTensor::GetData() const {
  return host_values ? host_values->data() + offset * aclDataTypeSize(dtype) : data();
}

void aclTensor::SetViewShape(const gert::Shape& dims) {
  shape = op::ToShapeVector(dims);
  op::ToContiguousStrides(GetViewShape(), strides);
}

void aclTensor::SetStorageShape(const gert::Shape& dims) const {
  storage_shape = op::ToShapeVector(dims);
  show(*this, 1, storage_shape);
}

ge::AscendString aclTensor::ToString() const {
  return fmt::format("{} {} with strides {} and offset {}", op::ToString(GetDataType()).GetString(),
                     op::ToString(shape).GetString(), op::ToString(strides).GetString(), offset)
      .c_str();
}

std::complex<long double> aclScalar::value() const {
  if (op::IsComplexType(GetDataType())) {
    const aclDataType part = Size() == 4 ? ACL_FLOAT16 : Size() == 8 ? ACL_FLOAT : ACL_DOUBLE;
    return {read_as<double>(bytes.data(), part, ACL_DOUBLE),
            read_as<double>(bytes.data() + Size() / 2, part, ACL_DOUBLE)};
  }
  if (dtype == ACL_UINT64) return static_cast<long double>(ToUint64());
  if (dtype == ACL_INT64) return static_cast<long double>(ToInt64());
  return read_as<double>(bytes.data(), dtype, ACL_DOUBLE);
}

int64_t aclScalar::ToInt64() const {
  if (!op::IsComplexType(GetDataType())) return read_as<int64_t>(bytes.data(), dtype, ACL_INT64);
  const double real = ToDouble();
  return read_as<int64_t>(reinterpret_cast<const std::byte*>(&real), ACL_DOUBLE, ACL_INT64);
}

ge::AscendString aclScalar::ToString() const { return fmt::format("{}", value().real()).c_str(); }
ge::AscendString aclIntArray::ToString() const { return op::ToString(values); }
