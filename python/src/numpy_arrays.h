// NumPy arrays, through NumPy's C API: the buffer protocol alone would cost more than a small call.
#pragma once

#include <nanobind/nanobind.h>

#include "array.h"

namespace tilecast::python {

void import_numpy();

/// False unless `object` is an ndarray, not of a subclass, that the engines can use where it lies.
bool read_numpy(nanobind::handle object, Array& array);

/// A dense, uninitialised array that owns its memory, and the address of that.
nanobind::object new_numpy(const Result& result, void*& data);

}  // namespace tilecast::python
