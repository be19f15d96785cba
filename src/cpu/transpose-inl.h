// Transposes in squares of 16 bytes a side, which every instruction set can do in registers.

#if defined(TILECAST_CPU_TRANSPOSE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILECAST_CPU_TRANSPOSE_INL_H
#undef TILECAST_CPU_TRANSPOSE_INL_H
#else
#define TILECAST_CPU_TRANSPOSE_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "cpu/moves.h"
#include "cpu/window-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilecast::cpu::HWY_NAMESPACE {

#if HWY_TARGET != HWY_SCALAR
/// One cache line in each column of a strip.
struct Lines {
  const std::int64_t* offsets;
  std::int64_t below;  ///< In bytes, from the rows being turned.
};

/// Turns `Squares` squares that lie side by side. Each 16 bytes of a vector hold a row of one, so a
/// wide vector turns two with the instructions that one takes.
template <class T, int Squares>
struct Turner {
  static constexpr int kSide = kWindowBytes / sizeof(T);
  static constexpr int kWidth = Squares * kSide;
  static constexpr int kPerLine = kLineBytes / sizeof(T);
  using Narrow = hn::Full128<T>;
  using Tag = hn::FixedTag<T, kWidth>;

  /// `column(i)` loads one column. Only the first `count` rows are stored.
  template <class Load>
  static HWY_INLINE void turn(const Load& column, std::int64_t count, std::byte* to,
                              std::int64_t pitch) {
    // Not a std::array, whose constructor GCC would not compile for this instruction set.
    hn::Vec<Tag> rows[kSide];
    HWY_UNROLL(16)
    for (int i = 0; i < kSide; ++i) {
      if constexpr (Squares == 1) {
        rows[i] = column(i);
      } else {
        rows[i] = hn::Combine(Tag(), column(kSide + i), column(i));
      }
    }
    // Each round is a perfect shuffle, and log2(side) of those make a transpose.
    constexpr int kRounds = size_class(kSide);
    HWY_UNROLL(4)
    for (int round = 0; round < kRounds; ++round) {
      hn::Vec<Tag> old[kSide];
      HWY_UNROLL(16)
      for (int i = 0; i < kSide; ++i) old[i] = rows[i];
      HWY_UNROLL(8)
      for (int i = 0; i < kSide / 2; ++i) {
        rows[2 * i] = hn::InterleaveLower(Tag(), old[i], old[i + kSide / 2]);
        rows[2 * i + 1] = hn::InterleaveUpper(Tag(), old[i], old[i + kSide / 2]);
      }
    }
    HWY_UNROLL(16)
    for (int i = 0; i < kSide; ++i) {
      if (i < count) hn::StoreU(rows[i], Tag(), reinterpret_cast<T*>(to + i * pitch));
    }
  }

  /// Whole squares, whose columns start at `base + offsets[i]`.
  static HWY_INLINE void turn(const std::byte* base, const std::int64_t* offsets, std::byte* to,
                              std::int64_t pitch) {
    const auto column = [=](int i) HWY_ATTR {
      return hn::LoadU(Narrow(), reinterpret_cast<const T*>(base + offsets[i]));
    };
    turn(column, kSide, to, pitch);
  }

  /// A cache line's worth of each column. The `coming` lines are prefetched a few at a time, so
  /// that memory has requests to serve all the while.
  static HWY_INLINE void turn_lines(const std::byte* base, const std::int64_t* offsets,
                                    Lines coming, std::byte* to, std::int64_t pitch) {
    // Columns that are a power of two apart share one set of the cache. Bytes have more columns to
    // a square than a set has ways, so each of their lines is read just once, into a block.
    constexpr bool kStaged = sizeof(T) == 1;
    alignas(kLineBytes) std::array<std::array<T, kPerLine>, kWidth> block;
    for (int i = 0; kStaged && i < kWidth; ++i) {
      const auto* line = reinterpret_cast<const T*>(base + offsets[i]);
      for (int at = 0; at < kPerLine; at += kWidth) {
        hn::Store(hn::LoadU(Tag(), line + at), Tag(), &block[i][at]);
      }
    }
    HWY_UNROLL(1)
    for (int row = 0; row < kPerLine; row += kSide) {
      HWY_UNROLL(8)
      for (int i = 0; i < kWidth * kSide / kPerLine; ++i)
        prefetch(base, *coming.offsets++ + coming.below);
      const auto column = [&](int i) HWY_ATTR {
        const T* line = kStaged ? block[i].data() : reinterpret_cast<const T*>(base + offsets[i]);
        return hn::LoadU(Narrow(), line + row);
      };
      turn(column, kSide, to + row * pitch, pitch);
    }
  }
};

