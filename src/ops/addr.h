#pragma once

#include "core/formula.h"
#include "core/signature.h"

namespace tilecast::ops {

struct Addr {
  static formula::Input<0> input;
  static formula::Input<1> vec1;
  static formula::Input<2> vec2;
  static formula::Factor<0> beta;
  static formula::Factor<1> alpha;

  using Scaled = decltype(beta * input);
  using Outer = decltype((alpha * vec1) * vec2);

  // A term whose factor is 0 is left out rather than multiplied, so its NaNs do not spread.
  using Forms = formula::Forms<decltype(Scaled() + Outer()), Outer, Scaled, formula::Zero>;

  static constexpr int form(const FactorKind* factors) {
    return (factors[0] == FactorKind::zero ? 1 : 0) + (factors[1] == FactorKind::zero ? 2 : 0);
  }

  static constexpr Signature signature() {
    return {"addr",
            "(beta * input) + ((alpha * vec1[i]) * vec2[j])",
            {{"input", Role::expanded}, {"vec1", Role::column}, {"vec2", Role::row}},
            {"beta", "alpha"}};
  }
};

}  // namespace tilecast::ops
