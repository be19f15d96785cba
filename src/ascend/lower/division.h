// Float `/`, `//` and `%`.
#pragma once

#include "ascend/lower/builder.h"

namespace tilecast::ascend::lowering {

Term quotient(const Term& a, const Term& b);
Term floor_quotient(const Term& a, const Term& b);
Term floor_remainder(const Term& a, const Term& b);

}  // namespace tilecast::ascend::lowering
