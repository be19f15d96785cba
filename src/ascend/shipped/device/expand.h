// Broadcasts within UB. These move bits, so they know elements only by their width.
#pragma once

#include "ascend/shipped/device/basics.h"

namespace tilecast {
namespace ascend {

/// Makes `start`, `start + 1` and so on. CreateVecIndex takes an instruction and a barrier for each
/// block and then for each repeat, so it makes only the first block, and doubling does the rest.
TILECAST_DEVICE void count_from(const LocalTensor<float>& to, float start, uint32_t count) {
  constexpr uint32_t kInBlock = kBlockBytes / sizeof(float);
  // That block is stored by the scalar unit, which must wait for earlier vector work on it.
  const auto event = static_cast<event_t>(GetTPipePtr()->FetchEventID(AscendC::HardEvent::V_S));
  AscendC::SetFlag<AscendC::HardEvent::V_S>(event);
  AscendC::WaitFlag<AscendC::HardEvent::V_S>(event);
  AscendC::CreateVecIndex(to, start, smaller(count, kInBlock));
  for (uint32_t made = kInBlock; made < count; made *= 2) {
    AscendC::Adds(to[made], to, static_cast<float>(static_cast<int32_t>(made)),
                  smaller(made, count - made));
    settle();
  }
}

/// Fills in `count` entries of a table's first line, from entry `first`.
TILECAST_DEVICE void make_entries(const LocalTensor<int32_t>& entries, const Table& table,
                                  uint32_t first, uint32_t count, uint32_t length,
                                  const Bytes& scratch) {
  const LocalTensor<float> index = view<float>(scratch, 0);
  const LocalTensor<float> quotient =
      index[blocks_for(count * sizeof(float)) * (kBlockBytes / sizeof(float))];
  const LocalTensor<int32_t> whole = quotient.ReinterpretCast<int32_t>();
  // The vector unit divides only floats. With a half added, rounding cannot cross a whole number.
  count_from(index, static_cast<float>(static_cast<int32_t>(first)) + 0.5F, count);
  AscendC::Duplicate(entries, table.first, count);
  settle();
  // A line's padding repeats its last element, to stay within the source.
  AscendC::Mins(index, index, static_cast<float>(static_cast<int32_t>(length)) - 0.5F, count);
  settle();
  for (int32_t i = 0; i < table.term_count; ++i) {
    AscendC::Muls(quotient, index, table.terms[i].reciprocal, count);
    settle();
    AscendC::Cast(whole, quotient, RoundMode::CAST_FLOOR, count);
    settle();
    AscendC::Muls(whole, whole, table.terms[i].weight, count);
    settle();
    AscendC::Add(entries, entries, whole, count);
    settle();
  }
}

/// The byte offsets by which Gather makes `lines` lines, or the first `width` elements of a single
/// one. One table serves every tile.
TILECAST_DEVICE void make_table(const Tiling& tiling, const Table& table, uint32_t lines,
                                uint32_t width, const Bytes& work) {
  const LocalTensor<int32_t> entries = view<int32_t>(work, table.at);
  for (uint32_t first = 0; first < width; first += kTableChunk) {
    make_entries(entries[first], table, first, smaller(kTableChunk, width - first),
                 tiling.row * tiling.piece, work[tiling.tables_end]);
  }
  for (uint32_t done = 1; done < lines; done *= 2) {
    AscendC::Adds(entries[done * tiling.pitch], entries,
                  table.line_weight * static_cast<int32_t>(done),
                  smaller(done, lines - done) * tiling.pitch);
    settle();
  }
}

/// Fills each line with one of `values`. Brcb makes a block of each, which Copy then reads over and
/// over.
template <class T>
TILECAST_DEVICE void spread_column(const LocalTensor<T>& to, const LocalTensor<T>& values,
                                   const LocalTensor<T>& blocks, uint32_t lines, uint32_t pitch) {
  constexpr uint32_t kInBlock = kBlockBytes / sizeof(T);
  constexpr uint32_t kInRepeat = kRepeatBytes / sizeof(T);
  AscendC::Brcb(blocks, values, static_cast<uint8_t>((lines + 7) / 8),
                AscendC::BrcbRepeatParams(1, 8));
  settle();
  // Repeats run along a line or down the lines, whichever takes fewer instructions.
  const uint32_t along = pitch / kInRepeat > lines ? pitch / kInRepeat : 0;
  for (uint32_t line = 0; line < lines; ++line) {
    for (uint32_t done = 0; done < along; done += kMostRepeats) {
      AscendC::Copy(to[line * pitch + done * kInRepeat], blocks[line * kInBlock],
                    uint64_t{kInRepeat}, static_cast<uint8_t>(smaller(kMostRepeats, along - done)),
                    AscendC::CopyRepeatParams(1, 0, 8, 0));
    }
  }
  const auto pitch_in_blocks = static_cast<uint16_t>(lines == 1 ? 0 : pitch / kInBlock);
  for (uint32_t at = along * kInRepeat; at < pitch; at += kInRepeat) {
    AscendC::Copy(to[at], blocks, uint64_t{smaller(kInRepeat, pitch - at)},
                  static_cast<uint8_t>(lines), AscendC::CopyRepeatParams(1, 0, pitch_in_blocks, 1));
  }
  settle();
}

/// The bits by which GatherMask keeps the first `times` elements of each block, or pair of blocks.
template <class T>
TILECAST_DEVICE void make_pattern(const LocalTensor<T>& pattern, uint32_t times) {
  const uint32_t blocks = blocks_for(times * sizeof(T));
  if (blocks > kMostPatternBlocks) return;
  uint32_t bits = 0xFFFFFFFFU >> (32 - times);
  for (uint32_t period = blocks * kBlockBytes / sizeof(T); period < 32; period *= 2)
    bits |= bits << period;
  AscendC::Duplicate(pattern.template ReinterpretCast<uint32_t>(), bits, kBlockBytes / 4);
  settle();
}

/// Puts each of `values` `times` times in a row. Brcb makes a block or two of each, and GatherMask
/// packs as much of that as is wanted. For longer rows, it reads one block over and over.
template <class T>
TILECAST_DEVICE void stretch(const LocalTensor<T>& to, const LocalTensor<T>& values,
                             const LocalTensor<T>& blocks, const LocalTensor<T>& pattern,
                             uint32_t count, uint32_t times) {
  constexpr uint8_t kEveryElement = 7;
  const bool has_pattern = blocks_for(times * sizeof(T)) <= kMostPatternBlocks;
  const auto each = static_cast<uint16_t>(has_pattern ? blocks_for(times * sizeof(T)) : 1);
  for (uint32_t done = 0; done < count; done += kStretchBlocks / each) {
    const auto now = static_cast<uint16_t>(smaller(kStretchBlocks / each, count - done));
    const auto repeats = static_cast<uint8_t>((now + 7) / 8);
    for (uint32_t block = 0; block < each; ++block) {
      AscendC::Brcb(blocks[block * kBlockBytes / sizeof(T)], values[done], repeats,
                    AscendC::BrcbRepeatParams(each, static_cast<uint16_t>(8 * each)));
    }
    settle();
    uint64_t kept = 0;
    if (has_pattern) {
      AscendC::GatherMask(to[done * times], blocks, pattern, false, 0,
                          AscendC::GatherMaskParams(1, static_cast<uint16_t>(repeats * each), 8, 0),
                          kept);
    } else {
      AscendC::GatherMask(to[done * times], blocks, kEveryElement, true, times,
                          AscendC::GatherMaskParams(0, now, 1, 0), kept);
    }
    settle();
  }
}

/// Repeats the first `made` elements until there are `wanted`.
template <class T>
TILECAST_DEVICE void repeat_start(const LocalTensor<T>& tile, uint32_t made, uint32_t wanted) {
  for (; made < wanted; made *= 2) copy_blocks(tile[made], tile, smaller(made, wanted - made));
}

TILECAST_DEVICE uint32_t distinct_lines(const Tiling& tiling, const InputTiling& input) {
  return input.repeats_line ? 1 : tiling.lines;
}

/// Makes what `expand` will need for every tile.
template <class T>
TILECAST_DEVICE void prepare_to_expand(const Tiling& tiling, const InputTiling& input,
                                       const Bytes& work) {
  if (input.expansion == Expansion::gather)
    make_table(tiling, input.table, distinct_lines(tiling, input), input.period, work);
  if (input.expansion == Expansion::stretch)
    make_pattern(view<T>(work, input.table.at), input.stretch);
}

/// Makes a full tile from the compact elements, even at an edge, since later tiles may keep it.
/// They lie in `compact`, after the input's slack.
template <class T>
TILECAST_DEVICE void expand(const Tiling& tiling, const InputTiling& input,
                            const LocalTensor<T>& tile, const LocalTensor<T>& compact,
                            uint32_t shortfall, const Bytes& work) {
  const uint32_t lines = distinct_lines(tiling, input);
  if (input.expansion == Expansion::column && lines == 1) {  // One value, for all the lines.
    spread_column(tile, compact, view<T>(work, tiling.blocks_at), 1, tiling.lines * tiling.pitch);
    return;
  }
  if (input.expansion == Expansion::column) {
    spread_column(tile, compact, view<T>(work, tiling.blocks_at), lines, tiling.pitch);
  } else if (input.expansion == Expansion::stretch) {
    stretch(tile, compact, view<T>(work, tiling.blocks_at), view<T>(work, input.table.at),
            tiling.row * tiling.piece / input.stretch, input.stretch);
  } else if (input.expansion == Expansion::gather) {
    // On A2 the count is cut to 255 repeats. No tile that fits in UB with its table has that many.
    AscendC::Gather(tile, compact, view<uint32_t>(work, input.table.at),
                    static_cast<uint32_t>(input.slack - shortfall * sizeof(T)),
                    lines * input.period);
    settle();
    repeat_start(tile, input.period, tiling.pitch);
  }
  repeat_start(tile, lines * tiling.pitch, tiling.lines * tiling.pitch);
}

}  // namespace ascend
}  // namespace tilecast
