// The vector loops that rearrange bytes. They know nothing of types or formulas.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/overlap.h"
#include "cpu/loop/loop.h"

namespace tilecast::cpu {

/// The bytes that one shuffle can pick from, on every instruction set.
inline constexpr int kWindowBytes = 16;

/// The most that one move writes. Wider vectors would mostly be wasted on short rows.
inline constexpr int kMoveBytes = 32;

/// The address need not be valid, which is why this adds to an integer rather than a pointer.
/// It must be inlined: GCC drops calls to it, since they have no effect that it can see.
[[gnu::always_inline]] inline void prefetch(const std::byte* data, std::int64_t ahead) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(data) + ahead));
}

/// A place in a window for each byte of a move.
struct alignas(kMoveBytes) Picks {
  std::array<std::uint8_t, kMoveBytes> places;
};

/// One copy or shuffle, between an operand and a dense buffer. Its three offsets, in bytes, share
/// one word, since loads are what limits a replay.
class Move {
 public:
  /// How far from its start a run may reach in an operand.
  static constexpr std::int64_t kMostSpread = std::int64_t{1} << 30;

  Move() = default;
  Move(std::int64_t spread, std::int64_t packed, std::int64_t picks = 0)
      : word_(spread * (std::int64_t{1} << 32) + (picks << 16) + packed) {}

  std::int64_t spread() const { return word_ >> 32; }     ///< In the operand.
  std::int64_t packed() const { return word_ & 0xFFFF; }  ///< In the buffer.
  std::int64_t picks() const { return static_cast<std::uint32_t>(word_) >> 16; }

 private:
  std::int64_t word_;
};

/// Copies a fixed number of bytes for each move, in one direction or the other.
using Copy = void (*)(std::span<const Move> moves, const std::byte* from, std::byte* to);

/// Each move reads a window, and writes kMoveBytes that it picks from there.
using Shuffle = void (*)(std::span<const Move> moves, const Picks* picks, const std::byte* from,
                         std::byte* to);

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

/// Rows narrower than a window may be written up to kMoveBytes too far.
using Transpose = void (*)(const Matrices& matrices, const std::byte* from, std::byte* to);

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
