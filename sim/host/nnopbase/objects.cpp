#include "sim/host/nnopbase/objects.h"

#include <algorithm>
#include <cstring>

#include "sim/device/machine/mapping.h"

bool aclTensor::is_empty() const { return std::find(shape.begin(), shape.end(), 0) != shape.end(); }

bool aclTensor::is_dense() const {
  std::int64_t stride = 1;
  for (std::size_t axis = shape.size(); axis-- > 0 && !is_empty();) {
    if (shape[axis] != 1 && strides[axis] != stride) return false;
    if (__builtin_mul_overflow(stride, shape[axis], &stride)) return false;
  }
  return true;
}

void* aclTensor::data() const {
  if (*storage == nullptr) return nullptr;
  // Unsigned, since the offset may not have been checked yet.
  return tilecast_sim::pointer_to(reinterpret_cast<std::uint64_t>(*storage) +
                                  static_cast<std::uint64_t>(offset) * aclDataTypeSize(dtype));
}

namespace tilecast_sim::nnopbase {

aclnnStatus call(const char* name, const std::function<void()>& body) noexcept {
  const aclError code = acl::call(name, body);
  const int family = code / 1000;
  if (code == ACL_SUCCESS || family == ACLNN_ERR_PARAM_INVALID / 1000 ||
      family == ACLNN_ERR_INNER / 1000)
    return code;
  const bool is_inner = code == ACL_ERROR_INTERNAL_ERROR || code == ACL_ERROR_BAD_ALLOC;
  return is_inner ? ACLNN_ERR_INNER : ACLNN_ERR_RUNTIME_ERROR;
}

Handles& Handles::get() {
  static Handles& handles = *new Handles;  // Destructors of the user's globals may still call us.
  return handles;
}

void Handles::check(const void* handle, std::string_view type, const char* name) const {
  if (handle == nullptr) throw Failure(ACLNN_ERR_PARAM_NULLPTR, "{} is null", name);
  const auto found = live_.find(handle);
  if (found != live_.end() && found->second.type == type) return;
  throw Failure(ACLNN_ERR_PARAM_INVALID, "{} is an {} that was destroyed, or never created{}", name,
                type, type == "aclOpExecutor" ? "; a run destroys one that is not repeatable" : "");
}

}  // namespace tilecast_sim::nnopbase

using namespace tilecast_sim::nnopbase;

namespace {

using Sizes = std::vector<std::int64_t>;

template <class T>
std::vector<T> copy_of(const T* values, std::uint64_t count, const char* name) {
  if (count == 0) return {};
  return {&required(values, name), values + count};
}

Sizes strides_for(const Sizes& shape, const std::int64_t* given) {
  if (given != nullptr) return {given, given + shape.size()};
  Sizes strides(shape.size());
  std::uint64_t stride = 1;  // Unsigned, so that an absurd shape is an error later and not UB now.
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = static_cast<std::int64_t>(stride);
    stride *= static_cast<std::uint64_t>(shape[axis]);
  }
  return strides;
}

template <class T, class Make>
T* create(const char* name, const Make& make) {
  T* made = nullptr;
  call(name, [&] { made = Handles::get().add<T>(make()); });
  return made;
}

template <class T, class Value>
T* create_array(const char* name, const Value* values, std::uint64_t count) {
  return create<T>(name, [&] {
    T array;
    if (count > 0) array.values.assign(&required(values, "value"), values + count);
    return array;
  });
}

template <class T>
aclnnStatus destroy(const char* name, const T* handle) {
  if (handle == nullptr) return OK;
  return call(name, [&] { Handles::get().destroy(&object(handle, "the argument")); });
}

template <class T>
aclnnStatus destroy_list(const char* name, const T* list) {
  if (list == nullptr) return OK;
  aclnnStatus worst = OK;
  const aclnnStatus status = call(name, [&] {
    for (const auto* member : object(list, "the argument").values)
      worst = std::max(worst, destroy(name, member));
    Handles::get().destroy(list);
  });
  return std::max(status, worst);
}

aclnnStatus get_sizes(const char* name, const aclTensor* tensor, Sizes aclTensor::*member,
                      std::int64_t** values, std::uint64_t* count) {
  return call(name, [&] {
    const Sizes& sizes = object(tensor, "tensor").*member;
    std::int64_t*& result = required(values, "the place for the values");
    required(count, "the place for the count") = sizes.size();
    result = new std::int64_t[sizes.size()];
    std::copy(sizes.begin(), sizes.end(), result);
  });
}

