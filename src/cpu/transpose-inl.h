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

#include "cpu/moves.h"
#include "cpu/window-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilecast::cpu::HWY_NAMESPACE {

#if HWY_TARGET != HWY_SCALAR
/// A strip of neighbouring columns, as many as one square has.
template <class T>
class Strip {
 public:
  static constexpr int kSide = kWindowBytes / sizeof(T);

  /// Where the matrix has too few columns, the last one stands in for the rest.
  HWY_INLINE Strip(const Columns& columns, std::int64_t first) {
    HWY_UNROLL(16)
    for (int i = 0; i < kSide; ++i) {
      starts_[i] = columns.base + columns.offsets[std::min(first + i, columns.count - 1)];
    }
  }

  HWY_INLINE void prefetch_at(std::int64_t row) const {
    HWY_UNROLL(16)
    for (int i = 0; i < kSide; ++i) prefetch(starts_[i], row * kBytes);
  }

  HWY_INLINE void write_square(std::int64_t row, std::byte* to, std::int64_t pitch) const {
    Square square;
    HWY_UNROLL(16)
    for (int i = 0; i < kSide; ++i) {
      square[i] = hn::LoadU(Tag(), reinterpret_cast<const T*>(starts_[i]) + row);
    }
    flip(square);
    HWY_UNROLL(16)
    for (int i = 0; i < kSide; ++i) store(square[i], to + (row + i) * pitch);
  }

  /// For the last rows, fewer than a square has.
  HWY_INLINE void write_rest(const Columns& columns, std::int64_t row, std::byte* to,
                             std::int64_t pitch) const {
    const WindowReader reader(columns.readable);
    Square square;
    HWY_UNROLL(16)
    for (int i = 0; i < kSide; ++i) square[i] = reader.load(Tag(), starts_[i], row * kBytes);
    flip(square);
    for (int i = 0; i < columns.height - row; ++i) store(square[i], to + (row + i) * pitch);
  }

 private:
  static constexpr std::int64_t kBytes = sizeof(T);
  using Tag = hn::Full128<T>;
  using Square = std::array<hn::Vec<Tag>, kSide>;

  static HWY_INLINE void store(hn::Vec<Tag> row, std::byte* to) {
    hn::StoreU(row, Tag(), reinterpret_cast<T*>(to));
  }

  /// Each round is a perfect shuffle, and log2(side) of those make a transpose.
  static HWY_INLINE void flip(Square& square) {
    HWY_UNROLL(4)
    for (int round = 0; round < size_class(kSide); ++round) {
      const Square old = square;
      HWY_UNROLL(8)
      for (int i = 0; i < kSide / 2; ++i) {
        square[2 * i] = hn::InterleaveLower(Tag(), old[i], old[i + kSide / 2]);
        square[2 * i + 1] = hn::InterleaveUpper(Tag(), old[i], old[i + kSide / 2]);
      }
    }
  }

  std::array<const std::byte*, kSide> starts_;
};

template <class T>
void transpose(const Columns& matrix, std::byte* to, std::int64_t pitch) {
  constexpr std::int64_t kSide = Strip<T>::kSide;
  constexpr std::int64_t kPerLine = kLineBytes / sizeof(T);
  // Columns are too short for the hardware to see them coming.
  constexpr std::int64_t kColumnsAhead = std::max<std::int64_t>(kSide, 8);
  const Columns columns = matrix;  // A copy, which no store can be taken to change.
  const std::int64_t whole = columns.height / kSide * kSide;
  for (std::int64_t next = 0; next < columns.count; next += kSide) {
    // The last strip steps back, because its overrun would land on rows that are already written.
    const std::int64_t first = std::min(next, std::max<std::int64_t>(columns.count - kSide, 0));
    const Strip<T> strip(columns, first);
    const Strip<T> coming(columns, first + kColumnsAhead);
    std::byte* corner = to + first * sizeof(T);
    for (std::int64_t row = 0; row < whole; row += kSide) {
      if (row % kPerLine == 0) coming.prefetch_at(row);
      strip.write_square(row, corner, pitch);
    }
    coming.prefetch_at(columns.height - 1);
    if (whole < columns.height) strip.write_rest(columns, whole, corner, pitch);
  }
}
#endif

}  // namespace tilecast::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
