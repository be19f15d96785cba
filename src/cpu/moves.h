// The vector loops that rearrange bytes. They know nothing of types or formulas.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "core/overlap.h"
#include "cpu/kernel.h"

namespace tilecast::cpu {

/// One level of a loop nest over memory.
struct Level {
  std::int64_t size;
  std::int64_t stride;  ///< In bytes.
};

/// The bytes that one shuffle can pick from, on every instruction set.
inline constexpr int kWindowBytes = 16;

/// Makes `bytes` of output from one window of source.
struct Pattern {
  static constexpr int kMaxBytes = 256;
  alignas(32) std::array<std::uint8_t, kMaxBytes> picks;  ///< A place in the window for each byte.
  int bytes;
  int lead;  ///< How far before the first element the window starts, for strides that go backwards.
};

/// Moves that fill a buffer may write this far beyond their result.
inline constexpr int kOverrunBytes = Pattern::kMaxBytes + 32;

/// Packs pieces of `bytes` each, found by two nested levels, into `to`.
using Collect = void (*)(const std::byte* from, std::int64_t bytes, Level inner, Level outer,
                         std::byte* to);

/// The reverse of Collect. It writes nothing between the pieces.
using Spread = void (*)(const std::byte* from, std::int64_t bytes, Level inner, Level outer,
                        std::byte* to);

/// Writes each of the `elements` `times` times in a row.
using Repeat = void (*)(const std::byte* from, Level elements, std::int64_t times, std::byte* to);

/// Applies the pattern to each of the `windows`. A window may stick out of the operand; what lies
/// outside `readable` is not read.
using Shuffle = void (*)(const std::byte* from, Level windows, const Pattern& pattern,
                         Extent readable, std::byte* to);

/// A matrix whose columns are dense in memory, wherever each of them starts.
struct Columns {
  const std::byte* base;
  const std::int64_t* offsets;
  std::int64_t count;
  std::int64_t height;
  Extent readable;
};

/// Writes the matrix with dense rows, `pitch` bytes apart.
using Transpose = void (*)(const Columns& columns, std::byte* to, std::int64_t pitch);

struct Moves {
  /// These are indexed by `size_class`: of the piece for the first two, else of the element.
  std::array<Collect, 6> collect;
  std::array<Spread, 6> spread;
  std::array<Repeat, 4> repeat;
  std::array<Transpose, 4> transpose;  ///< Null where the target has no vectors, as is `shuffle`.
  Shuffle shuffle;
  Kernel copy;  ///< Input 0 as bytes.
  void (*finish_streaming)();
};

/// The base 2 logarithm, rounded down, and at most 5.
constexpr int size_class(std::int64_t bytes) {
  return bytes >= 32 ? 5 : std::bit_width(static_cast<unsigned>(bytes) >> 1);
}

/// For the best instruction set that this machine has.
const Moves& moves();

/// Fills a line with each of the `elements`, which have `bytes`. Nothing beyond is written.
inline void fill_lines(const std::byte* from, Level elements, int bytes, std::byte* lines) {
  const int size = size_class(bytes);
  moves().repeat[size](from, elements, kLineBytes >> size, lines);
}

}  // namespace tilecast::cpu
