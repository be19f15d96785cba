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

/// One strip of neighbouring columns, in a matrix that has at least a square's rows.
template <class T, int Squares>
class Strip {
 public:
  static constexpr int kWidth = Squares * kSide<T>;

  /// Turns the strip that starts at column `first`.
  static HWY_NOINLINE void turn_all(const Matrices& matrix, std::int64_t first,
                                    const std::byte* from, std::byte* to) {
    const std::int64_t* columns = matrix.columns + first;
    const std::int64_t* later = matrix.columns + std::min(first + kWidth, matrix.width - kWidth);
    const std::int64_t* rows = matrix.rows;
    const std::int64_t height = matrix.height;
    to += first * kBytes;

    // Columns are too short for the hardware to see them coming. Prefetches run only a few lines
    // ahead, since the lines of columns a power of two apart would push each other out.
    const std::int64_t whole_bytes = height / kPerLine * kLineBytes;
    const std::int64_t ahead = std::min(kAhead, whole_bytes);
    const bool collide = kWidth > kWays && (columns[1] - columns[0]) % kCollidingBytes == 0;
    std::int64_t row = 0;
    for (; row + kPerLine <= height; row += kPerLine) {
      const Coming coming = row * kBytes + ahead < whole_bytes ? Coming{columns, ahead}
                                                               : Coming{later, ahead - whole_bytes};
      if (collide) {
        turn_lines<true>(from + row * kBytes, columns, coming, rows + row, to);
      } else {
        turn_lines<false>(from + row * kBytes, columns, coming, rows + row, to);
      }
    }
    // A column may end in one line more than those.
    for (int c = 0; c < kWidth; ++c) prefetch(from, later[c] + (height - 1) * kBytes);
    // The last square steps back rather than stick out.
    for (; row < height; row += kSide<T>) {
      const std::int64_t top = std::min(row, height - kSide<T>);
      const auto column = [=](int c) HWY_ATTR { return window(from + top * kBytes + columns[c]); };
      turn<T, Squares>(column, rows + top, kSide<T>, to);
    }
  }

 private:
  static constexpr std::int64_t kBytes = sizeof(T);
  static constexpr int kPerLine = kLineBytes / kBytes;
  static constexpr std::int64_t kAhead = std::max(32 / kWidth, 2) * kLineBytes;
  static constexpr int kWays = 8;
  static constexpr std::int64_t kCollidingBytes = 1 << 10;

  /// One line in each column of a strip.
  struct Coming {
    const std::int64_t* columns;
    std::int64_t below;  ///< In bytes, from the rows being turned.
  };

  static HWY_INLINE auto window(const std::byte* from) {
    return WindowReader::load_whole(hn::Full128<T>(), from);
  }

  /// A line's worth of each column. The `coming` lines are prefetched a few at a time, so that
  /// memory has requests to serve all the while. More columns than the cache has ways may share one
  /// set of it; then each line is read just once, into a block.
  template <bool Staged>
  static HWY_INLINE void turn_lines(const std::byte* from, const std::int64_t* columns,
                                    Coming coming, const std::int64_t* rows, std::byte* to) {
    alignas(kLineBytes) std::array<std::array<std::byte, kLineBytes>, kWidth> block;
    for (int c = 0; Staged && c < kWidth; ++c) {
      copy_fixed<kLineBytes>(from + columns[c], block[c].data());
    }
    HWY_UNROLL(1)
    for (int top = 0; top < kPerLine; top += kSide<T>) {
      HWY_UNROLL(16)
      for (int i = 0; i < (kWidth * kSide<T> + kPerLine - 1) / kPerLine; ++i) {
        prefetch(from, coming.columns[top * kWidth / kPerLine + i] + coming.below);
      }
      const auto column = [&](int c) HWY_ATTR {
        return window((Staged ? block[c].data() : from + columns[c]) + top * kBytes);
      };
      turn<T, Squares>(column, rows + top, kSide<T>, to);
    }
  }
};

/// Takes the columns from `first` on in the widest strips that they fill. The last steps back.
template <class T, int Squares>
HWY_INLINE void turn_strips(const Matrices& matrix, std::int64_t first, const std::byte* from,
                            std::byte* to) {
  constexpr int kWidth = Squares * kSide<T>;
  constexpr int kLeftToNarrower = Squares > 1 ? kWidth / 2 : 0;
  for (; matrix.width >= kWidth && matrix.width - first > kLeftToNarrower; first += kWidth) {
    Strip<T, Squares>::turn_all(matrix, std::min(first, matrix.width - kWidth), from, to);
  }
  if constexpr (Squares > 1) turn_strips<T, Squares / 2>(matrix, first, from, to);
}

/// For fewer rows or columns than a square has. The last column stands in for the missing ones, and
/// loads may stick out of the operand.
template <class T>
HWY_NOINLINE void transpose_small(const Matrices matrices, const std::byte* from, std::byte* to) {
  constexpr std::int64_t kBytes = sizeof(T);
  const WindowReader reader(matrices.readable);
  const std::int64_t last = matrices.width - 1;
  for (std::int64_t i = 0; i < matrices.count; ++i) {
    for (std::int64_t next = 0; next <= last; next += kSide<T>) {
      const std::int64_t first = std::min(next, std::max<std::int64_t>(last + 1 - kSide<T>, 0));
      for (std::int64_t row = 0; row < matrices.height; row += kSide<T>) {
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

template <class T>
void transpose(const Matrices& matrices, const std::byte* from, std::byte* to) {
  if (matrices.height < kSide<T> || matrices.width < kSide<T>) {
    transpose_small<T>(matrices, from, to);
    return;
  }
  for (std::int64_t i = 0; i < matrices.count; ++i) {
    turn_strips<T, kMostWindows>(matrices, 0, from + i * matrices.from_step,
                                 to + i * matrices.to_step);
  }
}
#endif

}  // namespace tilecast::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