/// Takes the matrix a strip of neighbouring columns at a time. It has at least a square's rows.
template <class T, int Squares>
HWY_NOINLINE void transpose_tall(const Columns columns, std::byte* to, std::int64_t pitch) {
  using Turn = Turner<T, Squares>;
  constexpr std::int64_t kBytes = sizeof(T);

  // Columns are too short for the hardware to see them coming. Prefetches run only a few lines
  // ahead, since the lines of columns a power of two apart would push each other out of the cache.
  constexpr int kLinesInFlight = 32;
  constexpr std::int64_t kAhead = std::max(kLinesInFlight / Turn::kWidth, 2) * kLineBytes;
  const std::int64_t whole_bytes = columns.height / Turn::kPerLine * kLineBytes;
  const std::int64_t ahead = std::min(kAhead, whole_bytes);
  const std::int64_t columns_ahead =
      kAhead / std::clamp<std::int64_t>(whole_bytes, kLineBytes, kAhead) * Turn::kWidth;
  // The hardware does see columns that share their lines.
  const bool are_apart = whole_bytes != 0 || std::abs(columns.offsets[1]) > kLineBytes;
  // The last strip steps back rather than stick out, and so does the last square of each.
  const std::int64_t last = std::max<std::int64_t>(columns.count - Turn::kWidth, 0);
  for (std::int64_t next = 0; next < columns.count; next += Turn::kWidth) {
    const std::int64_t first = std::min(next, last);
    const std::int64_t* offsets = columns.offsets + first;
    const Lines in_this_strip = {offsets, ahead};
    const Lines in_later_strip = {columns.offsets + std::min(first + columns_ahead, last),
                                  ahead - whole_bytes};
    std::byte* corner = to + first * kBytes;
    std::int64_t row = 0;
    for (; row * kBytes < whole_bytes; row += Turn::kPerLine) {
      Turn::turn_lines(columns.base + row * kBytes, offsets,
                       row * kBytes + ahead < whole_bytes ? in_this_strip : in_later_strip,
                       corner + row * pitch, pitch);
    }
    // A column may end in one line more than those.
    for (int i = 0; are_apart && i < Turn::kWidth; ++i) {
      if (whole_bytes == 0) prefetch(columns.base, in_later_strip.offsets[i]);
      prefetch(columns.base, in_later_strip.offsets[i] + (columns.height - 1) * kBytes);
    }
    for (; row < columns.height; row += Turn::kSide) {
      const std::int64_t top = std::min(row, columns.height - Turn::kSide);
      Turn::turn(columns.base + top * kBytes, offsets, corner + top * pitch, pitch);
    }
  }
}

/// For fewer rows than a square has, whose loads may stick out of the operand.
template <class T>
HWY_NOINLINE void transpose_low(const Columns columns, std::byte* to, std::int64_t pitch) {
  using Turn = Turner<T, 1>;
  const WindowReader reader(columns.readable);
  const std::int64_t last = std::max<std::int64_t>(columns.count - Turn::kWidth, 0);
  for (std::int64_t next = 0; next < columns.count; next += Turn::kWidth) {
    const std::int64_t first = std::min(next, last);
    const auto column = [&](int i) HWY_ATTR {
      return reader.load(typename Turn::Narrow(), columns.base, columns.offsets[first + i]);
    };
    Turn::turn(column, columns.height, to + first * sizeof(T), pitch);
  }
}

template <class T>
void transpose(const Columns& matrix, std::byte* to, std::int64_t pitch) {
  constexpr int kSide = Turner<T, 1>::kSide;
  constexpr int kSquares = HWY_MAX_BYTES >= 2 * kWindowBytes ? 2 : 1;
  Columns columns = matrix;
  // Where the matrix has too few columns for one square, the last stands in for the rest.
  std::array<std::int64_t, kSide> padded;
  if (matrix.count < kSide) {
    for (std::int64_t i = 0; i < kSide; ++i)
      padded[i] = matrix.offsets[std::min(i, matrix.count - 1)];
    columns.offsets = padded.data();
  }
  if (columns.height < kSide) {
    transpose_low<T>(columns, to, pitch);
  } else if (columns.count >= kSquares * kSide) {
    transpose_tall<T, kSquares>(columns, to, pitch);
  } else {
    transpose_tall<T, 1>(columns, to, pitch);
  }
}
#endif

}  // namespace tilecast::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
