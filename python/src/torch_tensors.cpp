#include "torch_tensors.h"

#include "dlpack.h"

namespace tilecast::python {
namespace {

namespace nb = nanobind;

/// Looked up once and never released. Null until `adopt_torch` succeeds.
struct Torch {
  const dlpack::Exchange* exchange = nullptr;
  nb::handle tensor_type, parameter_type;
  nb::handle requires_grad, is_neg;  // The descriptors, which saves looking them up on each tensor.
  nb::handle is_grad_enabled, is_tracing, dispatch_mode_count, increment_version;
  nb::handle forward_ad_globals, current_level;
};

Torch torch;

bool is_true(PyObject* answer) {
  if (answer == nullptr) throw nb::python_error();
  return PyObject_IsTrue(nb::steal(answer).ptr()) != 0;
}

bool ask(nb::handle function) { return is_true(PyObject_CallNoArgs(function.ptr())); }

bool requires_grad(nb::handle tensor) {
  PyObject* descriptor = torch.requires_grad.ptr();
  return is_true(Py_TYPE(descriptor)->tp_descr_get(descriptor, tensor.ptr(), nullptr));
}

Torch look_up(nb::handle module) {
  const auto keep = [](nb::object object) { return object.release(); };
  const nb::object native = module.attr("_C");
  Torch found;
  found.tensor_type = keep(module.attr("Tensor"));
  found.exchange = static_cast<const dlpack::Exchange*>(PyCapsule_GetPointer(
      keep(found.tensor_type.attr("__dlpack_c_exchange_api__")).ptr(), "dlpack_exchange_api"));
  if (found.exchange == nullptr) throw nb::python_error();
  found.parameter_type = keep(module.attr("nn").attr("Parameter"));
  found.requires_grad = keep(found.tensor_type.attr("requires_grad"));
  found.is_neg = keep(found.tensor_type.attr("is_neg"));
  found.is_grad_enabled = keep(module.attr("is_grad_enabled"));
  found.is_tracing = keep(native.attr("_is_tracing"));
  found.dispatch_mode_count = keep(native.attr("_len_torch_dispatch_stack"));
  found.increment_version = keep(native.attr("_increment_version"));
  found.forward_ad_globals = keep(module.attr("autograd").attr("forward_ad").attr("__dict__"));
  found.current_level = PyUnicode_InternFromString("_current_level");
  return found;
}

}  // namespace

void adopt_torch(nb::handle module) {
  try {
    const Torch found = look_up(module);
    if (found.exchange->version.major == 1 && found.exchange->tensor_from_object != nullptr &&
        Py_TYPE(found.requires_grad.ptr())->tp_descr_get != nullptr) {
      torch = found;
    }
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_AttributeError) && !error.matches(PyExc_ValueError)) throw;
  }
}

bool read_torch(nb::handle object, Array& array) {
  if (!object.type().is(torch.tensor_type) && !object.type().is(torch.parameter_type)) return false;
  if (requires_grad(object) && ask(torch.is_grad_enabled)) return false;
  if (is_true(PyObject_CallOneArg(torch.is_neg.ptr(), object.ptr()))) return false;
  dlpack::Tensor tensor;
  if (torch.exchange->tensor_from_object(object.ptr(), &tensor) != 0) {
    PyErr_Clear();
    return false;
  }
  array.writable = true;
  return dlpack::read(tensor, array) && array.data != nullptr;
}

bool torch_is_watching() {
  PyObject* level = PyDict_GetItem(torch.forward_ad_globals.ptr(), torch.current_level.ptr());
  return level == nullptr || PyLong_AsLong(level) >= 0 || ask(torch.is_tracing) ||
         ask(torch.dispatch_mode_count);
}

void mark_torch_written(nb::handle tensor) { torch.increment_version(nb::make_tuple(tensor)); }

nb::object new_torch(const Result& result, void*& data) {
  dlpack::Managed* managed = dlpack::new_managed(result);
  data = managed->tensor.data;
  void* tensor = nullptr;
  if (torch.exchange->managed_to_object(managed, &tensor) != 0) throw nb::python_error();
  return nb::steal(static_cast<PyObject*>(tensor));
}

}  // namespace tilecast::python
