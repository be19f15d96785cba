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
/// Listing a transposition's addresses takes longer than the transposition, so this many are kept.
constexpr int kKeptLists = 20;
constexpr int kStepNumbers = 32;
constexpr int kExtraTiles = 8;

/// The block of UB at which a buffer starts. Those of an operand are two, which take turns.
struct Place {
  std::uint16_t first, second;
  std::uint32_t operand;  ///< Its bit.
};

/// Nested loops over the blocks of a result and two sources. One call does the first two.
struct Sweep {
  struct Loop {
    std::uint16_t count;
    std::uint16_t to, a, b;  ///< Strides.
  };
  Loop blocks, repeats, inner, outer;
};

/// An axis that is no whole number of repeats leaves a rest.
struct Sweeps {
  Sweep main, rest;
  std::uint16_t rest_at;  ///< The steps of its blocks that come before it.
  bool is_one_call;
};

/// A move or a stage.
struct Step {
  std::uint8_t number;  ///< After the last, the numbers start again.
  std::uint8_t wheel;   ///< It is due when this wheel or a later one turns.
};

/// One step in broadcasting or rearranging a value.
struct Move {
  enum class Kind : std::uint8_t { copy, spread, transpose, pack };
  Kind kind;
  std::uint8_t bytes;  ///< Of an element.
  /// For each turn of its buffers, where a transposition keeps its addresses, if there is room.
  std::uint8_t lists[2];
  Step step;
  Place to;
  Place from;
  Sweeps sweeps;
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
  bool bypasses_l2;
};

struct Stage {
  std::uint32_t count;
  std::uint16_t moves_end;  ///< Its moves come before it, and follow those of the stage before.
  Step step;
};

/// The tiles of each core follow those of the core before.
struct Shares {
  std::uint32_t least;
  std::uint32_t takers[kExtraTiles];  ///< This many of the first cores take one more.
};

struct Outline {
  std::uint32_t tiles;
  std::uint32_t cores;
  Shares shares;
  std::uint32_t ub_bytes;
  bool clears_ub;
  std::uint8_t output_buffers;  ///< For each output: 1 or 2.
  std::uint8_t outputs;
  std::uint8_t operands;
  std::uint8_t wheels;
  std::uint8_t cut_wheels[2];  ///< `wheels` or more for an axis that is not cut.
  std::uint16_t stages;
  std::uint16_t first_writer;  ///< The first stage that writes to an output's buffer.
  std::uint32_t steps[kMostWheels];
  std::uint32_t due[kMostWheels + 1];  ///< The operands that each wheel moves. The last has all.
  std::uint32_t rivals[kStepNumbers];  ///< For each step, those that a barrier must part it from.
};

/// The largest tiling must fit on a core's stack. Some box needs only two moves for each edge.
constexpr int most_moves(int edges) { return edges < 43 ? 3 * edges + 4 : 132; }

struct Recipe;

/// The sizes are at least those of the formula's Recipe. None may be 0.
template <int Operands, int Stages, int Slots, int Edges, int Joins, int Uniforms>
struct Tiling {
  static constexpr int kOperands = Operands;
  using Recipe = ascend::Recipe;

  Outline outline;
  /// The bytes by which each operand moves when a wheel turns and those before it go back to 0.
  std::int64_t jumps[kMostWheels][Operands];
  Transfer transfers[Operands];
  Stage stages[Stages + 1];  ///< The last has only the moves of the outputs.
  Place slots[Slots];
  Place edges[Edges];
  Sweeps joins[Joins];
  Move moves[most_moves(Edges)];
  std::uint32_t uniform_words[2 * Uniforms];
};

}  // namespace ascend
}  // namespace tilecast
