// Brings values from one arrangement into another, and keeps the list of moves, buffers and costs.
#pragma once

#include <utility>

#include "ascend/shipped/barriers.h"
#include "ascend/shipped/sweeps.h"
#include "ascend/shipped/wheels.h"

namespace tilecast {
namespace ascend {

/// A value in a buffer.
struct Held {
  int slot;
  int buffer;
  Arrangement layout;
};

class Mover {
 public:
  /// Until the buffers have their places, a Place has a buffer's number as its `operand`.
  std::vector<Move> moves;
  std::vector<Buffer> buffers;
  Rivals rivals = {};
  Cost first = {};  ///< Of a core's first tile.
  Cost later = {};  ///< Of all its others.
  int stage = 0;
  bool clears_all = false;  ///< All of UB must start as zeros.

  Mover(const Recipe& recipe, const Grid& grid, const Wheels& wheels, Count unit)
      : recipe_(recipe), grid_(grid), wheels_(wheels), unit_(unit) {}

  Count bytes_of(const Held& it) const { return recipe_.slots[it.slot].bits / 8; }

  void charge(int wheel, Cost cost) {
    const double turns = wheels_.turns(wheel);
    first = {first.vector + cost.vector, first.scalar + cost.scalar};
    later = {later.vector + turns * cost.vector, later.scalar + turns * cost.scalar};
  }

  Step start_step(int wheel) {
    steps_.push_back(
        {static_cast<std::uint8_t>(now() % kStepNumbers), static_cast<std::uint8_t>(wheel)});
    return steps_.back();
  }

  /// Once the buffers have their places.
  void place_barriers() {
    rivals = find_rivals(buffers);
    int counted = 0;
    for (int wheel = 0; wheel <= wheels_.size(); ++wheel) {
      const int more = count_barriers(steps_, rivals, wheel) - counted;
      charge(wheel, {more * kBarrierCycles, 0});
      counted += more;
    }
  }

  Held make(int slot, const Arrangement& layout, int wheel, int side) {
    buffers.push_back({slot, side, wheel, stage, now(), now()});
    return {slot, static_cast<int>(buffers.size()) - 1, layout};
  }

  /// By something that is due with `wheel`. If that is more often than it changes, it must last.
  void use(const Held& it, Count bytes, int wheel) {
    Buffer& buffer = buffers[it.buffer];
    buffer.bytes = std::max(buffer.bytes, bytes);
    buffer.last = std::max(buffer.last, now());
    buffer.users |= steps_.empty() ? 0 : 1U << steps_.back().number;
    if (wheel < buffer.wheel) buffer.keep();
  }

  void overwrite(const Held& it, Count bytes, int wheel) {
    use(it, bytes, wheel);
    buffers[it.buffer].writers |= 1U << steps_.back().number;
  }

  /// Gives the transpositions room for their lists while it lasts, the most frequent first.
  void keep_lists() {
    int used = 0;
    for (int wheel = 0; wheel <= wheels_.size(); ++wheel) {
      for (Move& move : moves) {
        if (move.kind != Move::Kind::transpose || move.step.wheel != wheel) continue;
        const int lists = (move.bytes == 1 ? 2 : 1) * move.sweeps.main.inner.count;
        const auto turns = static_cast<int>(
            std::max(buffers[move.to.operand].copies, buffers[move.from.operand].copies));
        const double listing = lists * kListingWork;
        first.scalar += listing;
        if (used + turns * lists > kKeptLists) {
          later.scalar += wheels_.turns(wheel) * listing;
          continue;
        }
        later.scalar += std::min<double>(wheels_.turns(wheel), turns - 1) * listing;
        move.lists[0] = static_cast<std::uint8_t>(used);
        move.lists[1] = static_cast<std::uint8_t>(used + (turns - 1) * lists);
        used += turns * lists;
      }
    }
  }

  /// In any arrangement of blocks. Brcb has no bytes, but a transposition can read one row 32
  /// times.
  Held in_blocks(const Held& from) {
    if (from.layout.form == Arrangement::blocks) return from;
    for (const Held& known : known_) {
      if (known.slot == from.slot && known.layout.form == Arrangement::blocks) return known;
    }
    const Count bytes = bytes_of(from);
    const Count pitch = from.layout.strides[grid_.lane()];
    const Count length = pitch != 0 ? pitch : from.layout.count;
    Count lanes = pitch != 0 ? round_up(grid_.size(grid_.lane()), unit_) : kBlockBytes / bytes;
    if (lanes > 8) lanes = round_up(lanes, rows_in_square(bytes));
    const Arrangement to = across_lanes(from.layout, length, lanes);
    if (pitch != 0 || bytes == 1) {
      known_.push_back(transpose(from, to, lanes, length, pitch, lanes));
    } else {
      const Count repeats = divide_up(length, kRepeatBlocks);
      const Fitted spread = {only({{}, loop(repeats, 0, 0), {}, {}}),
                             {static_cast<double>(repeats), 10},
                             {repeats * 8, divide_up(repeats * 8 * bytes, kBlockBytes)}};
      known_.push_back(add(Move::Kind::spread, from, to, spread));
    }
    return known_.back();
  }

  /// `lines` is the outputs' own order, which `to` is if it is not in blocks or packed.
  Held arrange(const Held& from, const Arrangement& to, const Arrangement& lines) {
    if (from.layout.serves_as(to)) return from;
    for (const Held& known : known_) {
      if (known.slot == from.slot && known.layout.serves_as(to)) return known;
    }
    Held it = in_blocks(from);
    if (to.form == Arrangement::blocks || it.layout.axes() == 0) {
      it = expand(it, to);
    } else {
      if (lines.form == Arrangement::lines) it = turn(it, lines);
      if (to.form == Arrangement::packed) it = pack_in_steps(it, to);
    }
    known_.push_back(it);
    return it;
  }

  Held copy(const Held& from, const Arrangement& to, int wheel = kNone) {
    return add(Move::Kind::copy, from, to, fit_copy(from, from.layout, to), wheel);
  }

  Fitted fit_copy(const Held& value, const Arrangement& from, const Arrangement& to) const {
    return SweepFitter(grid_, bytes_of(value), to, {&from}).fit();
  }

 private:
  int now() const { return static_cast<int>(steps_.size()); }
  static std::uint16_t narrow(Count value) { return static_cast<std::uint16_t>(value); }
  static Sweep::Loop loop(Count count, Count to, Count from) {
    return {narrow(count), narrow(to), narrow(from), 0};
  }

  static Sweeps only(const Sweep& sweep) { return {sweep, {}, 0, false}; }
  static Count rows_in_square(Count bytes) { return bytes == 1 ? 32 : 16; }

  /// Lines of `length` elements, each of which has become a row of `lanes`.
  Arrangement across_lanes(const Arrangement& lines, Count length, Count lanes) const {
    Arrangement it = {Arrangement::blocks, lines.strides, lanes, lanes * length};
    for (Count& stride : it.strides) stride *= lanes;
    it.strides[grid_.lane()] = lines.strides[grid_.lane()] != 0 ? 1 : 0;
    return it;
  }

  Held add(Move::Kind kind, const Held& from, const Arrangement& layout, const Fitted& fitted,
           int wheel = kNone) {
    // These leave padding unwritten, which may come to share a word with a byte that matters: in a
    // move, or in a call that takes several elements as one.
    has_gaps_ = has_gaps_ || kind == Move::Kind::transpose || kind == Move::Kind::pack;
    const bool moves_pairs = bytes_of(from) == 1 && kind != Move::Kind::transpose;
    if (!clears_all && has_gaps_ && (moves_pairs || recipe_.granule > 1)) {
      clears_all = true;
      first.vector += kClearingCycles;
    }
    if (wheel == kNone) wheel = buffers[from.buffer].wheel;
    const Step step = start_step(wheel);
    const Held to = make(from.slot, layout, wheel, 1 - buffers[from.buffer].side);
    overwrite(to, fitted.reach[0] * kBlockBytes, wheel);
    use(from, fitted.reach[1] * kBlockBytes, wheel);
    moves.push_back({kind,
                     static_cast<std::uint8_t>(bytes_of(from)),
                     {kKeptLists, kKeptLists},
                     step,
                     {0, 0, narrow(to.buffer)},
                     {0, 0, narrow(from.buffer)},
                     fitted.sweeps});
    charge(wheel, {fitted.cost.vector, fitted.cost.scalar + kMoveWork});
    return to;
  }

  Arrangement without(Arrangement it, int axis) const {
    const Count gone = std::exchange(it.strides[axis], 0);
    for (Count& stride : it.strides) stride /= stride > gone ? grid_.size(axis) : 1;
    it.count /= grid_.size(axis);
    return it;
  }

  /// In one sweep, or with the outermost new axis last if that takes fewer and longer calls.
  Held expand(Held from, const Arrangement& to) {
    if (from.layout.serves_as(to)) return from;
    const unsigned missing = to.axes() & ~from.layout.axes() & ~(1U << grid_.lane());
    if (to.form == Arrangement::blocks && missing != 0) {
      int last = kTileAxes;
      while ((missing >> last & 1) == 0) --last;
      const Arrangement before = without(to, last);
      const double at_once = fit_copy(from, from.layout, to).cost.both();
      if (at_once / static_cast<double>(grid_.size(last)) + fit_copy(from, before, to).cost.both() +
              kMoveWork <
          at_once)
        from = expand(from, before);
    }
    return copy(from, to);
  }

