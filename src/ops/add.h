#pragma once

#include "core/formula.h"
#include "core/signature.h"

namespace tilecast::ops {

struct Add {
  static formula::Input<0> x1;
  static formula::Input<1> x2;
  static formula::Factor<0> alpha;

  using Forms = formula::Forms<decltype(x1 + (alpha * x2)), decltype(x1 + x2)>;

  static constexpr int form(const FactorKind* factors) {
    return factors[0] == FactorKind::one ? 1 : 0;
  }

  static constexpr Signature signature() {
    return {"add", "x1 + (alpha * x2)", {{"x1"}, {"x2"}}, {"alpha"}};
  }
};

}  // namespace tilecast::ops
