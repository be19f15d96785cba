#include "torch_tensors.h"

#include <optional>

#include "dlpack.h"
#include "libtorch.h"

namespace tilecast::python {
namespace {

namespace nb = nanobind;

/// A function without arguments. One that is written in C is called without the interpreter's help.
class Query {
 public:
  Query() = default;
  explicit Query(nb::object callable) : callable_(callable.release()) {
    if (!PyCFunction_Check(callable_.ptr())) return;
    const PyMethodDef* method = reinterpret_cast<PyCFunctionObject*>(callable_.ptr())->m_ml;
    if (method->ml_flags == METH_NOARGS) direct_ = method->ml_meth;
  }

  bool operator()() const {
    const nb::object answer =
        nb::steal(direct_ != nullptr ? direct_(PyCFunction_GET_SELF(callable_.ptr()), nullptr)
                                     : PyObject_CallNoArgs(callable_.ptr()));
    if (!answer.is_valid()) throw nb::python_error();
    return PyObject_IsTrue(answer.ptr()) != 0;
  }

 private:
  nb::handle callable_;
  PyCFunction direct_ = nullptr;
};

/// Looked up once and never released. Null until `adopt_torch` succeeds.
struct Torch {
  const dlpack::Exchange* exchange = nullptr;
  Libtorch library;
  nb::handle tensor_type, parameter_type;
  Query is_grad_enabled, is_inference_mode, dispatch_mode_count;
  nb::handle forward_ad_globals, current_level;
};

Torch torch;

Torch look_up(nb::handle module) {
  const auto keep = [](nb::object object) { return object.release(); };
  Torch found;
  found.tensor_type = keep(module.attr("Tensor"));
  found.exchange = static_cast<const dlpack::Exchange*>(PyCapsule_GetPointer(
      keep(found.tensor_type.attr("__dlpack_c_exchange_api__")).ptr(), "dlpack_exchange_api"));
  if (found.exchange == nullptr) throw nb::python_error();
  found.parameter_type = keep(module.attr("nn").attr("Parameter"));
  found.is_grad_enabled = Query(module.attr("is_grad_enabled"));
  found.is_inference_mode = Query(module.attr("is_inference_mode_enabled"));
  found.dispatch_mode_count = Query(module.attr("_C").attr("_len_torch_dispatch_stack"));
  found.forward_ad_globals = keep(module.attr("autograd").attr("forward_ad").attr("__dict__"));
  found.current_level = PyUnicode_InternFromString("_current_level");
  return found;
}

}  // namespace

void adopt_torch(nb::handle module) {
  try {
    const Torch found = look_up(module);
    if (found.exchange->version.major != 1 || found.exchange->tensor_from_object == nullptr) return;
    if (const std::optional<Libtorch> library = Libtorch::find(module)) {
      torch = found;
      torch.library = *library;
    }
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_AttributeError) && !error.matches(PyExc_ValueError)) throw;
  }
}

bool read_torch(nb::handle object, Array& array) {
  if (!object.type().is(torch.tensor_type) && !object.type().is(torch.parameter_type)) return false;
  if (torch.library.requires_grad(object) && torch.is_grad_enabled()) return false;
  if (torch.library.is_neg(object)) return false;
  dlpack::Tensor tensor;
  if (torch.exchange->tensor_from_object(object.ptr(), &tensor) != 0) {
    PyErr_Clear();
    return false;
  }
  array.writable = true;
  return dlpack::read(tensor, array) && array.data != nullptr;
}

bool torch_is_watching() {
  PyObject* level =
      PyDict_GetItemWithError(torch.forward_ad_globals.ptr(), torch.current_level.ptr());
  return level == nullptr || PyLong_AsLong(level) >= 0 || torch.library.is_jit_tracing() ||
         torch.dispatch_mode_count();
}

bool torch_allows_writing(nb::handle tensor) {
  return !torch.library.is_inference(tensor) || torch.is_inference_mode();
}

void mark_torch_written(nb::handle tensor) { torch.library.bump_version(tensor); }

nb::object new_torch(const NewArray& result, void*& data) {
  dlpack::Managed* managed = dlpack::new_managed(result);
  data = managed->tensor.data;
  void* tensor = nullptr;
  if (torch.exchange->managed_to_object(managed, &tensor) != 0) throw nb::python_error();
  return nb::steal(static_cast<PyObject*>(tensor));
}

}  // namespace tilecast::python
