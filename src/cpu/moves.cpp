#include "cpu/moves.h"

#include <algorithm>
#include <cstring>

#include "core/integers.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/moves.cpp"
#include <hwy/foreach_target.h>  // Includes this file once per instruction set.

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "cpu/kernel-inl.h"
#include "cpu/transpose-inl.h"
#include "cpu/window-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilecast::cpu::HWY_NAMESPACE {
namespace {

/// Wider vectors would mostly be wasted on short rows, and split across lines more often.
template <class T>
using MoveTag = hn::CappedTag<T, 32 / sizeof(T)>;
constexpr int kMoveBytes = static_cast<int>(hn::MaxLanes(MoveTag<std::uint8_t>()));

template <int Bytes>
HWY_INLINE void copy_fixed(const std::byte* from, std::byte* to) {
  if constexpr (Bytes == kMoveBytes) {
    const MoveTag<std::uint8_t> tag;
    hn::StoreU(hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(from)), tag,
               reinterpret_cast<std::uint8_t*>(to));
  } else {
    std::memcpy(to, from, Bytes);
  }
}

/// Copies exactly `bytes`, at least `Chunk`, by letting the last chunk overlap the one before.
template <int Chunk, bool OneChunk>
HWY_INLINE void copy_piece(const std::byte* from, std::int64_t bytes, std::byte* to) {
  copy_fixed<Chunk>(from, to);
  if constexpr (!OneChunk) {
    if constexpr (Chunk == 32) {
      for (std::int64_t at = Chunk; at < bytes - Chunk; at += Chunk) {
        copy_fixed<Chunk>(from + at, to + at);
      }
    }
    copy_fixed<Chunk>(from + bytes - Chunk, to + bytes - Chunk);
  }
}

template <int Chunk, bool OneChunk, bool Packing>
HWY_INLINE void move_pieces(const std::byte* from, std::int64_t bytes, Level inner, Level outer,
                            std::byte* to) {
  std::int64_t packed = 0;
  for (std::int64_t i = 0; i < outer.size; ++i) {
    for (std::int64_t j = 0; j < inner.size; ++j, packed += bytes) {
      const std::int64_t apart = i * outer.stride + j * inner.stride;
      copy_piece<Chunk, OneChunk>(from + (Packing ? apart : packed), bytes,
                                  to + (Packing ? packed : apart));
    }
  }
}

template <int Chunk, bool Packing>
void move(const std::byte* from, std::int64_t bytes, Level inner, Level outer, std::byte* to) {
  if (bytes == Chunk) {
    move_pieces<Chunk, true, Packing>(from, Chunk, inner, outer, to);
  } else {
    move_pieces<Chunk, false, Packing>(from, bytes, inner, outer, to);
  }
}

template <bool Packing>
constexpr std::array<Collect, 6> kMovers = {&move<1, Packing>,  &move<2, Packing>,
                                            &move<4, Packing>,  &move<8, Packing>,
                                            &move<16, Packing>, &move<32, Packing>};

/// Each row is written in whole vectors; the next one overwrites the excess.
template <class T>
void repeat(const std::byte* from, Level elements, std::int64_t times, std::byte* to) {
  const MoveTag<T> tag;
  auto* row = reinterpret_cast<T*>(to);
  for (std::int64_t i = 0; i < elements.size; ++i, row += times) {
    T value;
    std::memcpy(&value, from + i * elements.stride, sizeof value);
    const auto vector = hn::Set(tag, value);
    for (std::int64_t at = 0; at < times; at += hn::MaxLanes(tag))
      hn::StoreU(vector, tag, row + at);
  }
}

#if HWY_TARGET != HWY_SCALAR
/// With a `Vectors` of 0, the pattern may have any length. Otherwise it stays in registers.
template <int Vectors>
HWY_INLINE void shuffle_windows(const std::byte* from, Level windows, const Pattern& pattern,
                                Extent readable, std::byte* to) {
  const MoveTag<std::uint8_t> tag;
  const std::int64_t bytes = pattern.bytes;
  hn::Vec<decltype(tag)> held[std::max(Vectors, 1)];
  for (int i = 0; i < Vectors; ++i) held[i] = hn::Load(tag, pattern.picks.data() + i * kMoveBytes);
  auto* target = reinterpret_cast<std::uint8_t*>(to);
  const auto expand = [&](auto window) HWY_ATTR {
    HWY_UNROLL(4)
    for (int i = 0; i < Vectors; ++i) {
      hn::StoreU(hn::TableLookupBytes(window, held[i]), tag, target + i * kMoveBytes);
    }
    for (std::int64_t at = 0; Vectors == 0 && at < bytes; at += kMoveBytes) {
      const auto picks = hn::Load(tag, pattern.picks.data() + at);
      hn::StoreU(hn::TableLookupBytes(window, picks), tag, target + at);
    }
    target += bytes;
  };
  const WindowReader reader(readable);
  const std::int64_t first = -pattern.lead;
  const std::int64_t last = first + (windows.size - 1) * windows.stride;
  if (reader.holds(from, first) && reader.holds(from, last)) {
    for (std::int64_t i = 0; i < windows.size; ++i) {
      expand(WindowReader::load_whole(tag, from + first + i * windows.stride));
    }
    return;
  }
  for (std::int64_t i = 0; i < windows.size; ++i) {
    expand(reader.load(tag, from, first + i * windows.stride));
  }
}

void shuffle(const std::byte* from, Level windows, const Pattern& pattern, Extent readable,
             std::byte* to) {
  switch (divide_up(pattern.bytes, kMoveBytes)) {
    case 1:
      return shuffle_windows<1>(from, windows, pattern, readable, to);
    case 2:
      return shuffle_windows<2>(from, windows, pattern, readable, to);
    case 3:
      return shuffle_windows<3>(from, windows, pattern, readable, to);
    default:
      return shuffle_windows<0>(from, windows, pattern, readable, to);
  }
}
#endif

void finish_streaming() { hwy::FlushStream(); }

}  // namespace

const Moves* moves_here() {
  using std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;
  static constexpr Moves kMoves = {
    kMovers<true>,
    kMovers<false>,
    {&repeat<uint8_t>, &repeat<uint16_t>, &repeat<uint32_t>, &repeat<uint64_t>},
#if HWY_TARGET != HWY_SCALAR
    {&transpose<uint8_t>, &transpose<uint16_t>, &transpose<uint32_t>, &transpose<uint64_t>},
    &shuffle,
#else
    {},
    nullptr,
#endif
    make_kernel<formula::Input<0>, PlainLanes<uint8_t>, kNoneHeld>(),
    &finish_streaming
  };
  return &kMoves;
}

}  // namespace tilecast::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tilecast::cpu {

HWY_EXPORT(moves_here);

const Moves& moves() { return *HWY_DYNAMIC_DISPATCH(moves_here)(); }

}  // namespace tilecast::cpu
#endif
