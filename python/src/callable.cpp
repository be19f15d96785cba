#include "callable.h"

#include <structmember.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <new>

#include "core/refuse.h"
#include "invocation.h"

namespace tilecast::python {
namespace {

namespace nb = nanobind;

/// The keywords that follow a callee's own parameters, in this order.
enum Option : std::uint8_t { kOut, kBackend, kOrder, kOptionCount };

using Values = std::array<PyObject*, kMostInputs + kOptionCount>;

/// A plain CPython type, since nanobind's instances have no place for a vectorcall pointer.
struct Callable {
  PyObject head;
  vectorcallfunc call;  ///< Null until it is initialised.
  const Callee* callee;
  PyObject* owner;     ///< Of the callee.
  PyObject* names;     ///< A tuple of interned strings: the parameters, then the options.
  PyObject* defaults;  ///< A dict, by name.
  int positional_only;
  int positional;

  int parameter_count() const { return static_cast<int>(callee->parameters().size()); }
};

Callable& callable_of(PyObject* object) { return *reinterpret_cast<Callable*>(object); }

std::span<PyObject* const> items_of(PyObject* tuple) {
  return {PySequence_Fast_ITEMS(tuple), static_cast<std::size_t>(PyTuple_GET_SIZE(tuple))};
}

std::ptrdiff_t place_of(const Callable& self, PyObject* keyword) {
  const auto names = items_of(self.names).subspan(self.positional_only);
  auto found = std::ranges::find(names, keyword);
  if (found == names.end()) {
    found = std::ranges::find_if(
        names, [keyword](PyObject* name) { return PyUnicode_Compare(name, keyword) == 0; });
  }
  if (found == names.end()) {
    refuse<TypeError>(self.callee->name(), "takes no keyword argument {}",
                      nb::repr(keyword).c_str());
  }
  return self.positional_only + (found - names.begin());
}

PyObject* default_of(const Callable& self, int place) {
  PyObject* value = PyDict_GetItemWithError(self.defaults, items_of(self.names)[place]);
  if (value != nullptr) return value;
  refuse<TypeError>(self.callee->name(), "the argument '{}' is missing",
                    self.callee->parameters()[place]);
}

/// An option that is not given stays null.
void match_arguments(const Callable& self, PyObject* const* args, Py_ssize_t count,
                     PyObject* keywords, Values& values) {
  if (count > self.positional) {
    refuse<TypeError>(self.callee->name(), "takes {} positional argument{}, but got {}",
                      self.positional, self.positional == 1 ? "" : "s", count);
  }
  const int parameters = self.parameter_count();
  for (int i = 0; i < parameters + kOptionCount; ++i) values[i] = i < count ? args[i] : nullptr;
  if (keywords != nullptr) {
    for (PyObject* keyword : items_of(keywords)) {
      PyObject*& value = values[place_of(self, keyword)];
      if (value != nullptr) {
        refuse<TypeError>(self.callee->name(), "got two values for {}", nb::repr(keyword).c_str());
      }
      value = args[count++];
    }
  }
  for (int i = 0; i < parameters; ++i) {
    if (values[i] == nullptr) values[i] = default_of(self, i);
  }
}

/// `out` as one object for each output. `owner` may be needed to keep them alive.
std::span<PyObject* const> spread_out(const Callee& callee, PyObject* out,
                                      std::array<PyObject*, kMostOutputs>& room,
                                      nb::object& owner) {
  const auto outs = std::span(room).first(callee.output_count());
  const bool is_absent = out == nullptr || out == Py_None;
  if (!is_absent && outs.size() > 1 && PyList_Check(out)) {
    owner = nb::tuple(nb::handle(out));
    out = owner.ptr();
  }
  if (is_absent || (outs.size() == 1 && !PyTuple_Check(out))) {
    std::ranges::fill(outs, is_absent ? Py_None : out);
    return outs;
  }
  if (!PyTuple_Check(out) || items_of(out).size() != outs.size()) {
    refuse<TypeError>(callee.name(), "out must be a tuple with one array for each output, of {}",
                      outs.size());
  }
  return items_of(out);
}

nb::tuple tuple_of(std::span<PyObject* const> items) {
  nb::list list;
  for (PyObject* item : items) list.append(nb::handle(item));
  return nb::tuple(list);
}

nb::object invoke(PyObject* object, const Values& values) {
  const Callable& self = callable_of(object);
  const Callee& callee = *self.callee;
  const auto operands = std::span(values).first(self.parameter_count());
  const auto options = std::span(values).subspan(operands.size());

  std::array<PyObject*, kMostOutputs> room;
  nb::object owner;
  Invocation call = {callee, operands, spread_out(callee, options[kOut], room, owner)};
  if (options[kBackend] != nullptr) call.backend = read_backend(callee, options[kBackend]);
  if (callee.op() == nullptr) call.order = Order::keep;
  if (options[kOrder] != nullptr) call.order = read_order(callee, options[kOrder]);

  // Numbers alone may be a step of a function that is being traced.
  if (!std::ranges::all_of(operands, [](PyObject* operand) { return is_number(operand); })) {
    nb::object result = try_run(call, ResultKind::natural);
    if (result.is_valid()) return result;
  }
  const std::string_view backend = name_of(call.backend);
  return nb::module_::import_("tilecast._operands")
      .attr("adapt_and_run")(nb::handle(object), tuple_of(operands), tuple_of(call.outs),
                             nb::str(backend.data(), backend.size()),
                             call.order == Order::keep ? "K" : "C");
}

/// Does for our own entry points what nanobind does for its functions.
[[gnu::cold]] void raise_current_exception() noexcept {
  try {
    throw;
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const TypeError& error) {
    PyErr_SetString(PyExc_TypeError, error.what());
  } catch (const std::invalid_argument& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  } catch (...) {
    PyErr_SetString(PyExc_RuntimeError, "tilecast: the call failed for an unknown reason");
  }
}

PyObject* call(PyObject* object, PyObject* const* args, std::size_t count, PyObject* keywords) {
  try {
    Values values;
    match_arguments(callable_of(object), args, PyVectorcall_NARGS(count), keywords, values);
    return invoke(object, values).release().ptr();
  } catch (...) {
    raise_current_exception();
    return nullptr;
  }
}

nb::tuple interned_names(const Callee& callee) {
  nb::list names;
  const auto add = [&](const char* name) {
    const nb::object text = nb::steal(PyUnicode_InternFromString(name));
    if (!text.is_valid()) throw nb::python_error();
    names.append(text);
  };
  for (const std::string& name : callee.parameters()) add(name.c_str());
  for (const char* name : {"out", "backend", "order"}) add(name);
  return nb::tuple(names);
}

int initialise(PyObject* object, PyObject* args, PyObject* /*keywords*/) {
  PyObject* owner = nullptr;
  PyObject* defaults = nullptr;
  int positional_only = 0;
  int positional = 0;
  if (PyArg_ParseTuple(args, "OiiO!", &owner, &positional_only, &positional, &PyDict_Type,
                       &defaults) == 0) {
    return -1;
  }
  try {
    Callable& self = callable_of(object);
    const Callee& callee = nb::cast<const Callee&>(nb::handle(owner));
    if (self.call != nullptr || positional_only < 0 || positional_only > positional ||
        positional > callee.input_count()) {
      throw TypeError("a function is made once, and with the parameters of its callee");
    }
    self.names = interned_names(callee).release().ptr();
    self.defaults = Py_NewRef(defaults);
    self.owner = Py_NewRef(owner);
    self.callee = &callee;
    self.positional_only = positional_only;
    self.positional = positional;
    self.call = call;
    return 0;
  } catch (...) {
    raise_current_exception();
    return -1;
  }
}

void destroy(PyObject* object) {
  const Callable& self = callable_of(object);
  for (PyObject* member : {self.owner, self.names, self.defaults}) Py_XDECREF(member);
  PyTypeObject* type = Py_TYPE(object);
  type->tp_free(object);
  Py_DECREF(type);
}

nb::object make_type() {
  static PyMemberDef members[] = {
      {"__vectorcalloffset__", T_PYSSIZET, offsetof(Callable, call), READONLY, nullptr}, {}};
  static PyType_Slot slots[] = {{Py_tp_init, reinterpret_cast<void*>(initialise)},
                                {Py_tp_dealloc, reinterpret_cast<void*>(destroy)},
                                {Py_tp_call, reinterpret_cast<void*>(PyVectorcall_Call)},
                                {Py_tp_members, static_cast<void*>(members)},
                                {}};
  static PyType_Spec spec = {"tilecast._core.Callable", sizeof(Callable), 0,
                             Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_VECTORCALL, slots};
  nb::object type = nb::steal(PyType_FromSpec(&spec));
  if (!type.is_valid()) throw nb::python_error();
  return type;
}

}  // namespace

void define_callable(nb::module_& module) {
  const nb::handle base = make_type().release();
  module.attr("Callable") = base;
  module.def("bypass_dunder_call", [base](const nb::type_object& subclass) {
    auto* type = reinterpret_cast<PyTypeObject*>(subclass.ptr());
    if (PyType_IsSubtype(type, reinterpret_cast<PyTypeObject*>(base.ptr())) == 0) {
      throw TypeError("expected a subclass of Callable");
    }
    type->tp_call = PyVectorcall_Call;
    type->tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL;
    PyType_Modified(type);
    return subclass;
  });
}

}  // namespace tilecast::python
