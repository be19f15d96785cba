#pragma once

#include "exe_graph/runtime/infer_shape_context.h"

namespace Ops {
namespace Base {

ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context);

}  // namespace Base
}  // namespace Ops
