#include "cpu/replay.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>

#include "core/integers.h"

namespace tilecast::cpu {
namespace {

/// Shuffles are worked out byte by byte for one *block* of a run, which the rest repeats.
constexpr std::int64_t kMostBlockBytes = 512;
constexpr std::int64_t kEnoughBlockBytes = 64;

/// Shorter runs are over before shuffles have paid for their making.
constexpr std::int64_t kLeastShuffledBytes = 256;

/// Calls `visit(spread, packed)` for each place in a nest, in rising order of `packed`.
template <class Visit>
void walk(std::span<const Level> levels, std::span<const std::int64_t> packed_steps,
          std::int64_t spread, std::int64_t packed, const Visit& visit) {
  if (levels.empty()) {
    visit(spread, packed);
    return;
  }
  const std::size_t top = levels.size() - 1;
  for (std::int64_t i = 0; i < levels[top].size; ++i) {
    const std::int64_t from = spread + i * levels[top].step;
    const std::int64_t to = packed + i * packed_steps[top];
    if (top == 0) {
      visit(from, to);
    } else {
      walk(levels.first(top), packed_steps, from, to, visit);
    }
  }
}

/// The bytes from `first` on that one window can give, at most kMoveBytes of them.
struct Window {
  std::int64_t start;
  std::int64_t bytes;
};

Window widest_window(std::span<const std::int64_t> sources) {
  std::int64_t lowest = sources[0];
  std::int64_t highest = sources[0];
  std::int64_t bytes = 1;
  for (; bytes < std::min<std::int64_t>(kMoveBytes, std::ssize(sources)); ++bytes) {
    const std::int64_t source = sources[bytes];
    if (std::max(highest, source) - std::min(lowest, source) >= kWindowBytes) break;
    lowest = std::min(lowest, source);
    highest = std::max(highest, source);
  }
  return {lowest, bytes};
}

}  // namespace

/// Dense pieces, found by nested levels. Axes that the plan had to keep apart for another operand's
/// sake are merged here.
class Replay::Nest {
 public:
  Nest(std::span<const Level> axes, int element_bytes) : piece(element_bytes) {
    for (const Level& axis : axes) {
      // The outermost axis stays a level, since the last run takes only a part of it.
      if (count == 0 && axis.step == piece && &axis != &axes.back()) {
        piece *= axis.size;
      } else if (count > 0 && axis.step == levels[count - 1].step * levels[count - 1].size) {
        levels[count - 1].size *= axis.size;
      } else {
        levels[count++] = axis;
      }
    }
    packed[0] = piece;
    for (std::size_t i = 0; i < count; ++i) packed[i + 1] = packed[i] * levels[i].size;
  }

  std::int64_t bytes() const { return packed[count]; }
  std::int64_t piece_count() const { return bytes() / piece; }

  /// Over the levels from `first` up to `end`.
  template <class Visit>
  void visit(std::size_t first, std::size_t end, const Visit& visitor) const {
    walk(std::span(levels).subspan(first, end - first), std::span(packed).subspan(first), 0, 0,
         visitor);
  }

  /// How many steps of `level` go into a block: few enough, and best so that it is whole moves.
  std::int64_t steps_in_block(std::size_t level) const {
    const std::int64_t unit = kMoveBytes / std::gcd<std::int64_t>(packed[level], kMoveBytes);
    const std::int64_t most = kMostBlockBytes / packed[level];
    const std::int64_t enough = round_up(divide_up(kEnoughBlockBytes, packed[level]), unit);
    return std::min({levels[level].size, most, enough});
  }

