// The float steps that need not give the CPU's bits.
#pragma once

#include "ascend/lower/builder.h"
#include "formula/primitive.h"

namespace tilecast::ascend::lowering {

/// Float `/`, `//`, `%`, `sqrt`, `**` and the maths functions. The operands and the result are f32,
/// and either operand may be a scalar. A function of one operand ignores `b`.
Term lower_maths(formula::Primitive primitive, const Term& a, const Term& b);

}  // namespace tilecast::ascend::lowering
