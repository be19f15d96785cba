#pragma once

#include "tilecast/tensor_view.h"

namespace tilecast::aclnn {

/// The casts that the core refuses: to bool, where all but zero is true, and from float to integer,
/// which truncates, saturates and turns NaN into 0. `from` is dense, and has the shape of `to`.
void cast_to_lower_kind(const ConstTensorView& from, const TensorView& to);

}  // namespace tilecast::aclnn
