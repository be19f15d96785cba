#pragma once

#include "exe_graph/runtime/infer_shape_context.h"
#include "op_common/log/log.h"
#include "op_common/op_host/util/shape_util.h"

namespace tilecast_sim {
namespace host {

ge::graphStatus reduce_shape(gert::Shape shape, const std::vector<int64_t>& axes, bool keep,
                             gert::Shape& result);

}  // namespace host
}  // namespace tilecast_sim

namespace Ops {
namespace Base {

template <typename T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* shape, const T* axes, int32_t count,
                                       gert::Shape* result) {
  return tilecast_sim::host::reduce_shape(*shape, std::vector<int64_t>(axes, axes + count), true,
                                          *result);
}

template <typename T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* shape, const T* axes, int32_t count,
                                          gert::Shape* result) {
  return tilecast_sim::host::reduce_shape(*shape, std::vector<int64_t>(axes, axes + count), false,
                                          *result);
}

template <typename T>
ge::graphStatus ReduceDims(const gert::Shape* shape, const gert::Tensor* axes, int32_t count,
                           bool keep, gert::Shape* result) {
  return (keep ? ReduceDimsWithKeepDims<T>
               : ReduceDimsWithoutKeepDims<T>)(shape, axes->GetData<T>(), count, result);
}

/// Input 1 holds the axes, and attribute 0 says whether they are kept.
ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context);

}  // namespace Base
}  // namespace Ops
