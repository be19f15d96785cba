// What every host function can ask about the call. A plain index counts the tensors that are
// present. The Optional, Required and Dynamic forms count the definition's parameters.
#pragma once

// Projects count on CANN's headers for these.
#include <algorithm>
#include <array>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <cstring>
#include <limits>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "exe_graph/runtime/runtime_attrs.h"
#include "exe_graph/runtime/tensor.h"
#include "graph/ge_error_codes.h"
#include "securec.h"

namespace gert {

class AnchorInstanceInfo {
 public:
  AnchorInstanceInfo(size_t start, size_t count) : start_(start), count_(count) {}

  size_t GetInstanceStart() const { return start_; }
  size_t GetInstanceNum() const { return count_; }

 private:
  size_t start_;
  size_t count_;
};

class ComputeNodeInfo {
 public:
  explicit ComputeNodeInfo(tilecast_sim::host::Node& node) : node_(&node) {}

  const char* GetNodeType() const;
  const char* GetNodeName() const { return GetNodeType(); }
  const RuntimeAttrs* GetAttrs() const;
  size_t GetInputsNum() const;
  size_t GetOutputsNum() const;
  size_t GetIrInputsNum() const;
  size_t GetIrOutputsNum() const;
  const AnchorInstanceInfo* GetInputInstanceInfo(size_t parameter) const;
  const AnchorInstanceInfo* GetOutputInstanceInfo(size_t parameter) const;
  const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const { return input(index); }
  const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const { return output(index); }
  /// Only a hand-written layer passes views. The strides of any other tensor are null.
  bool InputIsView(size_t index) const;
  const Stride* GetInputStride(size_t index) const;

 protected:
  const Tensor* input(size_t index) const;
  const Tensor* input(size_t parameter, size_t instance) const;
  Tensor* output(size_t index) const;

  tilecast_sim::host::Node* node_;
};

class ExtendedKernelContext : public ComputeNodeInfo {
 public:
  using ComputeNodeInfo::ComputeNodeInfo;

  const ComputeNodeInfo* GetComputeNodeInfo() const { return this; }
  size_t GetComputeNodeInputNum() const { return GetInputsNum(); }
  size_t GetComputeNodeOutputNum() const { return GetOutputsNum(); }
  const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t i) const {
    return GetInputInstanceInfo(i);
  }
  const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t i) const {
    return GetOutputInstanceInfo(i);
  }

  const CompileTimeTensorDesc* GetInputDesc(size_t i) const { return input(i); }
  const CompileTimeTensorDesc* GetOptionalInputDesc(size_t i) const { return input(i, 0); }
  const CompileTimeTensorDesc* GetRequiredInputDesc(size_t i) const { return input(i, 0); }
  const CompileTimeTensorDesc* GetDynamicInputDesc(size_t i, size_t k) const { return input(i, k); }
  const CompileTimeTensorDesc* GetOutputDesc(size_t i) const { return output(i); }

  const Stride* GetDynamicInputStride(size_t i, size_t k) const {
    if (input(i, k) == nullptr) return nullptr;
    return GetInputStride(GetInputInstanceInfo(i)->GetInstanceStart() + k);
  }

  const Tensor* GetInputTensor(size_t i) const { return input(i); }
  const Tensor* GetOptionalInputTensor(size_t i) const { return input(i, 0); }
  const Tensor* GetRequiredInputTensor(size_t i) const { return input(i, 0); }
  const Tensor* GetDynamicInputTensor(size_t i, size_t k) const { return input(i, k); }
};

}  // namespace gert
