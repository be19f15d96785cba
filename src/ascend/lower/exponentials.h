// The functions that are built on Exp and Ln.
#pragma once

#include "ascend/lower/builder.h"

namespace tilecast::ascend::lowering {

Term expm1(const Term& x);
Term log1p(const Term& x);
Term sigmoid(const Term& x);
Term tanh(const Term& x);
Term erf(const Term& x);
Term one_plus_tanh(const Term& x);
Term one_plus_erf(const Term& x);
Term pow(const Term& base, const Term& exponent);

}  // namespace tilecast::ascend::lowering
