// What the host tells the kernel on Ascend 950. Operands are numbered with the outputs first.
//
// A tile is one stretch of the output: its inner axes in full, and a piece of the next, the *cut*
// axis. So each input's part of a tile is one stretch too. Where a list has two entries for the
// size of a tile, the second is for the last piece of the cut axis.
#pragma once

#include <cstdint>

namespace tilecast {
namespace ascend {
namespace arch35 {

constexpr std::uint32_t kRegisterBytes = 256;
constexpr std::uint32_t kBlockBytes = 32;
constexpr std::uint32_t kBlocksInRegister = kRegisterBytes / kBlockBytes;
/// A *wheel* is a loop over tiles. Each at least doubles their number.
constexpr int kMostWheels = 24;
constexpr int kOuterLoops = 3;
constexpr int kMostTerms = 9;
constexpr int kNddmaAxes = 5;

/// How an input that is broadcast gets the tile's shape. Each *row* of the result is filled with
/// one group of units after another. Three more loops count the rows.
struct Expansion {
  enum class Kind : std::uint8_t {
    none,
    copy,    ///< A row is a stretch of the input.
    spread,  ///< A row is one value.
    repeat,  ///< A row is one gathered group, again and again.
    gather   ///< Each group is gathered.
  };
  struct Loops {
    std::uint16_t groups;  ///< A row has these,
    std::uint16_t rest;    ///< and then these units.
    std::uint16_t counts[kOuterLoops];
  };
  /// The index of a group's unit is the sum of `lane / period * factor`, modulo 2^16.
  struct Term {
    std::uint16_t period, factor;
  };

  Kind kind;
  std::uint8_t unit;  ///< Its bytes. For `copy` and `spread`, it may be a block.
  std::uint8_t term_count;
  std::uint16_t group;
  std::uint16_t group_stride;
  std::uint16_t strides[kOuterLoops];
  std::uint16_t result_strides[kOuterLoops];  ///< Only for blocks, whose loops may be in any order.
  Loops loops[2];
  Term terms[kMostTerms];
  /// If not 0, the rows give only a *seed* for each block, of 16 bits or more. A second pass then
  /// fills so many registers with the blocks.
  std::uint16_t sown[2];
};

/// The loops of an NDDMA copy, which broadcasts as it loads. The innermost comes first.
struct Nest {
  std::uint8_t unit;  ///< Its bytes. 0 for a plain copy.
  std::uint16_t strides[kNddmaAxes];
  std::uint16_t sizes[2][kNddmaAxes];
};

/// An operand's way through UB. Places and sizes are in bytes.
struct Stream {
  std::uint32_t buffers[2];  ///< They take turns.
  std::uint32_t lengths[2];
  std::uint32_t expanded;
  std::uint32_t seeds;  ///< Where the rows go. Without a second pass, that is `expanded`.
  std::uint32_t index;
  std::uint16_t step;  ///< From one register to the next, in lanes. 0 if the tile has one value.
  std::uint8_t bytes;  ///< Of an element.
  bool bypasses_l2;
  Nest nest;
  Expansion expansion;
};

struct Outline {
  std::uint32_t tiles;
  std::uint32_t cores;
  std::uint32_t ub_bytes;
  std::uint32_t counts[2];
  std::uint8_t outputs;
  std::uint8_t wheels;
  std::uint8_t cut_wheel;  ///< `wheels` if that axis is not cut.
  bool has_nddma;
  std::uint32_t read;  ///< A bit for each input that the formula reads.
};

template <int Operands>
struct Wheel {
  std::uint32_t steps;
  std::uint32_t due;  ///< A bit for each operand that moves when it turns.
  std::int64_t strides[Operands];
};

struct Recipe;

/// Neither size may be 0.
template <int Operands, int Uniforms>
struct Tiling {
  static constexpr int kOperands = Operands;
  using Recipe = arch35::Recipe;

  Outline outline;
  std::uint32_t uniform_words[2 * Uniforms];
  Stream streams[Operands];
  Wheel<Operands> wheels[kMostWheels];
};

}  // namespace arch35
}  // namespace ascend
}  // namespace tilecast
