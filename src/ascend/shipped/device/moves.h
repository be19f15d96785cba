// The instructions that broadcast and rearrange values in UB. They move bits, so they know elements
// only by their width.
#pragma once

#include "ascend/shipped/device/sweeps.h"

namespace tilecast {
namespace ascend {

__aicore__ inline uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

struct Copying {
  template <class Tensor>
  __aicore__ inline void run(const Tensor& to, const Tensor& from, const Tensor& /*unused*/,
                             uint64_t mask, const Sweep& it) {
    AscendC::Copy(
        to, from, mask, static_cast<uint8_t>(it.repeats.count),
        AscendC::CopyRepeatParams(it.blocks.to, it.blocks.a, it.repeats.to, it.repeats.a));
  }
};

/// Makes a block of each element. The sweep's repeats are those of Brcb.
template <class T>
__aicore__ inline void spread(const Sweep& sweep, const AscendC::LocalTensor<T>& to,
                              const AscendC::LocalTensor<T>& from) {
  constexpr uint32_t kAtOnce = 254;  // An even number keeps the source aligned.
  for (uint32_t done = 0; done < sweep.repeats.count; done += kAtOnce) {
    AscendC::Brcb(to[done * kRepeatBlocks * kBlockBytes / sizeof(T)], from[done * kRepeatBlocks],
                  static_cast<uint8_t>(smaller(kAtOnce, sweep.repeats.count - done)),
                  AscendC::BrcbRepeatParams(1, kRepeatBlocks));
  }
}

/// Drops the padding from the end of each row. The sweep's first count is in elements.
template <class T>
__aicore__ inline void pack(const Sweep& sweep, const AscendC::LocalTensor<T>& to,
                            const AscendC::LocalTensor<T>& from) {
  constexpr uint8_t kEveryElement = 7;
  uint64_t kept = 0;
  AscendC::GatherMask(to, from, kEveryElement, true, sweep.blocks.count,
                      AscendC::GatherMaskParams(static_cast<uint8_t>(sweep.blocks.a),
                                                sweep.repeats.count, sweep.repeats.a, 0),
                      kept);
}

/// The 16 addresses of one side of a transposition, which has two strides.
template <bool InPairs>
__aicore__ inline void list_rows(uint64_t* list, uint64_t at, uint32_t step, uint32_t apart) {
  step *= kBlockBytes;
  apart *= kBlockBytes;
  constexpr int32_t kStep = InPairs ? 2 : 1;
  constexpr int32_t kApart = InPairs ? 1 : 8;
  for (int32_t i = 0; i < 8; ++i) {
    list[0] = at;
    list[kApart] = at + apart;
    list += kStep;
    at += step;
  }
}

template <class T>
__aicore__ inline void transpose_strip(const Sweep& it, uint64_t* to, uint64_t* from, bool is_low,
                                       bool is_right) {
  AscendC::TransDataTo5HD<T>(
      to, from,
      AscendC::TransDataTo5HDParams(is_low, is_right, static_cast<uint8_t>(it.repeats.count),
                                    it.repeats.to, it.repeats.a));
}

struct Lists {
  uint64_t to[16], from[16];
};

/// Transposes strips of squares, and keeps the lists of addresses for the next tiles.
class Transposer {
 public:
  /// The sweep's blocks and its outer loop have the strides of the lists. A square of bytes is done
  /// in four quarters, from two pairs of lists.
  template <class T>
  __aicore__ inline void run(const Sweep& it, uint64_t to, uint64_t from, uint32_t first_list) {
    constexpr uint32_t kPairs = sizeof(T) == 1 ? 2 : 1;
    const bool is_kept = first_list != kKeptLists;
    const bool is_listed = (listed_ >> first_list & 1) != 0;
    Lists* lists = lists_ + first_list;
    for (uint32_t strip = 0; strip < it.inner.count; ++strip) {
      if (!is_listed) {
        list<kPairs>(it, lists, to + strip * it.inner.to * kBlockBytes,
                     from + strip * it.inner.a * kBlockBytes);
        listed_ |= is_kept ? 1U << first_list : 0;
      }
      transpose_strip<T>(it, lists->to, lists->from, false, false);
      if (kPairs == 2) {
        transpose_strip<T>(it, lists[1].to, lists->from, false, true);
        transpose_strip<T>(it, lists->to, lists[1].from, true, false);
        transpose_strip<T>(it, lists[1].to, lists[1].from, true, true);
      }
      lists += is_kept ? kPairs : 0;
    }
  }

 private:
  template <uint32_t Pairs>
  static __aicore__ inline void list(const Sweep& it, Lists* lists, uint64_t to, uint64_t from) {
    for (uint32_t pair = 0; pair < Pairs; ++pair) {
      list_rows<true>(lists[pair].to, to, it.blocks.to, it.outer.to);
      list_rows<false>(lists[pair].from, from, it.blocks.a, it.outer.a);
      to += 8 * kBlockBytes * it.blocks.to;
      from += 16 * kBlockBytes * it.blocks.a;
    }
  }

  Lists lists_[kKeptLists + 2];  ///< The last are for those that found no room.
  uint32_t listed_ = 0;
};

__aicore__ inline void run_move(const Move& move, const AscendC::LocalTensor<uint16_t>& to,
                                const AscendC::LocalTensor<uint16_t>& from, Transposer& transposer,
                                uint32_t turns) {
  const Sweep& sweep = move.sweeps.main;
  switch (move.kind) {
    case Move::Kind::copy:
      return run_sweeps(Copying(), move.sweeps, to, from, from);
    case Move::Kind::pack:
      return pack(sweep, to, from);
    case Move::Kind::spread:
      if (move.bytes == 2) return spread(sweep, to, from);
      return spread(sweep, to.ReinterpretCast<uint32_t>(), from.ReinterpretCast<uint32_t>());
    case Move::Kind::transpose: {
      const auto to_at = (uint64_t)to.GetPhyAddr();
      const auto from_at = (uint64_t)from.GetPhyAddr();
      const uint32_t list = move.lists[(turns & (move.to.operand | move.from.operand)) != 0];
      if (move.bytes == 1) return transposer.run<uint8_t>(sweep, to_at, from_at, list);
      if (move.bytes == 2) return transposer.run<uint16_t>(sweep, to_at, from_at, list);
      return transposer.run<uint32_t>(sweep, to_at, from_at, list);
    }
  }
}

}  // namespace ascend
}  // namespace tilecast
