// Transposes with one side of less than a window, as from planes to channels last and back. That
// side is padded only to a power of two, by one shuffle for each vector.

#if defined(TILECAST_CPU_THIN_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILECAST_CPU_THIN_INL_H
#undef TILECAST_CPU_THIN_INL_H
#else
#define TILECAST_CPU_THIN_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "cpu/moves.h"
#include "cpu/transpose-inl.h"
#include "cpu/window-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilecast::cpu::HWY_NAMESPACE {

#if HWY_TARGET != HWY_SCALAR
inline constexpr int kThinWindows = std::min(kMostWindows, 2);

/// The shuffle that puts groups of `from_bytes` at a distance of `to_bytes`, in every window.
template <class Tag>
HWY_INLINE auto regrouping(Tag /*tag*/, int from_bytes, int to_bytes) {
  const hn::Repartition<std::uint8_t, Tag> bytes;
  std::array<std::byte, kWindowBytes> places;
  for (int at = 0, group = 0, within = 0; at < kWindowBytes; ++at) {
    places[at] = static_cast<std::byte>((group + within) % kWindowBytes);
    if (++within < to_bytes) continue;
    group += from_bytes;
    within = 0;
  }
  return WindowReader::load_whole(bytes, places.data());
}

template <class Tag, class Places>
HWY_INLINE hn::Vec<Tag> regrouped(Tag tag, hn::Vec<Tag> vector, Places places) {
  const hn::Repartition<std::uint8_t, Tag> bytes;
  return hn::BitCast(tag, hn::TableLookupBytes(hn::BitCast(bytes, vector), places));
}

/// Stores window `Window` of each vector, in rising order.
template <int Window, class Tag, int Count>
HWY_INLINE void store_windows(Tag tag, hn::Vec<Tag> (&vectors)[Count], std::int64_t step,
                              std::int64_t bytes, std::byte* to) {
  using T = hn::TFromD<Tag>;
  const hn::Full128<T> narrow;
  HWY_UNROLL(16)
  for (int i = 0; i < Count; ++i) {
    auto* target = reinterpret_cast<T*>(to + i * step);
    if constexpr (hn::MaxLanes(tag) == kSide<T>) {
      if (i * step < bytes) hn::StoreU(vectors[i], narrow, target);
    } else if constexpr (Window == 0) {
      hn::StoreU(hn::LowerHalf(narrow, vectors[i]), narrow, target);
    } else {
      hn::StoreU(hn::UpperHalf(narrow, vectors[i]), narrow, target);
    }
  }
}

/// With one window, any height will do. With two, the matrices have at least that many rows.
template <class T, int Padded, int Windows>
HWY_NOINLINE void interleave_padded(const Matrices matrices, const std::byte* from, std::byte* to) {
  constexpr int kBytes = sizeof(T);
  constexpr int kRows = Windows * kSide<T>;
  const hn::FixedTag<T, kRows> tag;
  const WindowReader reader(matrices.readable);
  const int row_bytes = static_cast<int>(matrices.width) * kBytes;
  const auto places = regrouping(tag, Padded * kBytes, row_bytes);
  const std::int64_t step = kSide<T> / Padded * row_bytes;
  const std::int64_t last = std::max<std::int64_t>(matrices.height - kRows, 0);
  std::array<std::int64_t, Padded> columns;
  for (int c = 0; c < Padded; ++c) {
    columns[c] = matrices.columns[std::min<std::int64_t>(c, matrices.width - 1)];
  }
  for (std::int64_t i = 0; i < matrices.count; ++i) {
    for (std::int64_t row = 0; row < matrices.height; row += kRows) {
      const std::int64_t top = std::min(row, last);
      const std::byte* base = from + i * matrices.from_step + top * kBytes;
      hn::Vec<decltype(tag)> vectors[Padded];
      HWY_UNROLL(16)
      for (int c = 0; c < Padded; ++c) {
        if constexpr (Windows == 1) {
          vectors[c] = reader.load(tag, base, columns[c]);
        } else {
          const hn::Repartition<std::uint8_t, decltype(tag)> bytes;
          vectors[c] = hn::BitCast(
              tag, hn::LoadU(bytes, reinterpret_cast<const std::uint8_t*>(base + columns[c])));
        }
      }
      riffle<size_class(Padded), decltype(tag)>(tag, vectors);
      HWY_UNROLL(16)
      for (int c = 0; c < Padded; ++c) vectors[c] = regrouped(tag, vectors[c], places);
      std::byte* target = to + i * matrices.to_step + top * row_bytes;
      store_windows<0>(tag, vectors, step, matrices.height * row_bytes, target);
      if constexpr (Windows == 2) store_windows<1>(tag, vectors, step, 0, target + Padded * step);
    }
  }
}

