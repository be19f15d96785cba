// The vector loops that rearrange bytes. They know nothing of types or formulas.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/overlap.h"
#include "cpu/lookahead.h"

namespace tilecast::cpu {

/// The bytes that one shuffle can pick from, on every instruction set.
inline constexpr int kWindowBytes = 16;

/// The most that one move writes. Wider vectors would mostly be wasted on short rows.
inline constexpr int kMoveBytes = 32;

/// A place in a window for each byte of a move.
struct alignas(kMoveBytes) Picks {
  std::array<std::uint8_t, kMoveBytes> places;
};

/// One copy or shuffle, between an operand and a dense buffer. All three are in bytes.
struct Move {
  std::int64_t spread;  ///< The offset in the operand.
  std::int32_t packed;  ///< The offset in the buffer.
  std::int32_t picks;   ///< For a shuffle, the offset of its Picks.
};

/// Copies a fixed number of bytes for each move, in one direction or the other.
using Copy = void (*)(std::span<const Move> moves, const std::byte* from, std::byte* to);

/// Each move reads a window and writes kMoveBytes. Windows may stick out of the operand; if
/// `readable` is given, what lies outside it is not read.
using Shuffle = void (*)(std::span<const Move> moves, const Picks* picks, const std::byte* from,
                         const Extent* readable, std::byte* to);

/// Matrices whose columns are dense in an operand, and whose rows are to be dense in a panel.
struct Matrices {
  const std::int64_t* columns;  ///< Where each starts in the operand.
  std::int64_t width;
  const std::int64_t* rows;  ///< Where each starts in the panel.
  std::int64_t height;
  std::int64_t count;
  std::int64_t from_step;  ///< From one matrix to the next.
  std::int64_t to_step;
  Extent readable;
};

/// Rows narrower than a window may be written up to kMoveBytes too far. The lookahead is advanced
/// in step with the work.
using Transpose = void (*)(const Matrices& matrices, const std::byte* from, std::byte* to,
                           Lookahead& lookahead);

/// The ways to transpose elements of one size. Null where the target has no vectors.
struct Transposes {
  Transpose any;
  /// For rows of less than a window that follow each other in the panel.
  Transpose interleave;
  /// For columns of less than a window that follow each other in the operand.
  Transpose deinterleave;
};

struct Moves {
  /// These are indexed by `size_class`.
  std::array<Copy, 6> pack;
  std::array<Copy, 6> spread;
  std::array<Transposes, 4> transposes;
  Shuffle shuffle;  ///< Null where the target has no vectors.
  /// Copies aligned lines past the caches.
  void (*stream)(const std::byte* from, std::int64_t lines, std::byte* to);
  void (*finish_streaming)();
  std::int64_t target;  ///< As Highway numbers it.
};

/// The base 2 logarithm, rounded down, and at most 5.
constexpr int size_class(std::int64_t bytes) {
  return bytes >= kMoveBytes ? 5 : std::bit_width(static_cast<unsigned>(bytes) >> 1);
}

/// For the best instruction set that this machine has.
const Moves& moves();

}  // namespace tilecast::cpu
