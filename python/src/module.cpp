// tilecast._core. Common calls go straight to the engines. Any other goes to _operands.py, which
// refuses it or comes back through `run` with operands that the engines can use.
#include <nanobind/nanobind.h>

#include <span>
#include <string>

#include "callable.h"
#include "core/refuse.h"
#include "dlpack.h"
#include "invocation.h"
#include "numpy_arrays.h"
#include "result_memory.h"
#include "tables.h"
#include "torch_tensors.h"

namespace tilecast::python {
namespace {

namespace nb = nanobind;
using nb::handle;

std::span<PyObject* const> items_of(const Callee& callee, const nb::tuple& tuple,
                                    std::size_t count) {
  if (tuple.size() != count) {
    refuse<TypeError>(callee.name(), "expected {} values, but got {}", count, tuple.size());
  }
  return {PySequence_Fast_ITEMS(tuple.ptr()), count};
}

nb::object run_adapted(const Callee& callee, const nb::tuple& operands, const nb::tuple& outs,
                       handle backend, handle order, bool capsule) {
  const nb::object result = try_run({callee, items_of(callee, operands, callee.parameters().size()),
                                     items_of(callee, outs, callee.output_count()),
                                     read_backend(callee, backend), read_order(callee, order)},
                                    capsule ? ResultKind::capsule : ResultKind::natural);
  if (!result.is_valid()) return nb::none();
  return callee.output_count() == 1 ? nb::make_tuple(result) : result;
}

nb::list result_types(const Callee& callee, const nb::tuple& operands) {
  const Results results =
      infer_results(callee, items_of(callee, operands, callee.parameters().size()));
  nb::list names;
  for (const DType dtype : std::span(results.dtypes).first(callee.output_count())) {
    names.append(nb::str(name_of(dtype).data(), name_of(dtype).size()));
  }
  return names;
}

Borrowed borrow(handle capsule, const char* label, bool writable) {
  Borrowed borrowed{dlpack::read_capsule(capsule, label), nb::borrow(capsule)};
  borrowed.array.writable |= writable;
  return borrowed;
}

Borrowed placeholder(const char* dtype_name, int rank) {
  const std::optional<DType> dtype = dtype_named(dtype_name);
  if (!dtype) throw TypeError(std::string("there is no type ") + dtype_name);
  Borrowed borrowed{{nullptr, *dtype, false, {}, {}}, {}};
  for (int axis = 0; axis < rank; ++axis) {
    borrowed.array.shape.push_back(1);
    borrowed.array.strides.push_back(0);
  }
  return borrowed;
}

void translate_error(const std::exception_ptr& error, void* /*payload*/) {
  try {
    std::rethrow_exception(error);
  } catch (const TypeError& refusal) {
    PyErr_SetString(PyExc_TypeError, refusal.what());
  }  // nanobind makes a ValueError of any other std::invalid_argument.
}

void define_settings(nb::module_& module) {
  module.attr("__version__") = TILECAST_VERSION;
  module.def("set_num_threads", set_num_threads, nb::arg("n"),
             "Limit the threads that one call may use, for the whole process.");
  module.def("get_num_threads", get_num_threads,
             "Return the thread limit. Until one is set it is OpenMP's.");
  module.def(
      "empty_cache", [] { return empty_cache(); },
      "Give the memory kept from freed results back to the system, and return its bytes.");
}

/// For the rest of the package. _core.pyi describes them.
void define_internals(nb::module_& module) {
  nb::class_<Borrowed>(module, "Borrowed");
  module.def("borrow", borrow, nb::arg("capsule").none(), nb::arg("label"), nb::arg("writable"));
  module.def("placeholder", placeholder);
  module.def("run", run_adapted);
  module.def("result_types", result_types);
  module.def("adopt_torch", adopt_torch);
}

}  // namespace
}  // namespace tilecast::python

NB_MODULE(_core, module) {
  using namespace tilecast::python;
  import_numpy();
  // Functions may outlive the interpreter, in the caches of PyTorch.
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(translate_error);
  define_tables(module);
  define_callable(module);
  define_settings(module);
  define_internals(module);
}
