// The vector side of Ascend C, on tilecast's simulator.
//
// These headers only check types and pack arguments; the work is compiled once, in the library.
// They are C++14 and include none of the standard library's large headers, which keeps a kernel's
// build short. What is in namespace tilecast_sim is theirs alone, and may change.
#pragma once

#include "tilecast_sim/base.h"

// The lists of types name these.
#if TILECAST_ARCH == 3510
#include "tilecast_sim/a5/scalars.h"
#endif

#include "tilecast_sim/bits.h"
#include "tilecast_sim/cast.h"
#include "tilecast_sim/compare.h"
#include "tilecast_sim/core_type.h"
#include "tilecast_sim/cross_core.h"
#include "tilecast_sim/data_copy.h"
#include "tilecast_sim/debug.h"
#include "tilecast_sim/gated.h"
#include "tilecast_sim/group_barrier.h"
#include "tilecast_sim/half.h"
#include "tilecast_sim/keywords.h"
#include "tilecast_sim/lanes.h"
#include "tilecast_sim/launch.h"
#include "tilecast_sim/masked.h"
#include "tilecast_sim/maths.h"
#include "tilecast_sim/norms.h"
#include "tilecast_sim/out_of_scope.h"
#include "tilecast_sim/quantise.h"
#include "tilecast_sim/queue.h"
#include "tilecast_sim/rearrange.h"
#include "tilecast_sim/reduce.h"
#include "tilecast_sim/reduce_axis.h"
#include "tilecast_sim/row_functions.h"
#include "tilecast_sim/slices.h"
#include "tilecast_sim/softmax_flash.h"
#include "tilecast_sim/sort.h"
#include "tilecast_sim/sync.h"
#include "tilecast_sim/system.h"
#include "tilecast_sim/tensor.h"
#include "tilecast_sim/tiling_key.h"
#include "tilecast_sim/top_k.h"
#include "tilecast_sim/uncached.h"
#include "tilecast_sim/utilities.h"
#include "tilecast_sim/vector.h"
#include "tilecast_sim/vector_operators.h"
#include "tilecast_sim/workspace.h"

#if TILECAST_ARCH == 3510
#include "tilecast_sim/a5/atomics.h"
#include "tilecast_sim/a5/control.h"
#include "tilecast_sim/a5/copies.h"
#include "tilecast_sim/a5/library.h"
#include "tilecast_sim/a5/mutex.h"
#include "tilecast_sim/a5/registers.h"
#include "tilecast_sim/a5/tensor_api.h"
#endif

// In this mode the vendor's headers bring these in, and kernels print without including them.
#ifdef ASCENDC_CPU_DEBUG
#include <iostream>
#include <string>
#endif