template <class T, int Padded = 2>
void interleave(const Matrices& matrices, const std::byte* from, std::byte* to) {
  if constexpr (Padded < kSide<T>) {
    if (matrices.width > Padded) return interleave<T, 2 * Padded>(matrices, from, to);
  }
  if (matrices.height >= kThinWindows * kSide<T>) {
    interleave_padded<T, Padded, kThinWindows>(matrices, from, to);
  } else {
    interleave_padded<T, Padded, 1>(matrices, from, to);
  }
}

/// The matrices have at least a vector's columns.
template <class T, int Padded>
HWY_NOINLINE void deinterleave_padded(const Matrices matrices, const std::byte* from,
                                      std::byte* to) {
  constexpr int kBytes = sizeof(T);
  constexpr int kColumns = kThinWindows * kSide<T>;
  const hn::FixedTag<T, kColumns> tag;
  const WindowReader reader(matrices.readable);
  const int column_bytes = static_cast<int>(matrices.height) * kBytes;
  const auto places = regrouping(tag, column_bytes, Padded * kBytes);
  const std::int64_t step = kSide<T> / Padded * column_bytes;
  const auto turn_columns = [&](const auto& window, std::byte* target) HWY_ATTR {
    hn::Vec<decltype(tag)> vectors[Padded];
    HWY_UNROLL(16)
    for (int r = 0; r < Padded; ++r) {
      vectors[r] = regrouped(tag, join_windows(tag, window, r, Padded), places);
    }
    riffle<size_class(kSide<T>), decltype(tag)>(tag, vectors);
    HWY_UNROLL(16)
    for (int r = 0; r < Padded; ++r) {
      if (r > Padded / 2 && r >= matrices.height) break;
      hn::StoreU(vectors[r], tag, reinterpret_cast<T*>(target + matrices.rows[r]));
    }
  };
  for (std::int64_t i = 0; i < matrices.count; ++i) {
    for (std::int64_t next = 0; next < matrices.width; next += kColumns) {
      const std::int64_t first = std::min(next, matrices.width - kColumns);
      const std::byte* base = from + i * matrices.from_step + first * column_bytes;
      std::byte* target = to + i * matrices.to_step + first * kBytes;
      const hn::Full128<T> narrow;
      if (HWY_LIKELY(reader.holds(base, (kThinWindows * Padded - 1) * step))) {
        turn_columns([=](int w)
                         HWY_ATTR { return WindowReader::load_whole(narrow, base + w * step); },
                     target);
      } else {
        turn_columns([&](int w) HWY_ATTR { return reader.load(narrow, base, w * step); }, target);
      }
    }
  }
}

template <class T, int Padded = 2>
void deinterleave(const Matrices& matrices, const std::byte* from, std::byte* to) {
  if constexpr (Padded < kSide<T>) {
    if (matrices.height > Padded) return deinterleave<T, 2 * Padded>(matrices, from, to);
  }
  if (matrices.width >= kThinWindows * kSide<T>) {
    deinterleave_padded<T, Padded>(matrices, from, to);
  } else {
    transpose_small<T>(matrices, from, to);
  }
}
#endif

}  // namespace tilecast::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
