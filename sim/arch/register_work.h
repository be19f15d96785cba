// What a vector function did, reduced to what decides its time. Kernels include this: C++14.
#pragma once

#include <stdint.h>

namespace tilecast_sim {

/// Register instructions that the hardware runs at the same pace.
enum class Work : uint8_t {
  load,          ///< Aligned or not, in any mode that reads at most one register's bytes.
  load_wide,     ///< `DINTLV` and `DS`.
  load_strided,  ///< Eight blocks, and `GatherB`.
  gather,        ///< From UB.
  store,
  store_wide,  ///< `INTLV`.
  store_strided,
  scatter,
  add,         ///< Of floats, as are the next two. Sub too.
  multiply,    ///< Fused forms too.
  divide,      ///< Also Exp, Ln and Sqrt.
  integer,     ///< Add, Sub, Mul and Abs of integers.
  simple,      ///< Max, Min, Compare, Select, logic, shifts, Duplicate, Move and a float's Abs.
  cast_float,  ///< Between float and half or bfloat16_t.
  cast,
  reduce_sum,
  reduce_extreme,
  shuffle,   ///< Interleave, DeInterleave, Pack and UnPack.
  permute,   ///< Gather within a register, Squeeze and Unsqueeze.
  mask,      ///< Makes or changes a mask or an address register, and reads no vector.
  emulated,  ///< Div and other calls on integers that take a long routine.
  barrier,   ///< `LocalMemBar`.
};

/// One call in a vector function. Steps are numbered from 1 in each run of the function.
struct RegisterStep {
  Work work;
  uint8_t element_bytes;  ///< Of the widest operand.
  uint8_t registers;      ///< 2 for `RegTraitNumTwo`, and otherwise 1.
  uint8_t passes;         ///< How many such instructions in a chain the call stands for.
  uint32_t after[3];      ///< The steps that last wrote the registers that it reads, or 0.
  /// For a strided access, in blocks. Otherwise 0.
  uint32_t block_stride;
  uint32_t place = 0;  ///< Tells the calls in the source apart, and so shows the loops.
};

}  // namespace tilecast_sim
