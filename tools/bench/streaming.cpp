#include "tools/bench/streaming.h"

#include <algorithm>
#include <atomic>

#include "core/signature.h"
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

/// An input's share of one piece of the output: `steps` reads, spread evenly over that piece.
struct Reader {
  const Word* next;
  std::int64_t steps;
  std::int64_t credit;
};

/// Writes one step from the `kCount` inputs that are due in it.
template <bool kBypassCache, int kCount>
HWY_INLINE void move_step(const Word* const* from, Word* HWY_RESTRICT to, int ahead) {
  const hn::CappedTag<Word, kLineWords> d;
  for (std::int64_t line = 0; line < kStepWords; line += kLineWords) {
    if (ahead != 0) {
      for (int i = 0; i < kCount; ++i) __builtin_prefetch(from[i] + line + ahead);
      if (!kBypassCache) __builtin_prefetch(to + line + ahead, 1);
    }
    for (std::size_t lane = 0; lane < kLineWords; lane += hn::Lanes(d)) {
      auto value = hn::Load(d, kStreamPattern.data() + lane);
      for (int i = 0; i < kCount; ++i) value = hn::Xor(value, hn::Load(d, from[i] + line + lane));
      if constexpr (kBypassCache) {
        hn::Stream(value, d, to + line + lane);
      } else {
        hn::Store(value, d, to + line + lane);
      }
    }
  }
}

template <bool kBypassCache>
void move_steps(std::span<Reader> readers, Word* to, std::int64_t steps, int ahead) {
  static_assert(kMaxInputs == 4, "the switch needs a case for each count");
  for (std::int64_t step = 0; step < steps; ++step, to += kStepWords) {
    const Word* due[kMaxInputs] = {};
    int count = 0;
    for (Reader& reader : readers) {
      reader.credit += reader.steps;
      if (reader.credit < steps) continue;
      reader.credit -= steps;
      due[count++] = reader.next;
      reader.next += kStepWords;
    }
    // clang-format off
    switch (count) {
      case 0: move_step<kBypassCache, 0>(due, to, ahead); break;
      case 1: move_step<kBypassCache, 1>(due, to, ahead); break;
      case 2: move_step<kBypassCache, 2>(due, to, ahead); break;
      case 3: move_step<kBypassCache, 3>(due, to, ahead); break;
      default: move_step<kBypassCache, 4>(due, to, ahead); break;
    }
    // clang-format on
  }
}

/// Moves steps `begin` to `end` of the output, and the same fraction of each input.
void move_piece(const Traffic& traffic, const StreamingLoop& loop, std::int64_t begin,
                std::int64_t end) {
  const auto total = static_cast<std::int64_t>(traffic.output.size()) / kStreamStep;
  Reader readers[kMaxInputs];
  std::size_t count = 0;
  for (const auto input : traffic.inputs) {
    const auto steps = static_cast<std::int64_t>(input.size()) / kStreamStep;
    const auto scaled = [&](std::int64_t step) {
      return static_cast<std::int64_t>(static_cast<__int128_t>(step) * steps / total);
    };
    if (scaled(end) == scaled(begin)) continue;
    const auto* words = reinterpret_cast<const Word*>(input.data());
    readers[count++] = {words + scaled(begin) * kStepWords, scaled(end) - scaled(begin), 0};
  }
  Word* to = reinterpret_cast<Word*>(traffic.output.data()) + begin * kStepWords;
  const int ahead = loop.prefetch_bytes / static_cast<int>(sizeof(Word));
  if (loop.bypass_cache) {
    move_steps<true>({readers, count}, to, end - begin, ahead);
    hwy::FlushStream();
  } else {
    move_steps<false>({readers, count}, to, end - begin, ahead);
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
  const auto steps = static_cast<std::int64_t>(traffic.output.size()) / kStreamStep;
  const std::int64_t piece = std::clamp<std::int64_t>(steps / threads / 8, 1, kLongestPiece);
  std::atomic<std::int64_t> next = 0;
  cpu::run_on_threads(threads, [&](int /*thread*/, int /*threads*/) {
    for (auto begin = next.fetch_add(piece); begin < steps; begin = next.fetch_add(piece)) {
      HWY_DYNAMIC_DISPATCH(move_piece)(traffic, loop, begin, std::min(begin + piece, steps));
    }
  });
}

}  // namespace tilecast::bench
#endif
