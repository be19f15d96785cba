// Ascend C's qualifiers and branch hints, for a plain C++ compiler.
#pragma once

#include <stdint.h>

namespace AscendC {}
namespace tik2 = AscendC;  // Its name until 2023.

// `tilecast cc` defines some of these itself, to find device code.
#ifndef __global__
#define __global__
#endif
#ifndef __aicore__
#define __aicore__
#endif
#ifndef __vector__
#define __vector__
#endif
#ifndef __mix__
#define __mix__(cube, vector)
#endif
#ifndef __schedmode__
#define __schedmode__(mode)
#endif
#ifndef __host__
#define __host__
#endif
#ifndef __host_aicore__
#define __host_aicore__
#endif
#ifndef __forceinline__
#define __forceinline__ inline
#endif
#ifndef __gm__
#define __gm__
#endif
#ifndef __ubuf__
#define __ubuf__
#endif
#ifndef __local_mem__
#define __local_mem__ __ubuf__
#endif
#ifndef GM_ADDR
#define GM_ADDR __gm__ uint8_t*
#endif
#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif
