// What the host tells the kernel: how the output is cut into tiles, and how each operand gets from
// global memory into a tile's shape. Operands are numbered with the outputs first.
#pragma once

#include <cstdint>

namespace tilecast {
namespace ascend {

constexpr std::uint32_t kBlockBytes = 32;
constexpr std::uint32_t kRepeatBlocks = 8;
constexpr std::uint32_t kMostRepeats = 255;
/// A *wheel* is a loop over tiles. Each at least doubles their number.
constexpr int kMostWheels = 24;

/// A buffer in UB, in blocks. Those of an operand are two, which take turns.
struct Place {
  std::uint16_t at[2];
  std::uint16_t operand;
};

/// Nested loops over the blocks of a result and two sources. One call does the first two. If there
/// are no repeats, it makes them from more of the blocks.
struct Sweep {
  struct Loop {
    std::uint16_t count;
    std::uint16_t to, a, b;  ///< Strides.
  };
  Loop blocks, repeats, inner, outer;
};

/// One step in broadcasting or rearranging a value.
struct Move {
  enum class Kind : std::uint8_t { copy, spread, transpose, pack };
  Kind kind;
  std::uint8_t bytes;  ///< Of an element.
  std::uint8_t wheel;  ///< It is due when this wheel or a later one turns, as for a stage.
  Place to;
  Place from;
  Sweep sweep;
};

/// The `DataCopyPad` calls for one operand of a tile. Strides are in bytes.
struct Transfer {
  struct Extent {
    std::uint32_t block_len;
    std::uint32_t last_len;  ///< Of one more burst, if it is not 0.
    std::uint16_t block_count;
    std::uint16_t calls;
  };
  Extent extents[4];  ///< Bit 0 is set at the end of one cut axis, and bit 1 at that of the other.
  std::int64_t gm_strides[2];  ///< Between bursts, and between calls.
  std::uint32_t ub_strides[2];
  Place place;
  std::uint8_t bytes;  ///< Of an element.
  bool bypasses_l2;
};

struct Stage {
  std::uint32_t count;
  std::uint16_t moves_end;  ///< Its moves come before it, and follow those of the stage before.
  std::uint8_t wheel;
};

struct Outline {
  std::uint32_t tiles;
  std::uint32_t cores;
  std::uint32_t ub_bytes;
  std::uint32_t cleared_bytes;  ///< So many at the start of UB are set to 0 first.
  std::uint8_t outputs;
  std::uint8_t operands;
  std::uint8_t wheels;
  std::uint8_t cut_wheels[2];  ///< `wheels` or more for an axis that is not cut.
  std::uint16_t stages;
  std::uint16_t first_writer;  ///< The first stage that writes to an output's buffer.
  std::uint32_t steps[kMostWheels];
  std::uint32_t due[kMostWheels + 1];  ///< The operands that each wheel moves. The last has all.
};

/// The sizes are at least those of the formula's Recipe. None may be 0.
template <int Operands, int Stages, int Slots, int Edges, int Joins, int Uniforms>
struct Tiling {
  static constexpr int kOperands = Operands;

  Outline outline;
  std::int64_t wheel_strides[Operands][kMostWheels];  ///< In elements.
  Transfer transfers[Operands];
  Stage stages[Stages + 1];  ///< The last has only the moves of the outputs.
  Place slots[Slots];
  Place edges[Edges];
  Sweep joins[Joins];  ///< All zeros where nothing is broadcast.
  Move moves[3 * Edges + 4];
  std::uint32_t uniform_words[2 * Uniforms];
};

}  // namespace ascend
}  // namespace tilecast
