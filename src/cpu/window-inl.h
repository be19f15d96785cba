// Short copies, and loads of 16 bytes that are safe at the very ends of an operand.

#if defined(TILECAST_CPU_WINDOW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILECAST_CPU_WINDOW_INL_H
#undef TILECAST_CPU_WINDOW_INL_H
#else
#define TILECAST_CPU_WINDOW_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cstring>

#include "cpu/moves.h"

HWY_BEFORE_NAMESPACE();
namespace tilecast::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// In the widest vectors that fit, which a `memcpy` would not use.
template <int Bytes>
HWY_INLINE void copy_fixed(const std::byte* from, std::byte* to) {
  if constexpr (Bytes <= kWindowBytes || HWY_MAX_BYTES <= kWindowBytes) {
    std::memcpy(to, from, Bytes);
  } else {
    const hn::CappedTag<std::uint8_t, Bytes> tag;
    for (std::size_t at = 0; at < Bytes; at += hn::MaxLanes(tag)) {
      hn::StoreU(hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(from + at)), tag,
                 reinterpret_cast<std::uint8_t*>(to + at));
    }
  }
}

#if HWY_TARGET != HWY_SCALAR
class WindowReader {
 public:
  explicit WindowReader(Extent readable)
      : begin_(readable.begin),
        size_(readable.end - readable.begin),
        whole_windows_(std::max<std::int64_t>(size_ - kWindowBytes + 1, 0)) {}

  /// Whether all of the window at `base + offset` may be read.
  HWY_INLINE bool holds(const std::byte* base, std::int64_t offset) const {
    return static_cast<std::uint64_t>(base - begin_ + offset) < whole_windows_;
  }

  /// That window, in each 16 bytes of the vector. Bytes that may not be read are 0.
  template <class Tag>
  HWY_INLINE hn::Vec<Tag> load(Tag tag, const std::byte* base, std::int64_t offset) const {
    if (HWY_LIKELY(holds(base, offset))) return load_whole(tag, base + offset);
    return load_whole(tag, clipped(begin_, size_, base - begin_ + offset).data());
  }

  template <class Tag>
  static HWY_INLINE hn::Vec<Tag> load_whole(Tag tag, const std::byte* from) {
    const hn::Repartition<std::uint8_t, Tag> bytes;
    const auto* data = reinterpret_cast<const std::uint8_t*>(from);
    if constexpr (hn::MaxLanes(bytes) == kWindowBytes) {
      return hn::BitCast(tag, hn::LoadU(bytes, data));
    } else {
      return hn::BitCast(tag, hn::LoadDup128(bytes, data));
    }
  }

 private:
  static HWY_NOINLINE std::array<std::byte, kWindowBytes> clipped(const std::byte* begin,
                                                                  std::int64_t size,
                                                                  std::int64_t at) {
    std::array<std::byte, kWindowBytes> window{};
    for (std::int64_t i = 0; i < kWindowBytes; ++i) {
      if (at + i >= 0 && at + i < size) window[i] = begin[at + i];
    }
    return window;
  }

  const std::byte* begin_;
  std::int64_t size_;
  std::uint64_t whole_windows_;
};
#endif

}  // namespace tilecast::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
