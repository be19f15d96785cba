// A few functions of the loaded libtorch, found by their mangled names. Asking the same through
// PyTorch's Python methods would be a third of a small call's time.
#pragma once

#include <nanobind/nanobind.h>

#include <memory>
#include <optional>

namespace tilecast::python {

class Libtorch {
 public:
  /// Nothing if a function is missing, or if tensors are not laid out as we expect.
  static std::optional<Libtorch> find(nanobind::handle torch);

  // Each `tensor` must be a torch.Tensor.
  bool requires_grad(nanobind::handle tensor) const { return requires_grad_(inside(tensor).impl); }
  bool is_neg(nanobind::handle tensor) const { return is_neg_(inside(tensor)); }
  bool is_inference(nanobind::handle tensor) const { return is_inference_(inside(tensor)); }
  void bump_version(nanobind::handle tensor) const { bump_version_(inside(tensor)); }
  bool is_jit_tracing() const { return tracing_state_() != nullptr; }

 private:
  /// at::Tensor.
  struct Tensor {
    const void* impl;
  };

  struct TensorObject {
    PyObject head;
    Tensor tensor;
  };

  static const Tensor& inside(nanobind::handle tensor) {
    return reinterpret_cast<const TensorObject*>(tensor.ptr())->tensor;
  }

  bool (*requires_grad_)(const void* impl) = nullptr;
  bool (*is_neg_)(const Tensor&) = nullptr;
  bool (*is_inference_)(const Tensor&) = nullptr;
  void (*bump_version_)(const Tensor&) = nullptr;
  const std::shared_ptr<void>& (*tracing_state_)() = nullptr;
};

}  // namespace tilecast::python
