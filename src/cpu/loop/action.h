// The interpreter's unit of work: one machine operation over a run of elements in memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cpu/loop/code.h"

namespace tilecast::cpu {

/// Where a value lies. A mask lies there as all ones or 0. A value that is the same along a row is
/// one line of copies, which is read again and again.
struct Place {
  std::int32_t offset = 0;
  std::uint8_t base = 0;  ///< Which of the addresses given to the routine the offset is from.
  std::uint8_t step = 0;  ///< Bytes to move on after each turn.
  std::uint8_t size = 0;  ///< Bytes in an element.
};

struct Action;

/// Works in whole turns. A turn covers one line of the action's widest lane.
using Routine = void (*)(const Action& action, std::byte* const* bases, std::int64_t count);

struct Action {
  Routine routine = nullptr;
  Place result;
  std::array<Place, 4> operands;
  int shift = 0;
  ScalarFunction function = nullptr;
};

/// For the instruction set in use. `from` is the lane of the first operand.
///
/// `load` copies its operand, and `hold` fills a line with its operand's first element. The second
/// operand of `lookup` is a line that holds the table twice. `uniform`, `constant` and
/// `reinterpret` have no routine.
Routine find_routine(Op op, Lane lane, Lane from);

/// A copy that bypasses the caches. The result must be aligned to a line.
Routine find_streaming_copy();

/// The instruction set in use, as Highway's bit.
std::int64_t routine_target();

}  // namespace tilecast::cpu
