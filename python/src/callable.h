// The base of the package's functions. It matches arguments to parameters and makes common calls
// without running any Python code. Other calls go to _operands.py.
#pragma once

#include <nanobind/nanobind.h>

namespace tilecast::python {

/// Adds `Callable` and `bypass_dunder_call`, which _core.pyi describes.
void define_callable(nanobind::module_& module);

}  // namespace tilecast::python
