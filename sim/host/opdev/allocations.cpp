// The objects that a layer asks its executor for.
#include <cstring>

#include "aclnn/opdev/shape_utils.h"
#include "sim/host/opdev/copies.h"
#include "sim/host/opdev/launcher_list.h"

namespace {

using tilecast_sim::nnopbase::Bytes;
using tilecast_sim::nnopbase::bytes_at;
using tilecast_sim::nnopbase::object;
using tilecast_sim::opdev::make;

aclTensor temporary(const gert::Shape& shape, ge::DataType dtype, ge::Format format) {
  aclTensor tensor;
  tensor.is_temporary = true;
  tensor.SetViewShape(shape);
  tensor.SetStorageShape(shape);
  tensor.SetDataType(dtype);
  tensor.SetViewFormat(format);
  return tensor;
}

template <class Array, class T>
Array* make_array(const char* name, aclOpExecutor* executor, const T* values, uint64_t count) {
  return make(name, executor, [&] {
    Array array;
    if (count > 0)
      array.values.assign(&tilecast_sim::nnopbase::required(values, "values"), values + count);
    return executor->launchers->keep(std::move(array));
  });
}

}  // namespace

aclTensor* aclOpExecutor::AllocTensor(const gert::Shape& shape, ge::DataType dtype,
                                      ge::Format format) {
  return make(__func__, this, [&] { return launchers->keep(temporary(shape, dtype, format)); });
}

aclTensor* aclOpExecutor::AllocTensor(const gert::Shape& storage_shape, const gert::Shape& shape,
                                      ge::DataType dtype, ge::Format format,
                                      ge::Format /*original_format*/) {
  aclTensor* tensor = AllocTensor(shape, dtype, format);
  if (tensor != nullptr) tensor->SetStorageShape(storage_shape);
  return tensor;
}

aclTensor* aclOpExecutor::AllocHostTensor(const gert::Shape& shape, ge::DataType dtype,
                                          ge::Format format) {
  return make(__func__, this, [&] {
    aclTensor tensor = temporary(shape, dtype, format);
    tensor.host_values = std::make_shared<Bytes>(ge::GetSizeInBytes(tensor.Size(), dtype));
    return launchers->keep(std::move(tensor));
  });
}

aclTensor* aclOpExecutor::host_tensor(const void* values, uint64_t count, ge::DataType from,
                                      ge::DataType to) {
  return make("ConvertToTensor", this, [&] {
    const aclDataType given = op::ToAclDataType(from);
    aclTensor tensor = temporary({static_cast<int64_t>(count)}, to, ge::FORMAT_ND);
    tensor.host_values = std::make_shared<Bytes>(tilecast_sim::opdev::cast(
        bytes_at(values, count * aclDataTypeSize(given)), given, tensor.dtype));
    return launchers->keep(std::move(tensor));
  });
}

const aclTensor* aclOpExecutor::ConvertToTensor(const aclScalar* scalar, ge::DataType dtype) {
  if (scalar == nullptr) return nullptr;
  aclTensor* tensor = host_tensor(scalar->GetData(), 1, scalar->GetDataType(), dtype);
  if (tensor == nullptr) return nullptr;
  tensor->SetViewShape({});
  tensor->SetStorageShape({});
  return tensor;
}

aclTensor* aclOpExecutor::CreateView(const aclTensor* tensor, const gert::Shape& shape,
                                     int64_t offset) {
  op::Strides strides;
  op::ToContiguousStrides(shape, strides);
  return CreateView(tensor, shape, shape, strides, offset);
}

aclTensor* aclOpExecutor::CreateView(const aclTensor* tensor, const gert::Shape& shape,
                                     const gert::Shape& storage_shape,
                                     const std::vector<int64_t>& strides, int64_t offset) {
  return make(__func__, this, [&] {
    aclTensor view = object(tensor, "tensor");
    view.SetViewShape(shape);
    view.SetStorageShape(storage_shape);
    view.strides = strides;
    view.offset = offset;
    return launchers->keep(std::move(view));
  });
}

aclScalar* aclOpExecutor::AllocScalar(const void* value, ge::DataType dtype) {
  return make(__func__, this, [&] {
    aclScalar scalar = {op::ToAclDataType(dtype), {}};
    std::memcpy(scalar.bytes.data(), value, std::min<size_t>(scalar.Size(), scalar.bytes.size()));
    return launchers->keep(scalar);
  });
}

aclIntArray* aclOpExecutor::AllocIntArray(const int64_t* values, uint64_t count) {
  return make_array<aclIntArray>(__func__, this, values, count);
}

aclFloatArray* aclOpExecutor::AllocFloatArray(const float* values, uint64_t count) {
  return make_array<aclFloatArray>(__func__, this, values, count);
}

aclBoolArray* aclOpExecutor::AllocBoolArray(const bool* values, uint64_t count) {
  return make_array<aclBoolArray>(__func__, this, values, count);
}

aclTensorList* aclOpExecutor::AllocTensorList(const aclTensor* const* tensors, uint64_t count) {
  return make_array<aclTensorList>(__func__, this, tensors, count);
}

aclScalarList* aclOpExecutor::AllocScalarList(const aclScalar* const* scalars, uint64_t count) {
  return make_array<aclScalarList>(__func__, this, scalars, count);
}
