// Ordinary torch tensors, through DLPack's C exchange table, which PyTorch has had since 2.10.
// _torch_operands.py deals with all other tensors, and with older versions.
#pragma once

#include <nanobind/nanobind.h>

#include "array.h"

namespace tilecast::python {

/// Switches this route on. It stays off for a PyTorch that lacks something we need.
void adopt_torch(nanobind::handle torch);

/// False unless `object` is a dense CPU tensor whose values are its memory, and needs no gradient.
bool read_torch(nanobind::handle object, Array& array);

/// Whether PyTorch is tracing or carrying tangents, and so must see each call.
bool torch_is_watching();

/// False for an inference tensor outside inference mode.
bool torch_allows_writing(nanobind::handle tensor);

/// Tells autograd that the tensor has changed, so that it refuses to use a saved copy of it.
void mark_torch_written(nanobind::handle tensor);

/// A dense, uninitialised tensor, and the address of its memory.
nanobind::object new_torch(const NewArray& result, void*& data);

}  // namespace tilecast::python
