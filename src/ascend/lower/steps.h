// The steps of a formula, for each family of types.
#pragma once

#include "ascend/lower/held.h"

namespace tilecast::ascend::lowering {

using formula::Primitive;

/// Throws the TypeError of `lower`.
[[noreturn]] void refuse(Primitive primitive, DType type, std::string_view detail = "");

/// For the lanes that `compare` takes.
Mask test_lanes(Primitive comparison, const Term& a, const Term& b);

// These take any type but f64, which only `choose` moves.
Held convert(const Held& a, DType to);
Mask test(Primitive comparison, const Held& a, const Held& b);
Held choose(const Held& condition, const Held& yes, const Held& no);

// The other steps, but for `clip`. One with a single operand ignores `b`.
Held float_step(Primitive primitive, const Held& a, const Held& b);
Held integer_step(Primitive primitive, const Held& a, const Held& b);
Held bool_step(Primitive primitive, const Held& a, const Held& b);

}  // namespace tilecast::ascend::lowering
