#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const Shape* GetInputShape(size_t i) const { return shape(input(i)); }
  const Shape* GetOptionalInputShape(size_t i) const { return shape(input(i, 0)); }
  const Shape* GetRequiredInputShape(size_t i) const { return shape(input(i, 0)); }
  const Shape* GetDynamicInputShape(size_t i, size_t k) const { return shape(input(i, k)); }
  Shape* GetOutputShape(size_t i) {
    Tensor* tensor = output(i);
    return tensor != nullptr ? &tensor->MutableOriginShape() : nullptr;
  }

 private:
  static const Shape* shape(const Tensor* tensor) {
    return tensor != nullptr ? &tensor->GetOriginShape() : nullptr;
  }
};

}  // namespace gert
