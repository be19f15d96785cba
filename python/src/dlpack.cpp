#include "dlpack.h"

#include <algorithm>
#include <new>
#include <string>

#include "result_memory.h"

namespace tilecast::python::dlpack {
namespace {

namespace nb = nanobind;
using Code = nb::dlpack::dtype_code;

constexpr int kCpu = 1;
constexpr int kPinnedCpu = 3;
constexpr std::uint64_t kReadOnlyOrCopied = 1 | 2;

/// DLManagedTensor.
struct Unversioned {
  Tensor tensor;
  void* context;
  void (*deleter)(Unversioned*);
};

constexpr nb::dlpack::dtype encode(DType dtype) {
  Code code = Code::Int;
  if (dtype == DType::u8) code = Code::UInt;
  if (dtype == DType::boolean) code = Code::Bool;
  if (kind_of(dtype) == Kind::floating) code = dtype == DType::bf16 ? Code::Bfloat : Code::Float;
  return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * size_of(dtype)), 1};
}

bool is_on_host(const Tensor& tensor) {
  return tensor.device.device_type == kCpu || tensor.device.device_type == kPinnedCpu;
}

Dims dense_strides(const Dims& shape) {
  return ConstTensorView(nullptr, DType::u8, shape).strides();
}

/// One allocation holds the elements, then the Owner, the shape and the strides.
template <class Owner>
Owner* new_owner(const NewArray& result) {
  const int rank = result.shape.size();
  const std::size_t bytes = (result.bytes() + 7) / 8 * 8;
  void* data = allocate_result(bytes + sizeof(Owner) + 2 * sizeof(std::int64_t) * rank);
  if (data == nullptr) throw std::bad_alloc();

  auto* owner = new (static_cast<char*>(data) + bytes) Owner{};
  auto* shape = reinterpret_cast<std::int64_t*>(owner + 1);
  std::ranges::copy(result.shape, shape);
  std::ranges::copy(result.strides, shape + rank);
  owner->tensor = {data, {kCpu, 0}, rank, encode(result.dtype), shape, shape + rank, 0};
  owner->context = data;
  owner->deleter = [](Owner* self) { free_result(self->context); };
  return owner;
}

/// A consumer renames the capsule when it takes the tensor over.
void free_if_unused(PyObject* capsule) {
  if (PyCapsule_IsValid(capsule, "dltensor") == 0) return;
  auto* owner = static_cast<Unversioned*>(PyCapsule_GetPointer(capsule, "dltensor"));
  owner->deleter(owner);
}

}  // namespace

bool read(const Tensor& tensor, Array& array) {
  const auto* info = std::ranges::find(kDTypes, tensor.dtype,
                                       [](const DTypeInfo& each) { return encode(each.dtype); });
  if (info == kDTypes.end() || !is_on_host(tensor) || tensor.ndim > kMaxRank) return false;
  array.dtype = info->dtype;
  array.data =
      tensor.data == nullptr ? nullptr : static_cast<char*>(tensor.data) + tensor.byte_offset;
  for (int axis = 0; axis < tensor.ndim; ++axis) {
    array.shape.push_back(tensor.shape[axis]);
    if (tensor.strides != nullptr) array.strides.push_back(tensor.strides[axis]);
  }
  if (tensor.strides == nullptr) array.strides = dense_strides(array.shape);
  return true;
}

Array read_capsule(nb::handle capsule, const char* label) {
  const auto open = [&](const char* name) {
    return PyCapsule_IsValid(capsule.ptr(), name) != 0 ? PyCapsule_GetPointer(capsule.ptr(), name)
                                                       : nullptr;
  };
  const auto* managed = static_cast<const Managed*>(open("dltensor_versioned"));
  const Tensor* tensor = managed != nullptr && managed->version.major == 1
                             ? &managed->tensor
                             : static_cast<const Tensor*>(open("dltensor"));
  const std::string name = label;
  if (tensor == nullptr) throw TypeError(name + " gave no DLPack capsule of version 0 or 1");
  if (!is_on_host(*tensor)) throw ValueError(name + " is not on the CPU");
  if (tensor->ndim > kMaxRank) {
    throw ValueError(name + " has more than " + std::to_string(kMaxRank) + " axes");
  }

  Array array;
  if (!read(*tensor, array)) {
    throw TypeError(name + " has an unsupported type: DLPack code " +
                    std::to_string(tensor->dtype.code) + " with " +
                    std::to_string(tensor->dtype.bits) + " bits");
  }
  array.writable = managed != nullptr && (managed->flags & kReadOnlyOrCopied) == 0;
  return array;
}

Managed* new_managed(const NewArray& result) {
  auto* managed = new_owner<Managed>(result);
  managed->version = {1, 0};
  return managed;
}

nb::object new_capsule(const NewArray& result, void*& data) {
  auto* owner = new_owner<Unversioned>(result);
  data = owner->tensor.data;
  PyObject* capsule = PyCapsule_New(owner, "dltensor", free_if_unused);
  if (capsule == nullptr) {
    owner->deleter(owner);
    throw nb::python_error();
  }
  return nb::steal(capsule);
}

}  // namespace tilecast::python::dlpack
