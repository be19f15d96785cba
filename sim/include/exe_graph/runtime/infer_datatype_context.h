#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

class InferDataTypeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  ge::DataType GetInputDataType(size_t i) const { return dtype(input(i)); }
  ge::DataType GetOptionalInputDataType(size_t i) const { return dtype(input(i, 0)); }
  ge::DataType GetRequiredInputDataType(size_t i) const { return dtype(input(i, 0)); }
  ge::DataType GetDynamicInputDataType(size_t i, size_t k) const { return dtype(input(i, k)); }
  ge::DataType GetOutputDataType(size_t i) const { return dtype(output(i)); }
  ge::graphStatus SetOutputDataType(size_t i, ge::DataType type) {
    Tensor* tensor = output(i);
    if (tensor == nullptr) return ge::GRAPH_PARAM_INVALID;
    tensor->SetDataType(type);
    return ge::GRAPH_SUCCESS;
  }

 private:
  static ge::DataType dtype(const Tensor* tensor) {
    return tensor != nullptr ? tensor->GetDataType() : ge::DT_UNDEFINED;
  }
};

}  // namespace gert
