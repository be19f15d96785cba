#pragma once

#include "core/formula.h"
#include "core/signature.h"

namespace tilecast::ops {

/// "Fused" means one pass over memory. Each step still rounds on its own.
struct FusedMulAddAdd {
  static formula::Input<0> x1;
  static formula::Input<1> x2;
  static formula::Input<2> x3;
  static formula::Input<3> x4;

  using Forms = formula::Forms<decltype(((x1 * x2) + x3) + x4)>;

  static constexpr int form(const FactorKind* /*factors*/) { return 0; }

  static constexpr Signature signature() {
    return {"fused_mul_add_add", "((x1 * x2) + x3) + x4", {{"x1"}, {"x2"}, {"x3"}, {"x4"}}, {}};
  }
};

}  // namespace tilecast::ops
