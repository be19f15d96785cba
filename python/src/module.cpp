// tilecast._core. Common calls go straight to the engines. Any other goes to _operands.py, which
// refuses it or comes back through `run` with operands that the engines can use.
#include <nanobind/nanobind.h>

#include <array>
#include <string>
#include <vector>

#include "dlpack.h"
#include "invocation.h"
#include "numpy_arrays.h"
#include "result_memory.h"
#include "torch_tensors.h"

namespace tilecast::python {
namespace {

namespace nb = nanobind;
using nb::handle;

/// The handles last as long as the list or tuple does.
std::vector<handle> items_of(handle sequence) {
  if (!PyList_Check(sequence.ptr()) && !PyTuple_Check(sequence.ptr())) {
    throw TypeError("expected a list or a tuple");
  }
  PyObject** items = PySequence_Fast_ITEMS(sequence.ptr());
  return {items, items + PySequence_Fast_GET_SIZE(sequence.ptr())};
}

template <class Range>
nb::tuple tuple_of(const Range& items) {
  nb::list list;
  for (const auto& item : items) list.append(item);
  return nb::tuple(list);
}

nb::object invoke(const Invocation& call) {
  nb::object result = try_run(call, ResultKind::natural);
  if (result.is_valid()) return result;
  return nb::module_::import_("tilecast._operands")
      .attr("adapt_and_run")(call.op.signature.name, tuple_of(call.inputs), tuple_of(call.factors),
                             call.out, call.backend);
}

nb::object call_by_name(const char* name, handle inputs, handle factors, handle out,
                        handle backend) {
  return invoke({operator_named(name), items_of(inputs), items_of(factors), out, backend});
}

nb::object run_adapted(const char* name, handle inputs, handle factors, handle out, handle backend,
                       bool capsule) {
  nb::object result =
      try_run({operator_named(name), items_of(inputs), items_of(factors), out, backend},
              capsule ? ResultKind::capsule : ResultKind::natural);
  if (!result.is_valid()) throw TypeError(std::string(name) + ": an argument cannot be used");
  return result;
}

nb::tuple infer_by_name(const char* name, handle inputs, handle factors) {
  const Result result =
      infer_result({operator_named(name), items_of(inputs), items_of(factors), {}, {}});
  const std::string_view dtype = name_of(result.dtype);
  return nb::make_tuple(nb::str(dtype.data(), dtype.size()), tuple_of(result.shape));
}

nb::tuple parameters(const char* name) {
  const Signature& signature = operator_named(name).signature;
  nb::list names;
  for (int i = 0; i < signature.input_count(); ++i) names.append(signature.inputs[i].name);
  return nb::make_tuple(nb::tuple(names),
                        tuple_of(std::span(signature.factors, signature.factor_count())));
}

Borrowed borrow(handle capsule, const char* label, bool writable) {
  Borrowed borrowed{dlpack::read_capsule(capsule, label), nb::borrow(capsule)};
  borrowed.array.writable |= writable;
  return borrowed;
}

Borrowed placeholder(const char* dtype_name, handle shape) {
  const std::optional<DType> dtype = dtype_named(dtype_name);
  if (!dtype) throw TypeError(std::string("there is no type ") + dtype_name);
  Borrowed borrowed{{nullptr, *dtype, false, {}, {}}, {}};
  for (const handle size : items_of(shape)) {
    borrowed.array.shape.push_back(nb::cast<std::int64_t>(size));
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

/// None is let through, so that the error can name the argument.
auto operand(const char* name) { return nb::arg(name).none(); }

std::string document(const char* summary) {
  return std::string(summary) + R"(

Operands are NumPy arrays, CPU torch tensors, other DLPack producers or numbers. They broadcast as
in NumPy and promote as in PyTorch. The result is `out`, which may be or overlap an input, or else
a new array of the kind that came in. `backend` is "cpu", "sim" or "npu".

Raises TypeError or ValueError before anything is written.)";
}

void define_operators(nb::module_& module) {
  const auto out = operand("out") = nb::none();
  const auto backend = operand("backend") = "cpu";
  module.def(
      "add",
      [op = &operator_named("add")](handle x1, handle x2, handle alpha, handle out,
                                    handle backend) {
        return invoke({*op, std::array{x1, x2}, std::array{alpha}, out, backend});
      },
      operand("x1"), operand("x2"), nb::kw_only(), operand("alpha") = 1, out, backend,
      document("Return x1 + (alpha * x2).").c_str());
  module.def(
      "where",
      [op = &operator_named("where")](handle cond, handle x1, handle x2, handle out,
                                      handle backend) {
        return invoke({*op, std::array{cond, x1, x2}, {}, out, backend});
      },
      operand("cond"), operand("x1"), operand("x2"), nb::kw_only(), out, backend,
      document("Return x1 where cond, which is bool or uint8, is true, and x2 elsewhere.").c_str());
  module.def(
      "fused_mul_add_add",
      [op = &operator_named("fused_mul_add_add")](handle x1, handle x2, handle x3, handle x4,
                                                  handle out, handle backend) {
        return invoke({*op, std::array{x1, x2, x3, x4}, {}, out, backend});
      },
      operand("x1"), operand("x2"), operand("x3"), operand("x4"), nb::kw_only(), out, backend,
      document("Return ((x1 * x2) + x3) + x4, in one pass over memory.").c_str());
  module.def(
      "addr",
      [op = &operator_named("addr")](handle input, handle vec1, handle vec2, handle beta,
                                     handle alpha, handle out, handle backend) {
        return invoke({*op, std::array{input, vec1, vec2}, std::array{beta, alpha}, out, backend});
      },
      operand("input"), operand("vec1"), operand("vec2"), nb::kw_only(), operand("beta") = 1,
      operand("alpha") = 1, out, backend,
      document("Return the matrix (beta * input) + ((alpha * vec1[i]) * vec2[j]).\n\n"
               "A term whose factor is 0 is left out unread, so its NaNs do not spread.")
          .c_str());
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
  module.def("borrow", borrow, operand("capsule"), nb::arg("label"), nb::arg("writable"));
  module.def("placeholder", placeholder);
  module.def("call", call_by_name, nb::arg("name"), nb::arg("inputs"),
             nb::arg("factors") = nb::tuple(), operand("out") = nb::none(),
             operand("backend") = "cpu");
  module.def("run", run_adapted, nb::arg("name"), nb::arg("inputs"), nb::arg("factors"),
             operand("out"), operand("backend"), nb::arg("capsule") = false);
  module.def("infer", infer_by_name);
  module.def("parameters", parameters);
  module.def("adopt_torch", adopt_torch);
}

}  // namespace
}  // namespace tilecast::python

NB_MODULE(_core, module) {
  using namespace tilecast::python;
  import_numpy();
  nanobind::register_exception_translator(translate_error);
  define_operators(module);
  define_settings(module);
  define_internals(module);
}
