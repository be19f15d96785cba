#include "cpu/lookahead.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/integers.h"
#include "cpu/offsets.h"

namespace tilecast::cpu {

Lookahead::Lookahead(const Pass& pass, const Tiling& tiling, int operand, Scratch& scratch)
    : piece_bytes_(pass.element_bytes(operand)) {
  std::array<Level, kMaxAxes> storage;
  std::size_t count = 0;
  std::int64_t lowest = 0;
  for (int axis = 0; axis < pass.rank(); ++axis) {
    const std::int64_t step = pass.step(axis, operand);
    if (step == 0 || tiling.extent[axis] == 1) continue;
    storage[count++] = {tiling.extent[axis], std::abs(step)};
    if (step < 0) lowest += (tiling.extent[axis] - 1) * step;
  }
  std::span levels(storage.data(), count);
  std::ranges::sort(levels, {}, &Level::step);
  // A gap of less than a line is fetched anyway.
  for (; !levels.empty() && levels[0].step < piece_bytes_ + kLineBytes;
       levels = levels.subspan(1)) {
    piece_bytes_ += (levels[0].size - 1) * levels[0].step;
  }
  // So many pieces are far too short to be worth the list.
  constexpr std::int64_t kMostPieces = 4096;
  std::int64_t pieces = 1;
  for (const Level& level : levels) pieces *= level.size;
  if (pieces > kMostPieces) return;
  pieces_ = list_offsets(levels, lowest, scratch);
  lines_ = pieces * (divide_up(piece_bytes_, kLineBytes) + 1);
}

}  // namespace tilecast::cpu
