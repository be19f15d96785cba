// One call from Python: reads the arguments, finds memory for the results and runs the callee.
#pragma once

#include <nanobind/nanobind.h>

#include <span>

#include "array.h"
#include "callee.h"
#include "result_order.h"

namespace tilecast::python {

struct Invocation {
  const Callee& callee;
  std::span<PyObject* const> operands;  ///< One for each of the callee's parameters.
  std::span<PyObject* const> outs;      ///< One for each output. None asks for a new array.
  Backend backend = Backend::cpu;
  Order order = Order::row_major;
};

/// Memory that the Python side has vetted, and the object that keeps it alive.
struct Borrowed {
  Array array;
  nanobind::object owner;
};

/// What a new result is. `natural` is a torch tensor if an input is, else a NumPy array.
enum class ResultKind : std::uint8_t { natural, capsule };

/// These throw TypeError or ValueError for anything but a known name.
Backend read_backend(const Callee& callee, nanobind::handle name);
Order read_order(const Callee& callee, nanobind::handle name);

bool is_number(nanobind::handle object);

/// Runs a call whose operands are all numbers, Borrowed, or accepted by `read_numpy` or
/// `read_torch`, and gives the result, or a tuple of several. For any other call it does nothing
/// and returns a null object.
nanobind::object try_run(const Invocation& call, ResultKind kind);

/// The types and shape that the results would have.
Results infer_results(const Callee& callee, std::span<PyObject* const> operands);

}  // namespace tilecast::python
