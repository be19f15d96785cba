// Compiled as C++14 and as C++17, without extensions: these headers ship inside exported kernels.
#include "core/partial_shape.h"
#include "core/plan.h"
#include "core/signature.h"

static_assert(__cplusplus < 202002L, "this file is meant to be compiled as an older C++");
