// The one list of operators. The table, the command line and the tests all follow from it.
#pragma once

#include "ops/add.h"
#include "ops/addr.h"
#include "ops/fused_mul_add_add.h"
#include "ops/mul.h"
#include "ops/where.h"

namespace tilecast::ops {

template <class... Ops>
struct List {};

using All = List<Add, Where, FusedMulAddAdd, Addr, Mul>;

}  // namespace tilecast::ops
