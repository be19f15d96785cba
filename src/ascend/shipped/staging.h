// How one operand gets into the shape of a tile: its DMA, and what the vector unit does after it.
// Host code. C++14, like tiling.h.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "ascend/shipped/tiling.h"
#include "core/integers.h"

namespace tilecast {
namespace ascend {

/// The shape of a tile.
struct Box {
  int cut;  ///< The axis that lines take a piece of. With -1, a line is one element.
  std::int64_t row;
  std::int64_t piece;
  int across;  ///< The axis that the lines follow. With -1, there is one.
  std::int64_t lines;
  std::int64_t pitch;

  std::int64_t length() const { return row * piece; }
  std::int64_t elements() const { return pitch * lines; }
};

class Staging {
 public:
  Staging(const Plan& plan, const Box& box, int operand, std::int64_t element_bytes)
      : plan_(plan), box_(box), operand_(operand), element_bytes_(element_bytes) {}

  /// Whether DMA alone can put each line in its place.
  bool arrives_as_lines() const {
    std::int64_t expected = 1;
    for (int axis = 0; axis <= box_.cut; expected *= plan_.axes[axis++].size) {
      if (stride(axis) != expected) return false;
    }
    return line_stride() == 0 || is_one_burst() ||
           (line_stride() >= box_.length() && box_.pitch * element_bytes_ % kBlockBytes == 0);
  }

  /// Gives the elements staged.
  std::int64_t stage_as_lines(Transfer& transfer) const {
    transfer.level_count = 0;
    add(transfer, {1, 1, narrow(box_.row), Span::whole});
    add(transfer,
        {box_.row, static_cast<std::uint32_t>(box_.row), narrow(box_.piece), Span::piece});
    const Level lines = {line_stride(), static_cast<std::uint32_t>(box_.pitch), narrow(box_.lines),
                         Span::lines};
    if (is_one_burst()) add(transfer, lines);
    end_burst(transfer, &lines, is_one_burst() || line_stride() == 0 ? 0 : 1);
    return line_stride() == 0 ? box_.pitch : box_.elements();
  }

  void stage(InputTiling& input, std::int64_t value_bytes) const {
    input.repeats_line = box_.lines > 1 && line_stride() == 0;
    input.expansion = Expansion::none;
    input.period = narrow(period(value_bytes));
    const std::int64_t staged =
        arrives_as_lines() ? stage_as_lines(input.transfer) : stage_to_expand(input, value_bytes);
    input.staged = static_cast<std::uint32_t>(std::min<std::int64_t>(staged, kFarTooMany));
  }

 private:
  /// More than any UB holds, and few enough that sums of them cannot overflow.
  enum : std::int64_t { kFarTooMany = 1 << 24 };

  struct TileAxis {
    Level level;
    int axis;
  };

  static std::uint16_t narrow(std::int64_t size) { return static_cast<std::uint16_t>(size); }
  static void add(Transfer& transfer, const Level& level) {
    transfer.levels[transfer.level_count++] = level;
  }

  std::int64_t stride(int axis) const { return plan_.axes[axis].stride[operand_]; }
  std::int64_t line_stride() const { return box_.lines > 1 ? stride(box_.across) : 0; }

  /// A short piece would leave a gap between lines in UB, but then they have one in GM too.
  bool is_one_burst() const {
    const bool has_whole_piece = box_.cut < 0 || box_.piece == plan_.axes[box_.cut].size;
    return has_whole_piece && line_stride() == box_.length() && box_.pitch == box_.length();
  }

  /// Adds the levels outside the burst. DMA counts the first itself, unless its gap is too long.
  void end_burst(Transfer& transfer, const Level* outer, int count) const {
    transfer.levels_in_burst = transfer.level_count;
    if (count == 0 || std::abs(outer[0].stride) * element_bytes_ > UINT32_MAX)
      add(transfer, {0, 0, 1, Span::whole});
    for (int i = 0; i < count; ++i) add(transfer, outer[i]);
  }

  /// The tile's axes along which the operand moves, by rising stride.
  int list_axes(TileAxis* axes) const {
    int count = 0;
    const auto insert = [&](int axis, std::int64_t size, Span span) {
      if (stride(axis) == 0 || size == 1) return;
      int at = count++;
      for (; at > 0 && std::abs(axes[at - 1].level.stride) > std::abs(stride(axis)); --at)
        axes[at] = axes[at - 1];
      axes[at] = {{stride(axis), 0, narrow(size), span}, axis};
    };
    for (int axis = 0; axis < box_.cut; ++axis) insert(axis, plan_.axes[axis].size, Span::whole);
    if (box_.cut >= 0) insert(box_.cut, box_.piece, Span::piece);
    if (box_.across >= 0) insert(box_.across, box_.lines, Span::lines);
    return count;
  }

