#include "tools/bench/streaming.h"

#include <algorithm>
#include <atomic>

#include "core/limits.h"
#include "cpu/targets.h"
#include "cpu/threads.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tools/bench/streaming.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tilecast::bench::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Word = std::uint32_t;
constexpr std::int64_t kLineWords = 64 / sizeof(Word);
constexpr std::int64_t kStepWords = kStreamStep / sizeof(Word);

using Tag = hn::CappedTag<Word, kLineWords>;

/// A buffer's share of one piece of the work: `steps` steps, spread evenly over that piece.
template <class T>
struct Cursor {
  T* next;
  std::int64_t steps;
  std::int64_t credit;
};

using Reader = Cursor<const Word>;
using Writer = Cursor<Word>;

/// So many inputs are read side by side with a step of an output.
constexpr int kMostBeside = 4;

/// Reads one step with no write beside it.
HWY_INLINE hn::Vec<Tag> fold_step(const Word* from, hn::Vec<Tag> folded, int ahead) {
  const Tag d;
  for (std::int64_t line = 0; line < kStepWords; line += kLineWords) {
    if (ahead != 0) __builtin_prefetch(from + line + ahead);
    for (std::size_t lane = 0; lane < kLineWords; lane += hn::Lanes(d)) {
      folded = hn::Xor(folded, hn::Load(d, from + line + lane));
    }
  }
  return folded;
}

/// Writes one step from the `kCount` inputs that are due in it. `folded` joins its first vector.
template <bool kBypassCache, int kCount>
HWY_INLINE void move_step(const Word* const* from, hn::Vec<Tag> folded, Word* HWY_RESTRICT to,
                          int ahead) {
  const Tag d;
  for (std::int64_t line = 0; line < kStepWords; line += kLineWords) {
    if (ahead != 0) {
      for (int i = 0; i < kCount; ++i) __builtin_prefetch(from[i] + line + ahead);
      if (!kBypassCache) __builtin_prefetch(to + line + ahead, 1);
    }
    for (std::size_t lane = 0; lane < kLineWords; lane += hn::Lanes(d)) {
      auto value = hn::Xor(folded, hn::Load(d, kStreamPattern.data() + lane));
      folded = hn::Zero(d);
      for (int i = 0; i < kCount; ++i) value = hn::Xor(value, hn::Load(d, from[i] + line + lane));
      if constexpr (kBypassCache) {
        hn::Stream(value, d, to + line + lane);
      } else {
        hn::Store(value, d, to + line + lane);
      }
    }
  }
}

/// Writes one of the piece's `steps` steps, and reads what falls due with it. Without `kFolds`, all
/// of that must fit beside the write.
template <bool kBypassCache, bool kFolds>
HWY_INLINE void write_step(std::span<Reader> readers, Word* to, std::int64_t steps, int ahead) {
  const Word* due[kMostBeside] = {};
  int count = 0;
  auto folded = hn::Zero(Tag());
  for (Reader& reader : readers) {
    reader.credit += reader.steps;
    if constexpr (kFolds) {
      const std::int64_t left_over = count < kMostBeside ? 2 * steps : steps;
      for (; reader.credit >= left_over; reader.credit -= steps, reader.next += kStepWords) {
        folded = fold_step(reader.next, folded, ahead);
      }
    }
    if (reader.credit < steps) continue;
    reader.credit -= steps;
    due[count++] = reader.next;
    reader.next += kStepWords;
  }
  // clang-format off
  switch (count) {
    case 0: move_step<kBypassCache, 0>(due, folded, to, ahead); break;
    case 1: move_step<kBypassCache, 1>(due, folded, to, ahead); break;
    case 2: move_step<kBypassCache, 2>(due, folded, to, ahead); break;
    case 3: move_step<kBypassCache, 3>(due, folded, to, ahead); break;
    default: move_step<kBypassCache, kMostBeside>(due, folded, to, ahead); break;
  }
  // clang-format on
}

/// The longest writer has a step in every round.
template <bool kBypassCache>
void move_rounds(std::span<Reader> readers, std::span<Writer> writers, std::int64_t rounds,
                 int ahead) {
  // The general loop costs the usual call a few percent, which would flatter its share.
  const auto is_short = [&](const Reader& reader) { return reader.steps <= rounds; };
  if (writers.size() == 1 && readers.size() <= kMostBeside &&
      std::ranges::all_of(readers, is_short)) {
    Word* to = writers[0].next;
    for (std::int64_t round = 0; round < rounds; ++round, to += kStepWords) {
      write_step<kBypassCache, false>(readers, to, rounds, ahead);
    }
    return;
  }
  std::int64_t steps = 0;
  for (const Writer& writer : writers) steps += writer.steps;
  for (std::int64_t round = 0; round < rounds; ++round) {
    for (Writer& writer : writers) {
      writer.credit += writer.steps;
      if (writer.credit < rounds) continue;
      writer.credit -= rounds;
      write_step<kBypassCache, true>(readers, writer.next, steps, ahead);
      writer.next += kStepWords;
    }
  }
}

/// Moves the part from `begin / total` to `end / total` of each buffer.
void move_piece(const Traffic& traffic, const StreamingLoop& loop, std::int64_t begin,
                std::int64_t end, std::int64_t total) {
  const auto shares = [&]<class T>(const auto& buffers, Cursor<T>* cursors) {
    std::size_t count = 0;
    for (const auto buffer : buffers) {
      const __int128_t steps = std::ssize(buffer) / kStreamStep;
      const auto first = static_cast<std::int64_t>(steps * begin / total);
      const auto last = static_cast<std::int64_t>(steps * end / total);
      if (first == last) continue;
      cursors[count++] = {reinterpret_cast<T*>(buffer.data()) + first * kStepWords, last - first,
                          0};
    }
    return std::span(cursors, count);
  };
  Reader reader_room[kMostInputs];
  Writer writer_room[kMostOutputs];
  const std::span<Reader> readers = shares(traffic.inputs, reader_room);
  const std::span<Writer> writers = shares(traffic.outputs, writer_room);
  const int ahead = loop.prefetch_bytes / static_cast<int>(sizeof(Word));
  if (loop.bypass_cache) {
    move_rounds<true>(readers, writers, end - begin, ahead);
    hwy::FlushStream();
  } else {
    move_rounds<false>(readers, writers, end - begin, ahead);
  }
}

}  // namespace
}  // namespace tilecast::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tilecast::bench {

HWY_EXPORT(move_piece);

void stream(const Traffic& traffic, const StreamingLoop& loop) {
  // Threads take pieces as they come free, so that one slow core does not lower the limit.
  constexpr std::int64_t kLongestPiece = (1 << 20) / kStreamStep;
  const int threads = cpu::thread_limit();
  std::int64_t steps = 0;
  for (const auto output : traffic.outputs) {
    steps = std::max<std::int64_t>(steps, std::ssize(output) / kStreamStep);
  }
  const std::int64_t piece = std::clamp<std::int64_t>(steps / threads / 8, 1, kLongestPiece);
  std::atomic<std::int64_t> next = 0;
  cpu::run_on_threads(threads, [&](int /*thread*/, int /*threads*/) {
    for (auto begin = next.fetch_add(piece); begin < steps; begin = next.fetch_add(piece)) {
      HWY_DYNAMIC_DISPATCH(move_piece)(traffic, loop, begin, std::min(begin + piece, steps), steps);
    }
  });
}

}  // namespace tilecast::bench
#endif
