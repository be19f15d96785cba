#include "cpu/gather.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "core/integers.h"

namespace tilecast::cpu {
namespace {

/// Rows from this length on are written faster by repeating a vector than by shuffling.
constexpr std::int64_t kLongRepeatBytes = 56;

/// Shorter runs are over before a pattern has paid for its making.
constexpr std::int64_t kLeastShuffledBytes = 256;

}  // namespace

Gather::Gather(const Call& call, const Tiling& tiling, int operand)
    : moves_(moves()), layout_(call, tiling, operand), readable_(extent_of(call, operand)) {
  const int element = size_of(call.stored_type(operand));
  const bool repeats = layout_.levels[0].stride == 0 && layout_.piece == element;
  const bool repeats_long = repeats && layout_.levels[0].size * element >= kLongRepeatBytes;
  if (!repeats_long && tiling.run() * element >= kLeastShuffledBytes && plan_shuffle()) {
    method_ = Method::shuffle;
    write_pattern();
  } else {
    method_ = repeats ? Method::repeat : Method::collect;
    innermost_ = 1;
  }
}

/// Takes in as many steps as come from one window of the operand and fit in one pattern.
bool Gather::plan_shuffle() {
  std::int64_t window = layout_.piece;
  if (moves_.shuffle == nullptr || window > kWindowBytes) return false;
  for (innermost_ = 0;; ++innermost_) {
    const Level level = layout_.levels[innermost_];
    const std::int64_t stride = std::abs(level.stride);
    group_ = std::min(level.size, Pattern::kMaxBytes / layout_.packed[innermost_]);
    if (stride != 0) group_ = std::min(group_, (kWindowBytes - window) / stride + 1);
    if (group_ < level.size || innermost_ == layout_.count - 1) break;
    window += (level.size - 1) * stride;
  }
  return innermost_ > 0 || group_ > 1;
}

void Gather::write_pattern() {
  auto& picks = pattern_.picks;
  picks.fill(0);
  pattern_.lead = 0;
  std::int64_t bytes = layout_.piece;
  std::iota(picks.begin(), picks.begin() + bytes, 0);
  for (int i = 0; i <= innermost_; ++i) {
    const std::int64_t steps = i == innermost_ ? group_ : layout_.levels[i].size;
    const std::int64_t stride = layout_.levels[i].stride;
    for (std::int64_t at = bytes; at < steps * bytes; ++at) {
      picks[at] = static_cast<std::uint8_t>(picks[at - bytes] + stride);
    }
    if (stride < 0) pattern_.lead -= static_cast<int>((steps - 1) * stride);
    bytes *= steps;
  }
  pattern_.bytes = static_cast<int>(bytes);
  for (std::uint8_t& pick : picks) pick = static_cast<std::uint8_t>(pick + pattern_.lead);
}

// Everything is written in rising order, so each move's overrun is overwritten by the next.
void Gather::pack_level(int level, const std::byte* from, std::byte* to) const {
  if (level <= innermost_) {
    pack_innermost(from, to);
    return;
  }
  const auto [size, stride] = layout_.levels[level];
  const std::int64_t step = layout_.packed[level];
  if (stride == 0) {
    pack_level(level - 1, from, to);
    moves_.collect[size_class(step)](to, step, {size - 1, 0}, {1, 0}, to + step);
    return;
  }
  for (std::int64_t i = 0; i < size; ++i) pack_level(level - 1, from + i * stride, to + i * step);
}

void Gather::pack_innermost(const std::byte* from, std::byte* to) const {
  const int piece_class = size_class(layout_.piece);
  switch (method_) {
    case Method::shuffle: {
      const Level level = layout_.levels[innermost_];
      const Level windows = {group_ == 1 ? level.size : divide_up(level.size, group_),
                             level.stride * group_};
      moves_.shuffle(from, windows, pattern_, readable_, to);
      break;
    }
    case Method::repeat:
      moves_.repeat[piece_class](from, layout_.level(1), layout_.levels[0].size, to);
      break;
    case Method::collect:
      moves_.collect[piece_class](from, layout_.piece, layout_.level(0), layout_.level(1), to);
      break;
  }
}

}  // namespace tilecast::cpu
