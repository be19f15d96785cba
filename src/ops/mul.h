#pragma once

#include "core/formula.h"
#include "core/signature.h"

namespace tilecast::ops {

struct Mul {
  static formula::Input<0> x1;
  static formula::Input<1> x2;

  using Forms = formula::Forms<decltype(x1 * x2)>;

  static constexpr int form(const FactorKind* /*factors*/) { return 0; }

  static constexpr Signature signature() { return {"mul", "x1 * x2", {{"x1"}, {"x2"}}, {}}; }
};

}  // namespace tilecast::ops
