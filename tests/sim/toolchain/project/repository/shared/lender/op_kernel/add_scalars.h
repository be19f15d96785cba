#pragma once

#include "kernel_operator.h"

template <class T>
__aicore__ inline void AddScalars(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i) ((__gm__ T*)z)[i] = ((__gm__ T*)x)[i] + ((__gm__ T*)y)[i];
}
