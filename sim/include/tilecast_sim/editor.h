// Lets clangd read Ascend C. It takes the file as CUDA, the one language in which Clang parses
// `<<<>>>`. No build includes this.
#pragma once
#pragma clang system_header

// A kernel may then call any function, the simulator's and the standard library's too.
#pragma clang force_cuda_host_device begin

// Once __device__ is defined, Clang's own <new> would declare every operator a second time.
#include <new>
#define __CLANG_CUDA_WRAPPERS_NEW

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))  // Clang's own <algorithm> uses these two.
#define __host__

// Clang checks what stands between the brackets against one of these, by its version.
extern "C" int cudaConfigureCall(long long blocks, ...);
extern "C" int __cudaPushCallConfiguration(long long blocks, ...);

#include <stdlib.h>

#include "tilecast_sim/prelude.h"

// `tilecast cc` gives these to each device function.
using tilecast_sim::device_rules::abs;
using tilecast_sim::device_rules::max;
using tilecast_sim::device_rules::min;
using tilecast_sim::device_rules::sqrt;
