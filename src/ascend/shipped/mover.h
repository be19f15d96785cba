// Brings values from one arrangement into another, and keeps the list of moves, buffers and costs.
#pragma once

#include "ascend/shipped/buffers.h"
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

  void tick() { ++now_; }

  Held make(int slot, const Arrangement& layout, int wheel, int side) {
    buffers.push_back({slot, side, wheel, stage, now_, now_});
    return {slot, static_cast<int>(buffers.size()) - 1, layout};
  }

  /// By something that is due with `wheel`. If that is more often than it changes, it must last.
  void use(const Held& it, Count bytes, int wheel) {
    Buffer& buffer = buffers[it.buffer];
    buffer.bytes = std::max(buffer.bytes, bytes);
    buffer.last = std::max(buffer.last, now_);
    if (wheel < buffer.wheel) buffer.keep();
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
      const Fitted spread = {{{}, loop(repeats, 0, 0), {}, {}},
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
      if (to.form == Arrangement::packed) it = pack(it, to, lines);
    }
    known_.push_back(it);
    return it;
  }

  Held copy(const Held& from, const Arrangement& to, int wheel = kNone) {
    return add(Move::Kind::copy, from, to, fit_copy(from, from.layout, to), wheel);
  }

  Fitted fit_copy(const Held& value, const Arrangement& from, const Arrangement& to) const {
    return SweepFitter(grid_, bytes_of(value), to, from, nullptr).fit();
  }

 private:
  static std::uint16_t narrow(Count value) { return static_cast<std::uint16_t>(value); }
  static Sweep::Loop loop(Count count, Count to, Count from) {
    return {narrow(count), narrow(to), narrow(from), 0};
  }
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
    // These leave padding unwritten, which may come to share a word with a byte that matters.
    if (unit_ == 32 && !clears_all && (kind == Move::Kind::transpose || kind == Move::Kind::pack)) {
      clears_all = true;
      first.vector += kClearingCycles;
    }
    tick();
    if (wheel == kNone) wheel = buffers[from.buffer].wheel;
    const Held to = make(from.slot, layout, wheel, recipe_.slots[from.slot].side);
    use(to, fitted.reach[0] * kBlockBytes, wheel);
    use(from, fitted.reach[1] * kBlockBytes, wheel);
    moves.push_back({kind,
                     static_cast<std::uint8_t>(bytes_of(from)),
                     static_cast<std::uint8_t>(wheel),
                     {{}, narrow(to.buffer)},
                     {{}, narrow(from.buffer)},
                     fitted.sweep});
    charge(wheel, {fitted.cost.vector + kBarrierCycles, fitted.cost.scalar + kMoveWork});
    return to;
  }

  /// In one sweep, or with the outermost new axis last if that takes fewer and longer calls.
  Held expand(Held from, const Arrangement& to) {
    if (from.layout.serves_as(to)) return from;
    const unsigned missing = to.axes() & ~from.layout.axes() & ~(1U << grid_.lane());
    if (to.form == Arrangement::blocks && missing != 0) {
      int last = kTileAxes;
      while ((missing >> last & 1) == 0) --last;
      const Arrangement before = grid_.in_blocks(to.axes() & ~(1U << last), unit_);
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
    Fitted it = {
        {loop(0, bytes == 4 ? to_row : 2 * to_row, from_row),
         loop(down, height / in_block, height * from_row), loop(along, width * to_pitch, width),
         rows == 8 ? loop(0, 8, 1) : loop(0, bytes == 4 ? 1 : to_row, 8 * from_row)},
        {},
        {along * width * to_pitch, (down * height - 1) * from_row + along * width}};
    if (along > down) std::swap(it.sweep.repeats, it.sweep.inner);
    const auto calls = static_cast<double>((bytes == 1 ? 4 : 1) * std::min(down, along));
    it.cost = {2 * calls * static_cast<double>(std::max(down, along)), calls * kTransposeWork};
    return add(Move::Kind::transpose, from, to, it);
  }

  /// From blocks to lines.
  Held turn(const Held& from, const Arrangement& lines) {
    const Count pitch = lines.strides[grid_.lane()];
    const Count lanes = round_up(grid_.size(grid_.lane()), unit_);
    const Held full = expand(from, across_lanes(lines, pitch, lanes));
    return transpose(full, lines, pitch, lanes, lanes, pitch);
  }

  /// GatherMask can itself repeat a block along a row, or a row down all the rows.
  Held pack(Held from, const Arrangement& to, const Arrangement& lines) {
    const bool is_turned = lines.form == Arrangement::lines;
    const Count rows = is_turned ? grid_.size(grid_.lane()) : to.count / grid_.size(0);
    const auto row_stride = [&] {
      if (is_turned) return lines.strides[grid_.lane()];
      const std::vector<int> axes = grid_.order(to.strides);
      if (axes.size() < 2) return Count{0};  // A single row.
      for (const int axis : axes) {
        if (axis != 0 && from.layout.strides[axis] !=
                             from.layout.strides[axes[1]] * to.strides[axis] / grid_.size(0))
          return Count{kNone};
      }
      return from.layout.strides[axes[1]];
    };
    if (row_stride() == kNone) from = expand(from, lines);
    const Count bytes = bytes_of(from);
    const Count length = to.count / rows * bytes;
    const Count stride = row_stride() * bytes / kBlockBytes;
    const Count step = is_turned ? 1 : from.layout.strides[0];
    Fitted it = {{loop(length / 2, 0, step), loop(rows, 0, stride), {}, {}},
                 {static_cast<double>(2 * rows * divide_up(length, 256)), kCountedCallWork},
                 {divide_up(to.count * bytes, kBlockBytes),
                  (rows - 1) * stride + (step != 0 ? divide_up(length, kBlockBytes) : 1)}};
    if (length % 2 != 0 || length / 2 > UINT16_MAX) it.cost.vector = kImpossible;
    return add(Move::Kind::pack, from, to, it);
  }

  const Recipe& recipe_;
  const Grid& grid_;
  const Wheels& wheels_;
  Count unit_;
  int now_ = 0;
  std::vector<Held> known_;
};

}  // namespace ascend
}  // namespace tilecast