template <class T>
aclnnStatus get_size(const char* name, const T* array, std::uint64_t* size) {
  return call(name, [&] { required(size, "size") = object(array, "the array").values.size(); });
}

}  // namespace

aclnnStatus aclnnInit(const char* configPath) {
  return call(__func__, [&] {
    if (configPath != nullptr && configPath[0] != '\0')
      throw Failure(ACLNN_ERR_PARAM_INVALID, "settings are not simulated; pass a null path");
  });
}

aclnnStatus aclnnFinalize() { return OK; }

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType,
                           const int64_t* stride, int64_t offset, aclFormat format,
                           const int64_t* storageDims, uint64_t storageDimsNum, void* tensorData) {
  return create<aclTensor>(__func__, [&] {
    const Sizes shape = copy_of(viewDims, viewDimsNum, "viewDims");
    return aclTensor{shape,
                     strides_for(shape, stride),
                     copy_of(storageDims, storageDimsNum, "storageDims"),
                     offset,
                     dataType,
                     format,
                     std::make_shared<void*>(tensorData)};
  });
}

aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* viewDims, uint64_t viewDimsNum,
                          aclDataType dataType, const int64_t* stride, int64_t offset,
                          aclFormat format, const int64_t* storageDims, uint64_t storageDimsNum,
                          void* tensorDataAddr) {
  return call(__func__, [&] {
    aclTensor next = object(tensor, "tensor");
    if (viewDims != nullptr) next.shape.assign(viewDims, viewDims + viewDimsNum);
    if (viewDims != nullptr || stride != nullptr) next.strides = strides_for(next.shape, stride);
    if (storageDims != nullptr)
      next.storage_shape.assign(storageDims, storageDims + storageDimsNum);
    if (tensorDataAddr != nullptr) *next.storage = tensorDataAddr;
    next.offset = offset;
    next.dtype = dataType;
    next.format = format;
    *tensor = std::move(next);
  });
}

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  return create<aclScalar>(__func__, [&] {
    aclScalar scalar = {dataType, {}};
    std::memcpy(scalar.bytes.data(), &required(static_cast<std::byte*>(value), "value"),
                std::min(aclDataTypeSize(dataType), scalar.bytes.size()));
    return scalar;
  });
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return destroy(__func__, tensor); }
aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return destroy(__func__, scalar); }

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum) {
  return get_sizes(__func__, tensor, &aclTensor::shape, viewDims, viewDimsNum);
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** storageDims,
                               uint64_t* storageDimsNum) {
  return get_sizes(__func__, tensor, &aclTensor::storage_shape, storageDims, storageDimsNum);
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** stridesValue,
                              uint64_t* stridesNum) {
  return get_sizes(__func__, tensor, &aclTensor::strides, stridesValue, stridesNum);
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  return call(__func__, [&] { required(offset, "offset") = object(tensor, "tensor").offset; });
}

aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  return call(__func__, [&] { required(format, "format") = object(tensor, "tensor").format; });
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType) {
  return call(__func__, [&] { required(dataType, "dataType") = object(tensor, "tensor").dtype; });
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* addr) {
  return call(__func__, [&] { *object(tensor, "tensor").storage = addr; });
}

aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** addr) {
  return call(__func__, [&] { required(addr, "addr") = *object(tensor, "tensor").storage; });
}

aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size) {
  return create_array<aclIntArray>(__func__, value, size);
}

aclnnStatus aclDestroyIntArray(const aclIntArray* array) { return destroy(__func__, array); }

aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size) {
  return get_size(__func__, array, size);
}

aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size) {
  return create_array<aclFloatArray>(__func__, value, size);
}

aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) { return destroy(__func__, array); }

aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size) {
  return get_size(__func__, array, size);
}

aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size) {
  return create_array<aclBoolArray>(__func__, value, size);
}

aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) { return destroy(__func__, array); }

aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size) {
  return get_size(__func__, array, size);
}

aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size) {
  return create_array<aclTensorList>(__func__, value, size);
}

aclnnStatus aclDestroyTensorList(const aclTensorList* array) {
  return destroy_list(__func__, array);
}

aclnnStatus aclGetTensorListSize(const aclTensorList* tensorList, uint64_t* size) {
  return get_size(__func__, tensorList, size);
}

aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size) {
  return create_array<aclScalarList>(__func__, value, size);
}

aclnnStatus aclDestroyScalarList(const aclScalarList* array) {
  return destroy_list(__func__, array);
}

aclnnStatus aclGetScalarListSize(const aclScalarList* scalarList, uint64_t* size) {
  return get_size(__func__, scalarList, size);
}
