// The maths functions, each written once as machine operations.
#pragma once

#include "cpu/loop/builder.h"
#include "formula/primitive.h"

namespace tilecast::cpu {

/// A primitive from `exp` to `pow`, on f32 or f64. `y` is ignored by a function of one argument.
Value maths_function(formula::Primitive primitive, Value x, Value y);

}  // namespace tilecast::cpu
