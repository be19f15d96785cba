#pragma once

#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/tiling_context.h"
#include "op_common/log/log.h"

namespace Ops {
namespace Base {

template <typename T>
bool GetValueToShape(const gert::Tensor* tensor, gert::Shape& values) {
  const T* data = tensor->GetData<T>();
  values.SetScalar();
  for (int64_t i = 0; i < tensor->GetShapeSize(); ++i) {
    if (data == nullptr) return false;
    values.AppendDim(static_cast<int64_t>(data[i]));
  }
  return true;
}

/// False unless the input holds 32-bit or 64-bit integers that host code can read.
bool GetConstIntToShape(const gert::ExtendedKernelContext* context, int64_t input,
                        gert::Shape& values);

/// Some projects name the type of the context.
template <typename Context>
bool GetConstIntToShape(const Context* context, int64_t input, gert::Shape& values) {
  const gert::ExtendedKernelContext* base = context;
  return GetConstIntToShape(base, input, values);
}

template <typename T>
bool GetConstInt(const gert::ExtendedKernelContext* context, int64_t input, T& value) {
  gert::Shape values;
  if (!GetConstIntToShape(context, input, values) || values.IsScalar()) return false;
  value = static_cast<T>(values[0]);
  return true;
}

}  // namespace Base
}  // namespace Ops
