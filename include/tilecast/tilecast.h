// Broadcast element-wise operators. The rules for types, rounding and shapes are in
// docs/operators.md.
//
// Every function may be called from several threads at once. `out` has exactly the broadcast shape,
// and may be an input or overlap one. A refused call throws TypeError or ValueError before it
// writes anything.
#pragma once

#include <cstdint>

#include "tilecast/error.h"
#include "tilecast/export.h"
#include "tilecast/operand.h"
#include "tilecast/tensor_view.h"

namespace tilecast {

/// Where a call runs. A back end that this build lacks is an error, never a silent fallback.
enum class Backend : std::uint8_t { cpu, sim, npu };

struct Options {
  Backend backend = Backend::cpu;
};

struct AddOptions {
  Number alpha = 1;
  Backend backend = Backend::cpu;
};

struct AddrOptions {
  Number beta = 1;
  Number alpha = 1;
  Backend backend = Backend::cpu;
};

/// out = x1 + (alpha * x2)
TILECAST_API void add(const Operand& x1, const Operand& x2, const TensorView& out,
                      const AddOptions& options = {});

/// out = cond ? x1 : x2, where `cond` is bool or u8.
TILECAST_API void where(const Operand& cond, const Operand& x1, const Operand& x2,
                        const TensorView& out, const Options& options = {});

/// out = ((x1 * x2) + x3) + x4
TILECAST_API void fused_mul_add_add(const Operand& x1, const Operand& x2, const Operand& x3,
                                    const Operand& x4, const TensorView& out,
                                    const Options& options = {});

/// out[i][j] = (beta * input[i][j]) + ((alpha * vec1[i]) * vec2[j])
///
/// A term whose factor is 0 is left out unread, so its NaNs do not spread.
TILECAST_API void addr(const Operand& input, const ConstTensorView& vec1,
                       const ConstTensorView& vec2, const TensorView& out,
                       const AddrOptions& options = {});

/// Limits the threads that one call may use, for the whole process. Throws ValueError below 1.
TILECAST_API void set_num_threads(int count);

/// The limit in force. Until one is set it is OpenMP's, which follows `OMP_NUM_THREADS`.
TILECAST_API int get_num_threads();

}  // namespace tilecast