  /// Stages the distinct elements in the operand's own order, so that DMA gets its longest bursts.
  std::int64_t stage_to_expand(InputTiling& input, std::int64_t value_bytes) const {
    const std::int64_t block = kBlockBytes / element_bytes_;
    TileAxis axes[kMostLineAxes + 1];
    const int count = list_axes(axes);
    input.transfer.level_count = 0;
    std::int64_t staged = 1;
    int inner = 0;
    // Each burst is padded to a block anyway, so a gap within that block is as cheap to read as to
    // skip.
    for (; inner < count && std::abs(axes[inner].level.stride) <= round_up(staged, block);
         ++inner) {
      Level& level = axes[inner].level;
      level.staged_stride = static_cast<std::uint32_t>(std::abs(level.stride));
      staged += std::abs(level.stride) * (level.size - 1);
      add(input.transfer, level);
    }
    staged = round_up(staged, block);
    // The longest of the rest is left to DMA, which makes the fewest copies.
    for (int i = inner + 1; i < count; ++i) {
      if (axes[i].level.size > axes[inner].level.size) std::swap(axes[i], axes[inner]);
    }
    Level outer[kMostLineAxes + 1];
    for (int i = inner; i < count; ++i) {
      axes[i].level.staged_stride = static_cast<std::uint32_t>(staged);
      staged *= axes[i].level.size;
      outer[i - inner] = axes[i].level;
    }
    end_burst(input.transfer, outer, count - inner);
    const bool is_column = count == 0 || (count == 1 && axes[0].level.span == Span::lines &&
                                          line_stride() == 1 && box_.lines <= kMostRepeats);
    input.stretch = narrow(stretch());
    input.expansion = is_column            ? Expansion::column
                      : input.stretch != 0 ? Expansion::stretch
                                           : Expansion::gather;
    if (input.expansion == Expansion::gather && staged < kFarTooMany)
      describe_table(axes, count, value_bytes, input.table);
    return staged;
  }

  /// How many times each element comes in a row, if a line is just dense elements so stretched and
  /// that is quicker than Gather. Otherwise 0.
  std::int64_t stretch() const {
    std::int64_t times = 1;
    int axis = 0;
    while (axis < box_.cut && stride(axis) == 0) times *= plan_.axes[axis++].size;
    for (std::int64_t expected = 1; axis <= box_.cut; expected *= plan_.axes[axis++].size) {
      if (stride(axis) != expected) return 0;
    }
    return times > 2 && line_stride() == 0 ? times : 0;
  }

  /// A line that merely repeats its row starts over, at the start of a block, after this much.
  std::int64_t period(std::int64_t value_bytes) const {
    constexpr std::int64_t kLeastGathered = 128;  // Fewer take less time than starting a copy.
    if (box_.cut < 0 || stride(box_.cut) != 0 || line_stride() != 0) return box_.pitch;
    std::int64_t unit = box_.row;
    while (unit * value_bytes % kBlockBytes != 0) unit *= 2;
    return std::min(round_up(kLeastGathered, unit), box_.pitch);
  }

  /// Digit k of a line's index is floor(i / size[k]) less a multiple of the next such quotient, so
  /// an offset that is linear in the digits is linear in the quotients too.
  void describe_table(const TileAxis* axes, int count, std::int64_t value_bytes,
                      Table& table) const {
    std::int64_t steps[kMostLineAxes] = {};
    table.first = 0;
    table.line_weight = 0;
    for (int i = 0; i < count; ++i) {
      const Level& level = axes[i].level;
      const auto step = static_cast<std::int32_t>(level.staged_stride * value_bytes);
      if (level.stride < 0) table.first += step * (level.size - 1);
      if (level.span == Span::lines) {
        table.line_weight = level.stride < 0 ? -step : step;
      } else {
        steps[axes[i].axis] = level.stride < 0 ? -step : step;
      }
    }
    table.term_count = 0;
    std::int64_t period = 1;
    for (int axis = 0; axis <= box_.cut; period *= plan_.axes[axis++].size) {
      const std::int64_t weight =
          steps[axis] - (axis > 0 ? steps[axis - 1] * plan_.axes[axis - 1].size : 0);
      if (weight == 0) continue;
      table.terms[table.term_count++] = {1.0F / static_cast<float>(period),
                                         static_cast<std::int32_t>(weight)};
    }
  }

  const Plan& plan_;
  const Box& box_;
  int operand_;
  std::int64_t element_bytes_;
};

}  // namespace ascend
}  // namespace tilecast
