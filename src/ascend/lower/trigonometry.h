// The functions of angles, and their inverses.
#pragma once

#include "ascend/lower/builder.h"

namespace tilecast::ascend::lowering {

Term sin(const Term& x);
Term cos(const Term& x);
Term tan(const Term& x);
Term asin(const Term& x);
Term acos(const Term& x);
Term atan(const Term& x);
Term atan2(const Term& y, const Term& x);

}  // namespace tilecast::ascend::lowering
