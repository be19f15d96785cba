// The callbacks of an operator project: inference and tiling. C++14.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <vector>

#include "ascend/shipped/dense_call.h"
#include "core/partial_shape.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace tilecast {
namespace ascend {

template <class Tiling>
struct Definition {
  const char* name;
  std::vector<Parameter> inputs;
  int outputs;
  int attributes;
  int (*form)(const float* attributes);  ///< It is the tiling key. May be null, for 0.
  std::vector<Variant<Tiling>> variants;

  int input_count() const { return static_cast<int>(inputs.size()); }

  /// CANN passes on only the status, and has no public log.
  ge::graphStatus refuse(const char* reason) const {
    std::fprintf(stderr, "tilecast %s: %s\n", name, reason);
    return ge::GRAPH_FAILED;
  }

  /// Compares the types of the operands from `first` on. Null if no variant has them.
  const Variant<Tiling>* find(int wanted_form, const int* types, int first) const {
    for (const Variant<Tiling>& variant : variants) {
      if (variant.form == wanted_form &&
          std::equal(types + first, types + Tiling::kOperands, variant.types + first))
        return &variant;
    }
    return nullptr;
  }
};

constexpr const char* kUnknownTypes = "the operator was not exported for these types";

inline PartialShape partial_shape_of(const gert::Shape& shape) {
  PartialShape result;
  result.rank = static_cast<int>(shape.GetDimNum());
  for (int axis = 0; axis < result.rank; ++axis) result.sizes[axis] = shape.GetDim(axis);
  return result;
}

template <class Tiling>
ge::graphStatus infer_shape(const Definition<Tiling>& op, gert::InferShapeContext& context) {
  PartialShape inputs[Tiling::kOperands];
  for (int i = 0; i < op.input_count(); ++i) {
    const gert::Shape* shape = context.GetInputShape(i);
    if (shape == nullptr) return op.refuse("an input is missing");
    inputs[i] = partial_shape_of(*shape);
  }
  PartialShape result;
  if (const char* problem = infer_partial_shape(op.inputs.data(), op.input_count(), inputs, result))
    return op.refuse(problem);
  for (int i = 0; i < op.outputs; ++i) {
    gert::Shape* output = context.GetOutputShape(i);
    if (output == nullptr) return op.refuse("an output is missing");
    output->SetDimNum(result.rank);
    for (int axis = 0; axis < result.rank; ++axis) output->SetDim(axis, result.sizes[axis]);
  }
  return ge::GRAPH_SUCCESS;
}

template <class Tiling>
ge::graphStatus infer_type(const Definition<Tiling>& op, gert::InferDataTypeContext& context) {
  int types[Tiling::kOperands] = {};
  for (int i = 0; i < op.input_count(); ++i) types[op.outputs + i] = context.GetInputDataType(i);
  const Variant<Tiling>* variant = op.find(0, types, op.outputs);
  if (variant == nullptr) return op.refuse(kUnknownTypes);
  for (int i = 0; i < op.outputs; ++i) {
    const auto type = static_cast<ge::DataType>(variant->types[i]);
    if (context.SetOutputDataType(i, type) != ge::GRAPH_SUCCESS) return ge::GRAPH_FAILED;
  }
  return ge::GRAPH_SUCCESS;
}

/// Both lists get the outputs first. Returns null, or what is wrong.
template <class Tiling>
const char* read_tensors(const Definition<Tiling>& op, gert::TilingContext& context,
                         PartialShape* shapes, int* types) {
  for (int i = 0; i < Tiling::kOperands; ++i) {
    const int input = i - op.outputs;
    const auto* shape = input < 0 ? context.GetOutputShape(i) : context.GetInputShape(input);
    const auto* tensor = input < 0 ? context.GetOutputDesc(i) : context.GetInputDesc(input);
    if (shape == nullptr || tensor == nullptr) return "a tensor is missing";
    shapes[i] = partial_shape_of(shape->GetStorageShape());
    types[i] = tensor->GetDataType();
  }
  // The aclnn API runs no inference, so the output's shape is only the caller's word.
  PartialShape inferred;
  if (const char* problem =
          infer_partial_shape(op.inputs.data(), op.input_count(), shapes + op.outputs, inferred))
    return problem;
  const DenseShape given = {shapes[0].sizes, shapes[0].rank, 0};
  const DenseShape wanted = {inferred.sizes, inferred.rank, 0};
  for (int axis = 0; axis < given.rank; ++axis) {
    if (given.from_end(axis) != wanted.from_end(axis))
      return "the output does not have the shape that the inputs give";
  }
  return nullptr;
}

inline Platform platform_of(gert::TilingContext& context) {
  const platform_ascendc::PlatformAscendC chip(context.GetPlatformInfo());
  std::uint64_t ub_bytes = 0;
  chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub_bytes);
  return {chip.GetCoreNumAiv(), static_cast<std::int64_t>(ub_bytes)};
}

/// The operator is registered only for Atlas A2/A3 and Ascend 950, and CANN's name for the latter
/// depends on its version.
inline bool is_arch35(gert::TilingContext& context) {
  using platform_ascendc::SocVersion;
  const SocVersion chip =
      platform_ascendc::PlatformAscendC(context.GetPlatformInfo()).GetSocVersion();
  return chip != SocVersion::ASCEND910B && chip != SocVersion::ASCEND910_93;
}

/// One that is not given is 1.
inline std::vector<float> read_attributes(gert::TilingContext& context, int count) {
  std::vector<float> values(count, 1.0F);
  const gert::RuntimeAttrs* attributes = context.GetAttrs();
  for (int i = 0; i < count && attributes != nullptr; ++i) {
    if (const float* value = attributes->GetFloat(i)) values[i] = *value;
  }
  return values;
}

template <class Tiling>
ge::graphStatus choose_tiling(const Definition<Tiling>& op, gert::TilingContext& context) {
  PartialShape shapes[Tiling::kOperands];
  int types[Tiling::kOperands];
  if (const char* problem = read_tensors(op, context, shapes, types)) return op.refuse(problem);
  const std::vector<float> attributes = read_attributes(context, op.attributes);
  const int form = op.form != nullptr ? op.form(attributes.data()) : 0;
  const Variant<Tiling>* variant = op.find(form, types, 0);
  if (variant == nullptr) return op.refuse(kUnknownTypes);
  auto* tiling = context.GetTilingData<Tiling>();
  std::size_t* workspace = context.GetWorkspaceSizes(1);
  if (tiling == nullptr || workspace == nullptr)
    return op.refuse("there is no room for the tiling data");
  *workspace = 0;
  DenseShape dense[Tiling::kOperands];
  for (int i = 0; i < Tiling::kOperands; ++i) {
    const int trailing = i < op.outputs ? 0 : trailing_axes(op.inputs[i - op.outputs].role);
    dense[i] = {shapes[i].sizes, shapes[i].rank, trailing};
  }
  if (const char* problem =
          tile_dense_call(*variant, dense, attributes.data(), platform_of(context), *tiling))
    return op.refuse(problem);
  context.SetTilingKey(form);
  return context.SetBlockDim(tiling->outline.tiles == 0 ? 1 : tiling->outline.cores);
}

}  // namespace ascend
}  // namespace tilecast
