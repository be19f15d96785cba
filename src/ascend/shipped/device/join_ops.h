// The calls with two sources, as types for `Tile::join`.
#pragma once

#include "kernel_operator.h"

namespace tilecast {
namespace ascend {

#define TILECAST_OP(Name)                               \
  struct Name##Op {                                     \
    template <class... A>                               \
    static __aicore__ inline void call(const A&... a) { \
      AscendC::Name(a...);                              \
    }                                                   \
  }
TILECAST_OP(Add);
TILECAST_OP(Sub);
TILECAST_OP(Mul);
TILECAST_OP(Div);
TILECAST_OP(Max);
TILECAST_OP(Min);
TILECAST_OP(And);
TILECAST_OP(Or);
#undef TILECAST_OP

}  // namespace ascend
}  // namespace tilecast
