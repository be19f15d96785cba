#include "torch_tensors.h"

#include "dlpack.h"

namespace tilecast::python {
namespace {

namespace nb = nanobind;

bool is_true(PyObject* answer) {
  if (answer == nullptr) throw nb::python_error();
  const nb::object owner = nb::steal(answer);
  return answer != Py_False && PyObject_IsTrue(answer) != 0;
}

/// A function without arguments, or a method without any but `self`. A small call is mostly a
/// series of these, so one that is written in C is called without the interpreter's help.
class Query {
 public:
  Query() = default;
  explicit Query(nb::object callable) : callable_(callable.release()) {
    const PyMethodDef* method = nullptr;
    if (PyCFunction_Check(callable_.ptr())) {
      method = reinterpret_cast<PyCFunctionObject*>(callable_.ptr())->m_ml;
    } else if (Py_IS_TYPE(callable_.ptr(), &PyMethodDescr_Type)) {
      method = reinterpret_cast<PyMethodDescrObject*>(callable_.ptr())->d_method;
    }
    if (method != nullptr && method->ml_flags == METH_NOARGS) direct_ = method->ml_meth;
  }

  bool operator()() const {
    return is_true(direct_ != nullptr ? direct_(PyCFunction_GET_SELF(callable_.ptr()), nullptr)
                                      : PyObject_CallNoArgs(callable_.ptr()));
  }

  bool operator()(nb::handle self) const {
    return is_true(direct_ != nullptr ? direct_(self.ptr(), nullptr)
                                      : PyObject_CallOneArg(callable_.ptr(), self.ptr()));
  }

 private:
  nb::handle callable_;
  PyCFunction direct_ = nullptr;
};

/// Looked up once and never released. Null until `adopt_torch` succeeds.
struct Torch {
  const dlpack::Exchange* exchange = nullptr;
  nb::handle tensor_type, parameter_type;
  nb::handle requires_grad, version, increment_version;
  Query is_neg, is_grad_enabled, is_inference_mode, is_tracing, dispatch_mode_count;
  nb::handle forward_ad_globals, current_level;
};

Torch torch;

/// A new reference, or null with an error set.
PyObject* get(nb::handle property, nb::handle tensor) {
  const PyGetSetDef* access = reinterpret_cast<PyGetSetDescrObject*>(property.ptr())->d_getset;
  return access->get(tensor.ptr(), access->closure);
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
  found.version = keep(found.tensor_type.attr("_version"));
  found.is_inference_mode = Query(module.attr("is_inference_mode_enabled"));
  found.is_neg = Query(found.tensor_type.attr("is_neg"));
  found.is_grad_enabled = Query(module.attr("is_grad_enabled"));
  found.is_tracing = Query(native.attr("_is_tracing"));
  found.dispatch_mode_count = Query(native.attr("_len_torch_dispatch_stack"));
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
        Py_IS_TYPE(found.requires_grad.ptr(), &PyGetSetDescr_Type) &&
        Py_IS_TYPE(found.version.ptr(), &PyGetSetDescr_Type)) {
      torch = found;
    }
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_AttributeError) && !error.matches(PyExc_ValueError)) throw;
  }
}

bool read_torch(nb::handle object, Array& array) {
  if (!object.type().is(torch.tensor_type) && !object.type().is(torch.parameter_type)) return false;
  if (is_true(get(torch.requires_grad, object)) && torch.is_grad_enabled()) return false;
  if (torch.is_neg(object)) return false;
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
  return level == nullptr || PyLong_AsLong(level) >= 0 || torch.is_tracing() ||
         torch.dispatch_mode_count();
}

bool torch_allows_writing(nb::handle tensor) {
  // Only an inference tensor has no version, and asking for that is quicker than `is_inference`.
  if (torch.is_inference_mode() || nb::steal(get(torch.version, tensor)).is_valid()) return true;
  PyErr_Clear();
  return false;
}

void mark_torch_written(std::span<PyObject* const> tensors) {
  const nb::object tuple = nb::steal(PyTuple_New(std::ssize(tensors)));
  if (!tuple.is_valid()) throw nb::python_error();
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    PyTuple_SET_ITEM(tuple.ptr(), i, Py_NewRef(tensors[i]));
  }
  torch.increment_version(tuple);
}

nb::object new_torch(const NewArray& result, void*& data) {
  dlpack::Managed* managed = dlpack::new_managed(result);
  data = managed->tensor.data;
  void* tensor = nullptr;
  if (torch.exchange->managed_to_object(managed, &tensor) != 0) throw nb::python_error();
  return nb::steal(static_cast<PyObject*>(tensor));
}

}  // namespace tilecast::python
