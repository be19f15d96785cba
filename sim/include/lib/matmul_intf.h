// Many vector kernels include this without using it. Using it is an error that says why.
#pragma once

#include "kernel_operator.h"
#include "kernel_tiling/kernel_tiling.h"

enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR };

namespace AscendC {

template <TPosition position, CubeFormat format, class T, bool isTransposed = false>
using MatmulType = tilecast_sim::Cube<T>;

template <class... Types>
using Matmul = tilecast_sim::Cube<Types...>;

}  // namespace AscendC

namespace matmul = AscendC;

#define REGIST_MATMUL_OBJ(...) static_cast<void>(sizeof(::tilecast_sim::Cube<>))
