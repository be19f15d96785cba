// One call from Python: reads the arguments, finds memory for the result and runs the operator.
#pragma once

#include <nanobind/nanobind.h>

#include <span>
#include <string_view>

#include "api/operators.h"
#include "array.h"

namespace tilecast::python {

struct Invocation {
  const Operator& op;
  std::span<const nanobind::handle> inputs;
  std::span<const nanobind::handle> factors;
  nanobind::handle out;  ///< May be None.
  nanobind::handle backend;
};

/// Memory that the Python side has vetted, and the object that keeps it alive.
struct Borrowed {
  Array array;
  nanobind::object owner;
};

/// What to make when there is no `out`. `natural` is a torch tensor if an input is, else NumPy's.
enum class ResultKind { natural, capsule };

/// Runs a call whose operands are all numbers, Borrowed, or accepted by `read_numpy` or
/// `read_torch`. For any other it does nothing and returns a null object.
nanobind::object try_run(const Invocation& call, ResultKind kind);

/// The type and shape that the result would have.
Result infer_result(const Invocation& call);

}  // namespace tilecast::python