  /// The pitches are in elements. Eight rows of words are done as 16, two squares at a time.
  Held transpose(const Held& from, const Arrangement& to, Count rows, Count columns,
                 Count from_pitch, Count to_pitch) {
    const Count bytes = bytes_of(from);
    const Count in_block = kBlockBytes / bytes;
    const Count from_row = from_pitch / in_block;
    const Count to_row = to_pitch / in_block;
    const Count height = rows == 8 ? 8 : rows_in_square(bytes);
    const Count width = rows == 8 ? 2 : 1;
    const Count down = divide_up(rows, height);
    const Count along = divide_up(columns, width * in_block);
    Sweep sweep = {loop(0, bytes == 4 ? to_row : 2 * to_row, from_row),
                   loop(down, height / in_block, height * from_row),
                   loop(along, width * to_pitch, width),
                   rows == 8 ? loop(0, 8, 1) : loop(0, bytes == 4 ? 1 : to_row, 8 * from_row)};
    if (down > kMostRepeats || (along > down && along <= kMostRepeats))
      std::swap(sweep.repeats, sweep.inner);
    // The card adds the strides even before a lone repeat.
    if (sweep.repeats.count == 1) sweep.repeats = loop(1, 0, 0);
    const Cost cost = {static_cast<double>((bytes == 1 ? 8 : 2) * down * along),
                       (bytes == 1 ? 2 : 1) * sweep.inner.count * kTransposeWork};
    return add(Move::Kind::transpose, from, to,
               {only(sweep),
                cost,
                {along * width * to_pitch, (down * height - 1) * from_row + along * width}});
  }

  /// From blocks to lines.
  Held turn(const Held& from, const Arrangement& lines) {
    const Count pitch = lines.strides[grid_.lane()];
    const Count lanes = round_up(grid_.size(grid_.lane()), unit_);
    const Held full = expand(from, across_lanes(lines, pitch, lanes));
    return transpose(full, lines, pitch, lanes, lanes, pitch);
  }

  /// The stride from row to row, if a row is the axes below `first` and the others follow evenly.
  Count row_stride(const Arrangement& from, const Arrangement& to, int first) const {
    while (first < grid_.rank() && to.strides[first] == 0) ++first;
    for (int axis = first; axis < grid_.rank(); ++axis) {
      if (from.strides[axis] * to.strides[first] != from.strides[first] * to.strides[axis])
        return kNone;
    }
    return first < grid_.rank() ? from.strides[first] : 0;
  }

  /// GatherMask can itself repeat a block along a row, or a row down all the rows.
  Held pack(Held from, const Arrangement& to) {
    const bool is_turned = grid_.lane() != 0;
    const unsigned axes = from.layout.axes();
    int first = is_turned ? grid_.lane() : 1;
    while (!is_turned && (axes & ((2U << first) - 1)) == 0) ++first;
    if (row_stride(from.layout, to, first) == kNone)
      from = expand(from, grid_.in_blocks((to.axes() >> first << first) | (axes & 1), unit_));
    Count rows = 1;
    for (int axis = first; axis < grid_.rank(); ++axis)
      rows *= to.strides[axis] != 0 ? grid_.size(axis) : 1;
    const Count bytes = bytes_of(from);
    const Count length = to.count / rows * bytes;
    const Count stride = row_stride(from.layout, to, first) * bytes / kBlockBytes;
    const Count step = is_turned ? 1 : from.layout.strides[0];
    Fitted it = {only({loop(length / 2, 0, step), loop(rows, 0, stride), {}, {}}),
                 {static_cast<double>(2 * rows * divide_up(length, 256)), kCountedCallWork},
                 {divide_up(to.count * bytes, kBlockBytes),
                  (rows - 1) * stride + (step != 0 ? divide_up(length, kBlockBytes) : 1)}};
    if (length % 2 != 0 || length / 2 > UINT16_MAX) it.cost.vector = kImpossible;
    return add(Move::Kind::pack, from, to, it);
  }

  /// Once the inner axes fill whole blocks, Copy can do the outer ones at less cost.
  Held pack_in_steps(const Held& from, const Arrangement& to) {
    int outer = 1;
    while (outer < grid_.rank() && to.strides[outer] * bytes_of(from) % kBlockBytes != 0) ++outer;
    Arrangement small = to;
    for (int axis = outer; axis < grid_.rank(); ++axis) {
      if (small.strides[axis] != 0 && from.layout.strides[axis] == 0) small = without(small, axis);
    }
    const bool is_column = (from.layout.axes() & ((2U << outer) - 1)) == 0;
    if (small.count == to.count || is_column) return pack(from, to);
    const auto as_blocks = [&](Arrangement it) {
      std::fill(it.strides.begin() + 1, it.strides.begin() + outer, 0);
      return Arrangement{Arrangement::blocks, it.strides, to.strides[outer], it.count};
    };
    const Held packed = pack(from, small);
    return {from.slot, expand({from.slot, packed.buffer, as_blocks(small)}, as_blocks(to)).buffer,
            to};
  }

  const Recipe& recipe_;
  const Grid& grid_;
  const Wheels& wheels_;
  Count unit_;
  bool has_gaps_ = false;
  std::vector<Step> steps_;
  std::vector<Held> known_;
};

}  // namespace ascend
}  // namespace tilecast
