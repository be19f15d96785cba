// Registers host functions apart from the operator's definition.
#pragma once

#include "exe_graph/runtime/infer_datatype_context.h"
#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/infer_shape_range_context.h"
#include "exe_graph/runtime/tiling_context.h"
#include "tilecast_sim/host/standard_headers.h"
#include "tilecast_sim/host/unique_name.h"

/// The vendor's headers spell the result of a host function so.
using UINT32 = unsigned int;

namespace tilecast_sim {
namespace host {

struct Functions {
  ge::graphStatus (*infer_shape)(gert::InferShapeContext*) = nullptr;
  ge::graphStatus (*infer_dtype)(gert::InferDataTypeContext*) = nullptr;
  ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
  ge::graphStatus (*parse)(gert::TilingParseContext*) = nullptr;
  void* (*new_compile_info)() = nullptr;
  void (*delete_compile_info)(void*) = nullptr;
  size_t tiling_capacity = 0;
  /// Bit i is set if host code reads the values of input i.
  uint64_t inputs_read = 0;
  uint64_t outputs_shaped_by_kernel = 0;
};

Functions& functions_of(const char* type);

}  // namespace host
}  // namespace tilecast_sim

namespace gert {

enum class TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
 public:
  using InferShapeKernelFunc = ge::graphStatus (*)(InferShapeContext*);
  using InferShapeRangeKernelFunc = ge::graphStatus (*)(InferShapeRangeContext*);
  using InferDataTypeKernelFunc = ge::graphStatus (*)(InferDataTypeContext*);
  using TilingKernelFunc = ge::graphStatus (*)(TilingContext*);
  using TilingParseFunc = ge::graphStatus (*)(TilingParseContext*);

  explicit OpImplRegisterV2(const char* type) : to_(&tilecast_sim::host::functions_of(type)) {}

  /// Host code finds these after the definition's attributes. Only a graph would change them.
  OpImplRegisterV2& PrivateAttr(const char* name, bool value);
  OpImplRegisterV2& PrivateAttr(const char* name, int64_t value);
  OpImplRegisterV2& PrivateAttr(const char* name, float value);
  OpImplRegisterV2& PrivateAttr(const char* name, const char* value);
  OpImplRegisterV2& PrivateAttr(const char* name, const std::vector<int64_t>& value);
  OpImplRegisterV2& PrivateAttr(const char* name, const std::vector<float>& value);

  OpImplRegisterV2& InferShape(InferShapeKernelFunc function) {
    to_->infer_shape = function;
    return *this;
  }
  OpImplRegisterV2& InferShapeRange(InferShapeRangeKernelFunc) { return *this; }
  /// The key finds a prebuilt binary, and here each is built when it is needed.
  OpImplRegisterV2& GenSimplifiedKey(ge::graphStatus (*)(TilingContext*, char*)) { return *this; }
  OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc function) {
    to_->infer_dtype = function;
    return *this;
  }
  OpImplRegisterV2& InferOutDataTypeSameWithFirstInput() {
    return InferDataType([](InferDataTypeContext* context) {
      for (size_t i = 0; i < context->GetOutputsNum(); ++i) {
        context->SetOutputDataType(i, context->GetInputDataType(0));
      }
      return ge::GRAPH_SUCCESS;
    });
  }
  OpImplRegisterV2& Tiling(TilingKernelFunc function, size_t capacity = 0) {
    to_->tiling = function;
    to_->tiling_capacity = capacity;
    return *this;
  }
  template <typename CompileInfo>
  OpImplRegisterV2& TilingParse(TilingParseFunc function) {
    to_->parse = function;
    to_->new_compile_info = []() -> void* { return new CompileInfo(); };
    to_->delete_compile_info = [](void* info) { delete static_cast<CompileInfo*>(info); };
    return *this;
  }

  OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t> inputs) {
    return mark(to_->inputs_read, inputs);
  }
  OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t> inputs,
                                               std::initializer_list<TilingPlacement> = {}) {
    return mark(to_->inputs_read, inputs);
  }
  OpImplRegisterV2& OutputShapeDependOnCompute(std::initializer_list<int32_t> outputs) {
    return mark(to_->outputs_shaped_by_kernel, outputs);
  }

 private:
  OpImplRegisterV2& mark(uint64_t& bits, std::initializer_list<int32_t> indices) {
    for (const int32_t index : indices) {
      if (index >= 0 && index < 64) bits |= uint64_t{1} << index;
    }
    return *this;
  }

  tilecast_sim::host::Functions* to_;
};

using OpImplKernelRegistry = OpImplRegisterV2;

}  // namespace gert

#define IMPL_OP(type)                                                          \
  static gert::OpImplRegisterV2 TILECAST_UNIQUE_NAME __attribute__((unused)) = \
      gert::OpImplRegisterV2(#type)
#define IMPL_OP_INFERSHAPE(type) IMPL_OP(type)
#define IMPL_OP_OPTILING(type) IMPL_OP(type)
