// What the engine asks of compiled code: a formula over whole cache lines, and nothing else.
// Broadcasts, conversions, tails and threads are dealt with around it, once for all formulas.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/number.h"
#include "core/signature.h"

namespace tilecast::cpu {

inline constexpr int kLineBytes = 64;

/// The address need not be valid, which is why this adds to an integer rather than a pointer.
/// It must be inlined: GCC drops calls to it, since they have no effect that it can see.
[[gnu::always_inline]] inline void prefetch(const std::byte* data, std::int64_t ahead) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(data) + ahead));
}

/// One input of a kernel, already in the type that the formula reads.
struct Source {
  const std::byte* data;
  /// Bytes from one element to the next. With 0, `data` is a whole line of one repeated value.
  std::int64_t stride;
  /// How many bytes ahead of each load to prefetch.
  std::int64_t ahead;
  /// Bytes from one row to the next.
  std::int64_t row_step;
};

struct KernelInputs {
  std::array<Source, kMaxInputs> sources;  ///< Not cleared, which would cost a small call a tenth.
  std::array<Element, kMaxFactors> factors;
  /// For data that is cached already, prefetches only get in the way of the loads.
  bool prefetches = false;
  /// A loop does the same for each row.
  std::int64_t rows = 1;
  std::int64_t output_row_step = 0;
};

/// Writes `lines` lines of results to `out`, starting from element `first` of the inputs.
using Loop = void (*)(const KernelInputs& inputs, std::int64_t first, std::int64_t lines,
                      std::byte* out);

struct Kernel {
  Loop cached;
  Loop streaming;  ///< Bypasses the caches. `out` must be aligned to a line.
};

/// A formula's kernels for one type. Entry 0 takes any inputs. Entry i + 1, if it exists, requires
/// input i to have stride 0, and keeps it and whatever depends on it alone in registers.
using KernelSet = std::array<Kernel, kMaxInputs + 1>;

}  // namespace tilecast::cpu
