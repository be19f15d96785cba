// The callbacks of an operator project: inference and tiling. C++14, like tiling.h.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>

#include "ascend/shipped/dense_call.h"
#include "ascend/shipped/ge_types.h"
#include "core/partial_shape.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace tilecast {
namespace ascend {

/// CANN passes on only the status, and has no public log.
inline ge::graphStatus refuse_call(const Signature& signature, const char* reason) {
  std::fprintf(stderr, "tilecast %s: %s\n", signature.name, reason);
  return ge::GRAPH_FAILED;
}

inline bool find_storage(ge::DataType type, Storage& storage) {
  storage =
      static_cast<Storage>(std::find(std::begin(kGeTypes), std::end(kGeTypes), type) - kGeTypes);
  return storage <= Storage::boolean && storage != Storage::f64;
}

inline PartialShape partial_shape_of(const gert::Shape& shape) {
  PartialShape result;
  result.rank = static_cast<int>(shape.GetDimNum());
  for (int axis = 0; axis < result.rank; ++axis) result.sizes[axis] = shape.GetDim(axis);
  return result;
}

template <class Op>
ge::graphStatus infer_shape(gert::InferShapeContext* context) {
  const Signature signature = Op::signature();
  PartialShape inputs[kMaxInputs];
  for (int i = 0; i < signature.input_count(); ++i) {
    const gert::Shape* shape = context->GetInputShape(i);
    if (shape == nullptr) return refuse_call(signature, "an input is missing");
    inputs[i] = partial_shape_of(*shape);
  }
  PartialShape result;
  if (const char* problem = infer_partial_shape(signature, inputs, result))
    return refuse_call(signature, problem);
  gert::Shape* output = context->GetOutputShape(0);
  if (output == nullptr) return refuse_call(signature, "the output is missing");
  output->SetDimNum(result.rank);
  for (int axis = 0; axis < result.rank; ++axis) output->SetDim(axis, result.sizes[axis]);
  return ge::GRAPH_SUCCESS;
}

template <class Op>
ge::graphStatus infer_type(gert::InferDataTypeContext* context) {
  const Signature signature = Op::signature();
  const ge::DataType type = context->GetInputDataType(signature.input_count() - 1);
  for (int i = 0; i < signature.input_count(); ++i) {
    const bool is_condition = signature.inputs[i].role == Role::condition;
    if (context->GetInputDataType(i) != (is_condition ? ge::DT_BOOL : type))
      return refuse_call(signature, "values must have one type, and a condition must be bool");
  }
  return context->SetOutputDataType(0, type);
}

/// `shapes`, with the output's first, must outlive `call`. Returns null, or what is wrong.
inline const char* read_call(const Signature& signature, gert::TilingContext& context,
                             PartialShape* shapes, DenseCall& call) {
  for (int operand = 0; operand <= signature.input_count(); ++operand) {
    const gert::StorageShape* shape =
        operand == 0 ? context.GetOutputShape(0) : context.GetInputShape(operand - 1);
    if (shape == nullptr) return "a tensor is missing";
    shapes[operand] = partial_shape_of(shape->GetStorageShape());
    call.shapes[operand] = shapes[operand].view();
  }
  // The aclnn API runs no inference, so the output's shape is only the caller's word.
  PartialShape inferred;
  if (const char* problem = infer_partial_shape(signature, shapes + 1, inferred)) return problem;
  std::int64_t count = 1;
  for (int axis = 0; axis < inferred.rank; ++axis) count *= inferred.sizes[axis];
  if (!expands_to(inferred.view(), call.shapes[0]) ||
      count != context.GetOutputShape(0)->GetStorageShape().GetShapeSize())
    return "the output does not have the shape that the inputs give";
  const gert::CompileTimeTensorDesc* output = context.GetOutputDesc(0);
  if (output == nullptr || !find_storage(output->GetDataType(), call.type))
    return "the output's type is not supported";
  const gert::RuntimeAttrs* attributes = context.GetAttrs();
  for (int i = 0; i < signature.factor_count(); ++i) {
    const float* factor = attributes != nullptr ? attributes->GetFloat(i) : nullptr;
    call.factors[i] = factor != nullptr ? *factor : 1;
  }
  return nullptr;
}

inline Platform platform_of(gert::TilingContext& context) {
  const platform_ascendc::PlatformAscendC chip(context.GetPlatformInfo());
  std::uint64_t ub_bytes = 0;
  chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub_bytes);
  return {chip.GetCoreNumAiv(), static_cast<std::int64_t>(ub_bytes)};
}

/// The tiling key is the form of the formula.
template <class Op>
ge::graphStatus tile(gert::TilingContext* context) {
  const Signature signature = Op::signature();
  PartialShape shapes[kMaxOperands];
  DenseCall call = {};
  if (const char* problem = read_call(signature, *context, shapes, call))
    return refuse_call(signature, problem);
  auto* tiling = context->GetTilingData<Tiling>();
  std::size_t* workspace = context->GetWorkspaceSizes(1);
  if (tiling == nullptr || workspace == nullptr)
    return refuse_call(signature, "there is no room for the tiling data");
  *tiling = {};
  *workspace = 0;
  int form = 0;
  if (!choose_form<Op>(call, *tiling, form))
    return refuse_call(signature, "a factor must be a whole number for this type");
  const Variant variant = describe_variant(typename Op::Forms(), form, call.type);
  if (!tile_dense_call(signature, call, variant, platform_of(*context), *tiling))
    return refuse_call(signature, "the tensors are too large to tile");
  context->SetTilingKey(form);
  return context->SetBlockDim(tiling->tiles == 0 ? 1 : tiling->cores);
}

}  // namespace ascend
}  // namespace tilecast