  std::int64_t piece;  ///< In bytes.
  std::size_t count = 0;
  std::array<Level, kMaxAxes> levels;
  std::array<std::int64_t, kMaxAxes + 1> packed;  ///< The bytes that one step of a level packs to.
};

Replay::Replay(std::span<const Level> levels, int element_bytes, const Extent* readable,
               Scratch& scratch)
    : table_(moves()) {
  const Nest nest(levels, element_bytes);
  bytes_ = nest.bytes();
  if (readable == nullptr) {
    plan_exact_copies(nest, scratch);
    return;
  }
  const bool may_shuffle =
      table_.shuffle != nullptr && nest.piece <= kWindowBytes && bytes_ >= kLeastShuffledBytes;
  if (!may_shuffle || !plan_shuffles(nest, scratch)) plan_loose_copies(nest, scratch);
  readable_ = *readable;
  for (const Move move : moves_) {
    lowest_ = std::min(lowest_, move.spread());
    highest_ = std::max(highest_, move.spread());
  }
  highest_ += read_bytes();
}

/// A move that would read outside the operand reads from a copy of the part that is inside.
void Replay::pack_at_edge(std::span<const Move> moves, const std::byte* from, std::byte* to) const {
  const std::int64_t begin = readable_.begin - from;
  const std::int64_t end = readable_.end - from;
  const auto sticks_out = [&](const Move& move) {
    return move.spread() < begin || move.spread() + read_bytes() > end;
  };
  while (true) {
    const auto outlier = std::ranges::find_if(moves, sticks_out);
    replay({moves.begin(), outlier}, from, to);
    if (outlier == moves.end()) return;
    std::array<std::byte, kMoveBytes> inside{};
    const std::int64_t first = std::max(outlier->spread(), begin);
    const std::int64_t count = std::min(outlier->spread() + read_bytes(), end) - first;
    if (count > 0) std::memcpy(&inside[first - outlier->spread()], from + first, count);
    const Move move = {0, outlier->packed(), outlier->picks()};
    replay({&move, 1}, inside.data(), to);
    moves = {outlier + 1, moves.end()};
  }
}

std::span<const Move> Replay::first_moves(std::int64_t bytes) const {
  return {moves_.begin(), std::ranges::lower_bound(moves_, bytes, {}, &Move::packed)};
}

// A piece's last copy overlaps the one before, so that nothing beyond it is touched.
void Replay::plan_exact_copies(const Nest& nest, Scratch& scratch) {
  size_class_ = size_class(nest.piece);
  const std::int64_t each = std::int64_t{1} << size_class_;
  const std::int64_t count = nest.piece_count() * divide_up(nest.piece, each);
  Move* next = scratch.take<Move>(count);
  moves_ = {next, static_cast<std::size_t>(count)};
  nest.visit(0, nest.count, [&](std::int64_t spread, std::int64_t packed) {
    for (std::int64_t done = 0; done < nest.piece; done += each) {
      const std::int64_t at = std::min(done, nest.piece - each);
      *next++ = {spread + at, packed + at};
    }
  });
}

// Here and below, moves go in rising order, so what one writes too far is overwritten by the next.
// An unaligned store takes twice as long, so only a piece's first copy makes one.
void Replay::plan_loose_copies(const Nest& nest, Scratch& scratch) {
  size_class_ = size_class(std::bit_ceil(static_cast<std::uint32_t>(nest.piece)));
  Move* const first = scratch.take<Move>(nest.piece_count() + bytes_ / kMoveBytes);
  Move* next = first;
  nest.visit(0, nest.count, [&](std::int64_t spread, std::int64_t packed) {
    const std::int64_t end = nest.piece <= kMoveBytes ? 1 : nest.piece;
    for (std::int64_t at = 0; at < end; at += kMoveBytes - (packed + at) % kMoveBytes) {
      *next++ = {spread + at, packed + at};
    }
  });
  moves_ = {first, next};
}

bool Replay::plan_shuffles(const Nest& nest, Scratch& scratch) {
  std::size_t level = 0;  // A block has the levels below this one whole, and a part of it.
  while (level + 1 < nest.count && nest.packed[level + 1] <= kMostBlockBytes) ++level;
  Nest block = nest;
  block.levels[level].size = nest.steps_in_block(level);
  const std::int64_t block_bytes = block.levels[level].size * nest.packed[level];

  std::array<std::int64_t, kMostBlockBytes> sources;
  block.visit(0, level + 1, [&](std::int64_t spread, std::int64_t packed) {
    std::iota(&sources[packed], &sources[packed] + nest.piece, spread);
  });
  std::array<Move, kMostBlockBytes> pattern;
  std::int64_t count = 0;
  for (std::int64_t at = 0; at < block_bytes; ++count) {
    const Window window = widest_window(std::span(sources).subspan(at, block_bytes - at));
    pattern[count] = {window.start, at, count * kMoveBytes};
    at += window.bytes;
  }
  // A shuffle takes longer than a copy.
  const std::int64_t level_bytes = nest.packed[level + 1];
  const std::int64_t most = count * divide_up(level_bytes, block_bytes) * (bytes_ / level_bytes);
  if (3 * count >= 2 * (block_bytes / nest.piece)) return false;

  auto* picks = scratch.take<Picks>(count);
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int64_t end = i + 1 < count ? pattern[i + 1].packed() : block_bytes;
    picks[i] = {};
    for (std::int64_t at = pattern[i].packed(); at < end; ++at) {
      picks[i].places[at - pattern[i].packed()] =
          static_cast<std::uint8_t>(sources[at] - pattern[i].spread());
    }
  }
  picks_ = picks;

  Move* const first = scratch.take<Move>(most);
  Move* next = first;
  const std::int64_t block_step = block.levels[level].size * nest.levels[level].step;
  nest.visit(level + 1, nest.count, [&](std::int64_t spread, std::int64_t packed) {
    for (std::int64_t done = 0; done < level_bytes; done += block_bytes, spread += block_step) {
      for (std::int64_t i = 0; i < count && done + pattern[i].packed() < level_bytes; ++i) {
        *next++ = {spread + pattern[i].spread(), packed + done + pattern[i].packed(),
                   pattern[i].picks()};
      }
    }
  });
  moves_ = {first, next};
  return true;
}

}  // namespace tilecast::cpu
