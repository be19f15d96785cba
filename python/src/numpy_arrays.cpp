#include "numpy_arrays.h"

#define NPY_NO_DEPRECATED_API NPY_1_23_API_VERSION
#define NPY_TARGET_VERSION NPY_1_23_API_VERSION
#include <numpy/arrayobject.h>

#include <cmath>
#include <cstring>
#include <limits>
#include <optional>
#include <string_view>

#include "formula/scalar.h"
#include "result_memory.h"

namespace tilecast::python {
namespace {

namespace nb = nanobind;

static_assert(std::is_same_v<npy_intp, std::int64_t>);

/// In the order of DType. NumPy has no number for bf16.
constexpr std::array<int, kDTypes.size()> kTypeNumbers = {
    NPY_FLOAT32, NPY_FLOAT16, NPY_NOTYPE, NPY_FLOAT64, NPY_INT8,
    NPY_UINT8,   NPY_INT16,   NPY_INT32,  NPY_INT64,   NPY_BOOL};

std::optional<DType> dtype_of_array(PyArrayObject* array) {
  const int number = PyArray_TYPE(array);
  for (const DTypeInfo& info : kDTypes) {
    if (kTypeNumbers[index_of(info.dtype)] == number) return info.dtype;
  }
  if (number == NPY_LONGLONG) return DType::i64;
  if (std::string_view(PyArray_DESCR(array)->typeobj->tp_name).ends_with("bfloat16")) {
    return DType::bf16;
  }
  return std::nullopt;
}

/// A new reference.
PyArray_Descr* descriptor_of(DType dtype) {
  if (dtype != DType::bf16) return PyArray_DescrFromType(kTypeNumbers[index_of(dtype)]);
  static PyArray_Descr* bfloat16 = nullptr;
  if (bfloat16 == nullptr) {
    const nb::object module = nb::steal(PyImport_ImportModule("ml_dtypes"));
    if (!module.is_valid()) {
      PyErr_Clear();
      throw TypeError("a bf16 result needs the package ml_dtypes to be a NumPy array");
    }
    const nb::object type = module.attr("bfloat16");
    if (PyArray_DescrConverter(type.ptr(), &bfloat16) == 0) throw nb::python_error();
  }
  Py_INCREF(bfloat16);
  return bfloat16;
}

void* allocate_zeros(void* /*context*/, std::size_t count, std::size_t size) {
  std::size_t bytes = 0;
  void* data = __builtin_mul_overflow(count, size, &bytes) ? nullptr : allocate_result(bytes);
  return data == nullptr ? nullptr : std::memset(data, 0, bytes);
}

PyDataMem_Handler handler = {
    "tilecast",
    1,
    {nullptr, [](void*, std::size_t bytes) { return allocate_result(bytes); }, allocate_zeros,
     [](void*, void* data, std::size_t bytes) { return resize_result(data, bytes); },
     [](void*, void* data, std::size_t) { free_result(data); }}};

PyObject* handler_capsule = nullptr;

nb::object checked(PyObject* object) {
  if (object == nullptr) throw nb::python_error();
  return nb::steal(object);
}

/// While one lives, this thread's new arrays get our memory, and yet own it like any other array.
class OurAllocator {
 public:
  OurAllocator() : previous_(checked(PyDataMem_SetHandler(handler_capsule))) {}
  OurAllocator(const OurAllocator&) = delete;
  OurAllocator& operator=(const OurAllocator&) = delete;
  ~OurAllocator() { Py_XDECREF(PyDataMem_SetHandler(previous_.ptr())); }

 private:
  nb::object previous_;
};

}  // namespace

void import_numpy() {
  if (_import_array() < 0) throw nb::python_error();
  handler_capsule = checked(PyCapsule_New(&handler, "mem_handler", nullptr)).release().ptr();
}

bool read_numpy(nb::handle object, Array& array) {
  if (!PyArray_CheckExact(object.ptr())) return false;
  auto* source = reinterpret_cast<PyArrayObject*>(object.ptr());
  const std::optional<DType> dtype = dtype_of_array(source);
  if (!dtype || !PyArray_ISNOTSWAPPED(source)) return false;

  array.data = PyArray_DATA(source);
  array.dtype = *dtype;
  array.writable = PyArray_ISWRITEABLE(source);
  const int shift = __builtin_ctz(size_of(*dtype));
  auto offsets = reinterpret_cast<std::uintptr_t>(array.data);
  for (int axis = 0; axis < PyArray_NDIM(source); ++axis) {
    const npy_intp size = PyArray_DIM(source, axis);
    const npy_intp stride = PyArray_STRIDE(source, axis);
    if (size > 1) offsets |= stride;
    array.shape.push_back(size);
    array.strides.push_back(stride >> shift);
  }
  return (offsets & (size_of(*dtype) - 1)) == 0 || element_count(array.shape) == 0;
}

nb::object new_numpy(const NewArray& result, void*& data) {
  PyArray_Descr* descriptor = descriptor_of(result.dtype);
  std::optional<OurAllocator> allocator;
  if (result.bytes() >= kLargeResult) allocator.emplace();
  Dims strides = result.strides;
  for (int axis = 0; axis < strides.size(); ++axis) strides[axis] *= size_of(result.dtype);
  nb::object array =
      checked(PyArray_NewFromDescr(&PyArray_Type, descriptor, result.shape.size(),
                                   result.shape.data(), strides.data(), nullptr, 0, nullptr));
  data = PyArray_DATA(reinterpret_cast<PyArrayObject*>(array.ptr()));
  return array;
}

void report_if_overflows(double value, DType dtype) {
  if (kind_of(dtype) != Kind::floating || !std::isfinite(value)) return;
  if (std::isfinite(formula::real_in(formula::from_real(value, dtype), dtype))) return;
  // NumPy has no bf16, so one cast that is sure to overflow stands for all.
  nb::module_::import_("numpy").attr("float32")(std::numeric_limits<double>::max());
}

}  // namespace tilecast::python
