#pragma once

#include "core/formula.h"
#include "core/signature.h"

namespace tilecast::ops {

struct Where {
  static formula::Input<0> cond;
  static formula::Input<1> x1;
  static formula::Input<2> x2;

  using Forms = formula::Forms<decltype(choose(cond, x1, x2))>;

  static constexpr int form(const FactorKind* /*factors*/) { return 0; }

  static constexpr Signature signature() {
    return {"where", "cond ? x1 : x2", {{"cond", Role::condition}, {"x1"}, {"x2"}}, {}};
  }
};

}  // namespace tilecast::ops
