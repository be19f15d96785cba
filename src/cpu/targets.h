// Which instruction sets Highway compiles for. Include this before any Highway header.
//
// AVX-512, AVX2, SSE4, NEON and the compiler's baseline remain. The newer AVX-512 and NEON variants
// add nothing that a memory-bound loop can use, and each costs a whole compilation. Scalable
// vectors (SVE, RVV) are out because our loops are unrolled to exactly one cache line.
#pragma once

// Highway reads this macro only after it has defined the names of the targets.
#define HWY_DISABLED_TARGETS (~TILECAST_TARGETS)

#include <hwy/base.h>

#if HWY_ARCH_X86
#define TILECAST_TARGETS (HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_EMU128 | HWY_SCALAR)
#elif defined(__aarch64__)
#define TILECAST_TARGETS (HWY_NEON | HWY_EMU128 | HWY_SCALAR)
#else
#define TILECAST_TARGETS (HWY_EMU128 | HWY_SCALAR)
#endif

#include <hwy/detect_targets.h>
