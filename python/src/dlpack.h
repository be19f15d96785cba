// Tensors as the DLPack standard passes them. nanobind declares the basic structure, but neither
// the owning ones nor the C exchange table, and distributions' headers are older than the table.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstdint>

#include "array.h"

namespace tilecast::python::dlpack {

using Tensor = nanobind::dlpack::dltensor;

struct Version {
  std::uint32_t major;
  std::uint32_t minor;
};

/// DLManagedTensorVersioned.
struct Managed {
  Version version;
  void* context;
  void (*deleter)(Managed*);
  std::uint64_t flags;
  Tensor tensor;
};

/// DLPackExchangeAPI. Its functions return 0, or set a Python error.
struct Exchange {
  Version version;
  const Exchange* previous;
  void* allocate;
  void* managed_from_object;
  int (*managed_to_object)(Managed* managed, void** object);
  int (*tensor_from_object)(void* object, Tensor* tensor);
};

/// False for a type that we lack, or memory that is not the host's. Leaves `writable` alone.
bool read(const Tensor& tensor, Array& array);

/// Reads a capsule without consuming it, so the memory lasts as long as the capsule does. Only a
/// versioned one can say that it is writable. Errors start with `label`.
Array read_capsule(nanobind::handle capsule, const char* label);

/// A dense, uninitialised tensor.
Managed* new_managed(const NewArray& result);

/// The same in an unversioned capsule, which every consumer takes.
nanobind::object new_capsule(const NewArray& result, void*& data);

}  // namespace tilecast::python::dlpack
