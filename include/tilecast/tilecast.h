// Broadcast element-wise operators. The rules for types, rounding and shapes are in
// docs/operators.md.
//
// Every function may be called from several threads at once. `out` has exactly the broadcast shape,
// and may be an input or overlap one. A refused call throws TypeError or ValueError before it
// writes anything.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>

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

/// out = x1 * x2
TILECAST_API void mul(const Operand& x1, const Operand& x2, const TensorView& out,
                      const Options& options = {});

/// Any named operator, as in `call_operator("addr", {input, vec1, vec2}, out, {beta, alpha})`.
/// Factors that are left out are 1.
TILECAST_API void call_operator(std::string_view name, std::initializer_list<Operand> inputs,
                                const TensorView& out, std::initializer_list<Number> factors = {},
                                const Options& options = {});

class Fused;

/// Any element-wise formula, computed in one pass over memory. The text is described in
/// docs/formulas.md.
///
///     const Formula swiglu("a * sigmoid(a) * b");
///     swiglu({a, b}, {y});
///
/// Code is made on the first call with new types, and kept. Copies share it.
class TILECAST_API Formula {
 public:
  /// Throws ValueError, with the line and column, for a faulty text.
  explicit Formula(std::string_view text);

  // A move would leave a formula that cannot be called, so it copies too.
  Formula(const Formula&) = default;
  Formula& operator=(const Formula&) = default;
  ~Formula() = default;

  /// Every output is computed from the inputs' old values. Outputs must not overlap each other.
  void operator()(std::span<const Operand> inputs, std::span<const TensorView> outputs,
                  const Options& options = {}) const;

  void operator()(std::initializer_list<Operand> inputs, std::initializer_list<TensorView> outputs,
                  const Options& options = {}) const {
    (*this)(std::span(inputs), std::span(outputs), options);
  }

  /// The text in its standard form, which starts with the inputs in their order.
  std::string text() const;

 private:
  std::shared_ptr<const Fused> fused_;
};

/// Limits the threads that one call may use, for the whole process. Throws ValueError below 1.
TILECAST_API void set_num_threads(int count);

/// The limit in force. Until one is set it is OpenMP's, which follows `OMP_NUM_THREADS`.
TILECAST_API int get_num_threads();

}  // namespace tilecast
