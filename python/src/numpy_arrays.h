// NumPy arrays, through NumPy's C API: the buffer protocol alone would cost more than a small call.
#pragma once

#include <nanobind/nanobind.h>

#include "array.h"

namespace tilecast::python {

void import_numpy();

/// False unless `object` is an ndarray, not of a subclass, that the engines can use where it lies.
bool read_numpy(nanobind::handle object, Array& array);

/// A dense, uninitialised array that owns its memory, and the address of that.
nanobind::object new_numpy(const NewArray& result, void*& data);

/// If a finite `value` becomes an infinity in `dtype`, NumPy reports that as it would for a cast of
/// its own: with a warning, unless `np.errstate` asks for silence or an exception.
void report_if_overflows(double value, DType dtype);

}  // namespace tilecast::python
