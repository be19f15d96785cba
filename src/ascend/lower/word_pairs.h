// i64 on a vector unit whose widest integers have 32 bits.
#pragma once

#include "ascend/lower/held.h"

namespace tilecast::ascend::lowering {

Held add_pairs(const Held& a, const Held& b);
Held subtract_pairs(const Held& a, const Held& b);
Held multiply_pairs(const Held& a, const Held& b);

/// 1 where word `a` is below `b`, both without a sign, and else 0.
Term borrow(const Term& a, const Term& b);

/// Rounds once, to nearest even.
Term pair_to_float(const Held& a);
/// Truncates and saturates, with 0 for NaN.
Held float_to_pair(const Term& x);

}  // namespace tilecast::ascend::lowering
