// The tables of operators and primitives, and the steps of formulas, for the package to read.
#pragma once

#include <nanobind/nanobind.h>

namespace tilecast::python {

/// Adds `Callee` and the functions that make one, which _core.pyi describes.
void define_tables(nanobind::module_& module);

}  // namespace tilecast::python
