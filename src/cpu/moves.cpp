#include "cpu/moves.h"

#include <algorithm>
#include <cstring>

#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/moves.cpp"
#include <hwy/foreach_target.h>  // Includes this file once per instruction set.

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "cpu/thin-inl.h"
#include "cpu/transpose-inl.h"
#include "cpu/window-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilecast::cpu::HWY_NAMESPACE {
namespace {

using MoveTag = hn::CappedTag<std::uint8_t, kMoveBytes>;
constexpr int kVectorBytes = static_cast<int>(hn::MaxLanes(MoveTag()));

template <int Bytes, bool Packing>
void copy(std::span<const Move> moves, const std::byte* from, std::byte* to) {
  HWY_UNROLL(4)
  for (const Move move : moves) {
    copy_fixed<Bytes>(from + (Packing ? move.spread() : move.packed()),
                      to + (Packing ? move.packed() : move.spread()));
  }
}

template <bool Packing>
constexpr std::array<Copy, 6> kCopies = {&copy<1, Packing>, &copy<2, Packing>,  &copy<4, Packing>,
                                         &copy<8, Packing>, &copy<16, Packing>, &copy<32, Packing>};

#if HWY_TARGET != HWY_SCALAR
void shuffle(std::span<const Move> moves, const Picks* picks, const std::byte* from,
             std::byte* to) {
  HWY_UNROLL(4)
  for (const Move move : moves) {
    const auto window = WindowReader::load_whole(MoveTag(), from + move.spread());
    const auto* places = reinterpret_cast<const std::uint8_t*>(picks) + move.picks();
    auto* target = reinterpret_cast<std::uint8_t*>(to) + move.packed();
    for (int at = 0; at < kMoveBytes; at += kVectorBytes) {
      hn::StoreU(hn::TableLookupBytes(window, hn::Load(MoveTag(), places + at)), MoveTag(),
                 target + at);
    }
  }
}

template <class T>
constexpr Transposes kTransposes = {&transpose<T>, &interleave<T>, &deinterleave<T>};
#endif

void stream(const std::byte* from, std::int64_t lines, std::byte* to) {
  const hn::CappedTag<std::uint32_t, kLineBytes / sizeof(std::uint32_t)> tag;
  constexpr std::int64_t kPerLine = kLineBytes / sizeof(std::uint32_t);
  const auto* source = reinterpret_cast<const std::uint32_t*>(from);
  auto* target = reinterpret_cast<std::uint32_t*>(to);
  for (; lines > 0; --lines, source += kPerLine, target += kPerLine) {
    HWY_UNROLL(4)
    for (std::int64_t at = 0; at < kPerLine; at += hn::MaxLanes(tag)) {
      hn::Stream(hn::Load(tag, source + at), tag, target + at);
    }
  }
}

void finish_streaming() { hwy::FlushStream(); }

}  // namespace

const Moves* moves_here() {
  using std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;
  static constexpr Moves kMoves = {
    kCopies<true>,
    kCopies<false>,
#if HWY_TARGET != HWY_SCALAR
    {kTransposes<uint8_t>, kTransposes<uint16_t>, kTransposes<uint32_t>, kTransposes<uint64_t>},
    &shuffle,
#else
    {},
    nullptr,
#endif
    &stream,
    &finish_streaming,
    HWY_TARGET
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
