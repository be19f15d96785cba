#pragma once

#include "exe_graph/runtime/infer_shape_context.h"

namespace Ops {
namespace Base {

bool BroadcastShape(const gert::Shape* a, const gert::Shape* b, gert::Shape* result);
bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result);

/// Of the first two inputs, or the first `inputs`.
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs);

}  // namespace Base
}  // namespace Ops
