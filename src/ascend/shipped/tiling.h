// What the host tells the kernel: how the output is cut into tiles, and how each operand gets from
// global memory into a tile's shape.
//
// A tile is some *lines*. A line is a dense stretch of the output: its innermost axes whole, and a
// *piece* of the next. The lines of a tile follow one other axis, which need not be the next, and
// in UB each starts a block. Sizes and strides count elements, and places in UB count bytes.
//
// This header ships inside exported kernels: it is C++14, and the kernel takes it by value.
#pragma once

#include <cstdint>

#include "core/plan.h"

namespace tilecast {
namespace ascend {

constexpr std::uint32_t kBlockBytes = 32;
constexpr std::uint32_t kRepeatBytes = 256;
constexpr std::uint32_t kMostRepeats = 255;
constexpr int kQueueBuffers = 2;
enum InputQueue : std::uint8_t { kEarlyQueue, kLateQueue, kInputQueues };
/// The top of UB, which the vendor's library uses.
constexpr std::int64_t kReservedBytes = 8 << 10;

constexpr int kMostLineAxes = 8;
constexpr int kMostLevels = kMostLineAxes + 2;
/// Each wheel at least doubles the number of tiles, so an output that needs more has 2^26 of them.
constexpr int kMostWheels = 25;

/// Tables are computed this many entries at a time, in two temporaries.
constexpr std::uint32_t kTableChunk = 2048;
/// Elements are stretched by way of this many blocks at a time.
constexpr std::uint32_t kStretchBlocks = 512;
/// Rows of up to this many blocks are packed several to a repeat.
constexpr std::uint32_t kMostPatternBlocks = 2;

/// Multiplying 64-bit integers takes this many planes beside the operands.
constexpr std::uint32_t kSparePlanes = 5;

/// Tiles at the output's edges are short in their piece or their lines.
enum class Span : std::uint8_t { whole, piece, lines };

/// One axis of a tile, as an operand sees it.
struct Level {
  std::int64_t stride;
  std::uint32_t staged_stride;  ///< In UB, where the axis runs towards higher addresses.
  std::uint16_t size;
  Span span;
};

/// How DMA moves an operand's distinct elements of one tile. The first levels make up a burst, gaps
/// included. The next counts the bursts of one copy, and the rest are loops of copies.
struct Transfer {
  Level levels[kMostLevels];
  std::uint8_t levels_in_burst;
  std::uint8_t level_count;
  bool bypasses_l2;
};

/// How staged elements become lines.
enum class Expansion : std::uint8_t {
  none,     ///< They arrive as lines.
  column,   ///< Each fills a line.
  stretch,  ///< Each comes several times in a row, within one line.
  gather,   ///< A table says which goes where.
};

/// Entry i of a line's table is the sum of `weight * floor(i * reciprocal)` over the terms.
struct Term {
  float reciprocal;
  std::int32_t weight;
};

struct Table {
  Term terms[kMostLineAxes];
  std::int32_t term_count;
  std::int32_t first;        ///< Entry 0.
  std::int32_t line_weight;  ///< Added from one line to the next.
  std::uint32_t at;          ///< For a stretch, GatherMask's pattern lies there instead.
};

struct InputTiling {
  Transfer transfer;
  Table table;
  std::uint32_t staged;  ///< Elements in its part of an input buffer, padding included.
  std::uint32_t staged_at;
  std::uint32_t copied_at;    ///< Where they go in the computing type, if they are copied.
  std::uint32_t resident_at;  ///< Where its lines are kept, in the computing type.
  std::uint32_t slack;        ///< Unused bytes at `copied_at`, for edge tiles if it is reversed.
  std::uint16_t period;       ///< Gather makes this much of a line, and the rest is copies of that.
  std::uint16_t stretch;      ///< For that expansion, how many times.
  bool is_copied;             ///< If not, it is scaled and expanded in the input buffer.
  bool is_resident;           ///< If not, the formula reads it straight from the input buffer.
  bool repeats_line;          ///< All lines are alike.
  Expansion expansion;
  InputQueue queue;
  std::uint8_t first_wheel;  ///< It stays the same until this wheel or a later one turns.
};

/// In the computing type, whichever of these that is.
struct Factor {
  std::int64_t integer;
  float real;
};

struct Tiling {
  std::uint32_t tiles;
  std::uint32_t cores;

  std::uint32_t row;  ///< The elements in one step of the piece.
  std::uint32_t piece;
  std::uint32_t lines;
  std::uint32_t pitch;
  std::uint32_t last_piece;
  std::uint32_t last_lines;

  /// The loop nest over tiles, innermost first.
  std::int32_t wheel_count;
  std::int32_t piece_wheel;  ///< -1 if the piece is a whole axis, as for the next.
  std::int32_t lines_wheel;
  std::uint32_t wheel_steps[kMostWheels];
  std::int64_t wheel_strides[kMostWheels][kMaxOperands];
  std::int64_t offsets[kMaxOperands];

  std::uint32_t input_bytes[kInputQueues];  ///< Of one buffer, as for the next.
  std::uint32_t output_bytes;
  std::uint32_t work_bytes;
  // Places in the work buffer. Only tables outlast the making of tables, which uses all the rest.
  std::uint32_t tables_end;
  std::uint32_t temporaries_at;
  std::uint32_t temporary_bytes;
  std::uint32_t halves_at;  ///< For bytes on their way to 32 bits.
  std::uint32_t blocks_at;  ///< For Brcb, which makes a block of each element.

  // Only for tiles that are split into planes.
  std::uint32_t plane;  ///< The words in each.
  std::uint32_t spares_at;
  std::uint32_t joining_at;  ///< The table that leads from planes back to lines.

  Transfer output;
  InputTiling inputs[kMaxInputs];
  Factor factors[kMaxFactors];
};

static_assert(sizeof(Tiling) + kMaxOperands * sizeof(void*) <= 2624,
              "the arguments must fit the runtime's standard slot");

}  // namespace ascend
}  // namespace tilecast
