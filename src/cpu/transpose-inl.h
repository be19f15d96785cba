// Transposes in squares of 16 bytes a side, which every instruction set can do in registers. A wide
// vector turns several squares with the instructions that one takes.

#if defined(TILECAST_CPU_TRANSPOSE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILECAST_CPU_TRANSPOSE_INL_H
#undef TILECAST_CPU_TRANSPOSE_INL_H
#else
#define TILECAST_CPU_TRANSPOSE_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "cpu/moves.h"
#include "cpu/window-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilecast::cpu::HWY_NAMESPACE {

#if HWY_TARGET != HWY_SCALAR
/// Windows in the widest vector.
inline constexpr int kMostWindows = std::min(HWY_MAX_BYTES, kLineBytes) / kWindowBytes;

template <class T>
inline constexpr int kSide = kWindowBytes / sizeof(T);

/// Interleaves `Count` vectors, element by element, within each of their windows. Each round is a
/// perfect shuffle, and log2(side) of those on a square make a transpose.
// Not a std::array, whose constructor GCC would not compile for this instruction set.
template <int Rounds, class Tag, int Count>
HWY_INLINE void riffle(Tag tag, hn::Vec<Tag> (&vectors)[Count]) {
  HWY_UNROLL(4)
  for (int round = 0; round < Rounds; ++round) {
    hn::Vec<Tag> old[Count];
    HWY_UNROLL(16)
    for (int i = 0; i < Count; ++i) old[i] = vectors[i];
    HWY_UNROLL(8)
    for (int i = 0; i < Count / 2; ++i) {
      vectors[2 * i] = hn::InterleaveLower(tag, old[i], old[i + Count / 2]);
      vectors[2 * i + 1] = hn::InterleaveUpper(tag, old[i], old[i + Count / 2]);
    }
  }
}

/// A vector of the windows `window(first)`, `window(first + step)` and so on.
template <class Tag, class Load>
HWY_INLINE hn::Vec<Tag> join_windows(Tag tag, const Load& window, int first, int step) {
  constexpr int kWindows = hn::MaxLanes(Tag()) * sizeof(hn::TFromD<Tag>) / kWindowBytes;
  if constexpr (kWindows == 1) {
    return window(first);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, join_windows(half, window, first + kWindows / 2 * step, step),
                       join_windows(half, window, first, step));
  }
}

/// Turns `Squares` squares that lie side by side. `column(i)` loads one column. Only the first
/// `count` rows are stored.
template <class T, int Squares, class Load>
HWY_INLINE void turn(const Load& column, const std::int64_t* rows, std::int64_t count,
                     std::byte* to) {
  const hn::FixedTag<T, Squares * kSide<T>> tag;
  hn::Vec<decltype(tag)> vectors[kSide<T>];
  HWY_UNROLL(16)
  for (int i = 0; i < kSide<T>; ++i) vectors[i] = join_windows(tag, column, i, kSide<T>);
  riffle<size_class(kSide<T>), decltype(tag)>(tag, vectors);
  HWY_UNROLL(16)
  for (int i = 0; i < kSide<T>; ++i) {
    if (i < count) hn::StoreU(vectors[i], tag, reinterpret_cast<T*>(to + rows[i]));
  }
}

/// Takes a matrix a strip of neighbouring columns at a time. It has at least a square's rows, and a
/// strip's columns. The last strip steps back rather than stick out, and so does the last square.
template <class T, int Squares>
HWY_NOINLINE void transpose_tall(const Matrices matrices, const std::byte* from, std::byte* to,
                                 Lookahead& lookahead) {
  constexpr std::int64_t kBytes = sizeof(T);
  constexpr int kWidth = Squares * kSide<T>;
  constexpr int kPerLine = kLineBytes / kBytes;
  const std::int64_t quota = 4 * kWidth / 8;
  for (std::int64_t i = 0; i < matrices.count; ++i) {
    for (std::int64_t next = 0; next < matrices.width; next += kWidth) {
      const std::int64_t first = std::min(next, matrices.width - kWidth);
      const std::int64_t* columns = matrices.columns + first;
      for (std::int64_t row = 0; row < matrices.height; row += kSide<T>) {
        if (row % kPerLine == 0) lookahead.advance(quota);
        const std::int64_t top = std::min(row, matrices.height - kSide<T>);
        const std::byte* base = from + i * matrices.from_step + top * kBytes;
        const auto column = [=](int c) HWY_ATTR {
          return WindowReader::load_whole(hn::Full128<T>(), base + columns[c]);
        };
        turn<T, Squares>(column, matrices.rows + top, kSide<T>,
                         to + i * matrices.to_step + first * kBytes);
      }
    }
  }
}

/// For fewer rows or columns than a square has. The last column stands in for the missing ones, and
/// loads may stick out of the operand.
template <class T>
HWY_NOINLINE void transpose_small(const Matrices matrices, const std::byte* from, std::byte* to,
                                  Lookahead& lookahead) {
  constexpr std::int64_t kBytes = sizeof(T);
  const WindowReader reader(matrices.readable);
  const std::int64_t last = matrices.width - 1;
  for (std::int64_t i = 0; i < matrices.count; ++i) {
    for (std::int64_t next = 0; next <= last; next += kSide<T>) {
      const std::int64_t first = std::min(next, std::max<std::int64_t>(last + 1 - kSide<T>, 0));
      for (std::int64_t row = 0; row < matrices.height; row += kSide<T>) {
        lookahead.advance(1);
        const auto column = [&](int c) HWY_ATTR {
          const std::int64_t offset = matrices.columns[std::min(first + c, last)] + row * kBytes;
          return reader.load(hn::Full128<T>(), from + i * matrices.from_step, offset);
        };
        turn<T, 1>(column, matrices.rows + row, matrices.height - row,
                   to + i * matrices.to_step + first * kBytes);
      }
    }
  }
}

template <class T, int Squares = kMostWindows>
void transpose(const Matrices& matrices, const std::byte* from, std::byte* to,
               Lookahead& lookahead) {
  if (matrices.height >= kSide<T> && matrices.width >= Squares * kSide<T>) {
    transpose_tall<T, Squares>(matrices, from, to, lookahead);
  } else if constexpr (Squares > 1) {
    transpose<T, Squares / 2>(matrices, from, to, lookahead);
  } else {
    transpose_small<T>(matrices, from, to, lookahead);
  }
}
#endif

}  // namespace tilecast::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
