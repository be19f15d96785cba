#include "cpu/panel.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "cpu/offsets.h"

namespace tilecast::cpu {
namespace {

using Span = Panel::Span;

/// How a tile of an input is laid out in a panel, and which of its spans make up a matrix.
class PanelPlan {
 public:
  enum class Use : std::uint8_t { other, column, row };

  PanelPlan(const Pass& pass, const Tiling& tiling, int input)
      : unit(pass.element_bytes(input)), bytes(unit) {
    for (int axis = 0; axis < pass.rank(); ++axis) add_axis(pass, tiling, input, axis);
    // A few elements that stay together move as one.
    const Span& first = spans[0];
    if (count > 1 && first.from == unit && first.is_whole && first.size * unit <= 8 &&
        std::has_single_bit(static_cast<std::uint64_t>(first.size))) {
      unit *= first.size;
      std::shift_left(spans.begin(), spans.begin() + count--, 1);
    }
    dense = count > 1 && spans[0].from != unit ? find_unused(unit) : kNone;
  }

  /// Lets the columns and the rows take in more spans, the shorter side first.
  void choose_sides() {
    constexpr std::int64_t kLongSideBytes = 4 * kLineBytes;
    add_column(0);
    add_row(dense);
    while (true) {
      const int column = width * unit < kLongSideBytes ? next_column() : kNone;
      const bool columns_are_thin = width * unit < kWindowBytes;
      const int row = height * unit < kLongSideBytes && !columns_are_thin ? next_row() : kNone;
      if (column != kNone && (row == kNone || width <= height)) {
        add_column(column);
      } else if (row != kNone) {
        add_row(row);
      } else {
        return;
      }
    }
  }

  static constexpr int kNone = -1;

  std::int64_t unit;  ///< The bytes that move together.
  std::int64_t bytes;
  Extents steps;
  int count = 0;
  std::array<Span, kMaxAxes> spans;  ///< In the panel's order.
  int dense;                         ///< The span along which the input is dense.

  std::array<Use, kMaxAxes> uses{};
  std::array<Level, kMaxAxes> column_levels;  ///< With their steps in the input.
  std::array<Level, kMaxAxes> row_levels;     ///< With their steps in the panel.
  std::size_t column_count = 0;
  std::size_t row_count = 0;
  int last_column = kNone;
  int last_row = kNone;
  std::int64_t width = 1;
  std::int64_t height = 1;

 private:
  void add_axis(const Pass& pass, const Tiling& tiling, int input, int axis) {
    const std::int64_t from = pass.step(axis, input);
    const std::int64_t size = tiling.extent[axis];
    // Lines of the panel that lie a power of two apart would share a few sets of the cache.
    if (axis >= tiling.run.row_axes() && bytes % (4 * kLineBytes) == 0) bytes += kLineBytes;
    steps[axis] = from == 0 ? 0 : bytes;
    if (from == 0 || size == 1) return;
    Span span = {axis, 1, size, size == pass.size(axis), from, bytes};
    bytes *= size;
    if (count > 0) {
      const Span& last = spans[count - 1];
      if (last.is_whole && from == last.from * last.size && span.to == last.to * last.size) {
        span = {axis, last.size, last.size * size, span.is_whole, last.from, last.to};
        --count;
      }
    }
    spans[count++] = span;
  }

  int find_unused(std::int64_t from) const {
    for (int i = 1; i < count; ++i) {
      if (spans[i].from == from && uses[i] == Use::other) return i;
    }
    return kNone;
  }

  int next_column() const {
    const int next = last_column + 1;
    const bool follows = next < count && spans[last_column].is_whole && uses[next] == Use::other &&
                         spans[next].to == width * unit;
    return follows ? next : kNone;
  }

  int next_row() const { return spans[last_row].is_whole ? find_unused(height * unit) : kNone; }

  void add_column(int span) {
    uses[last_column = span] = Use::column;
    column_levels[column_count++] = {spans[span].size, spans[span].from};
    width *= spans[span].size;
  }

  void add_row(int span) {
    uses[last_row = span] = Use::row;
    row_levels[row_count++] = {spans[span].size, spans[span].to};
    height *= spans[span].size;
  }
};

Transpose choose_transpose(const PanelPlan& plan) {
  const Transposes& ways = moves().transposes[size_class(plan.unit)];
  if (plan.width * plan.unit < kWindowBytes) return ways.interleave;
  const bool columns_follow = plan.column_count == 1 && plan.spans[plan.last_row].is_whole &&
                              plan.spans[0].from == plan.height * plan.unit;
  return plan.height * plan.unit < kWindowBytes && columns_follow ? ways.deinterleave : ways.any;
}

}  // namespace

bool is_worth_a_panel(const Pass& pass, const Tiling& tiling, int input) {
  constexpr std::int64_t kLeastBytes = 256;
  if (moves().shuffle == nullptr) return false;
  PanelPlan plan(pass, tiling, input);
  if (plan.dense == PanelPlan::kNone || plan.bytes < kLeastBytes) return false;
  // Spreading one element over a whole move hides the cost of fetching it alone.
  std::int64_t repeated = pass.element_bytes(input);
  for (int axis = 0; pass.stride(axis, input) == 0; ++axis) repeated *= pass.size(axis);
  if (repeated >= kMoveBytes) return false;

  plan.choose_sides();
  if (plan.width * plan.height * plan.unit < 2 * kWindowBytes) return false;
  // Thin rows are written too far, which only the next row may make good.
  const bool rows_follow =
      plan.spans[plan.last_column].is_whole && plan.spans[plan.dense].to == plan.width * plan.unit;
  return plan.width * plan.unit >= kWindowBytes || rows_follow;
}

Panel::Panel(const Pass& pass, const Tiling& tiling, int input, Scratch& scratch)
    : rank_(pass.rank()) {
  PanelPlan plan(pass, tiling, input);
  plan.choose_sides();
  transpose_ = choose_transpose(plan);
  const Span& column = plan.spans[plan.last_column];
  const Span& row = plan.spans[plan.last_row];
  columns_ = {column.axis, plan.width / column.size * column.inner};
  rows_ = {row.axis, plan.height / row.size * row.inner};
  matrices_ = {};
  matrices_.columns =
      list_offsets({plan.column_levels.data(), plan.column_count}, 0, scratch).data();
  // The thin ways need only the first rows, and there may be very many.
  if (plan.width * plan.unit < kWindowBytes) plan.row_levels[0].size = 1;
  matrices_.rows = list_offsets({plan.row_levels.data(), plan.row_count}, 0, scratch).data();
  matrices_.readable = extent_of(pass, input);

  auto* others = scratch.take<Span>(plan.count);
  std::size_t count = 0;
  for (int i = 0; i < plan.count; ++i) {
    if (plan.uses[i] == PanelPlan::Use::other) others[count++] = plan.spans[i];
  }
  others_ = {others, count};
  bytes_ = plan.bytes + kMoveBytes;
  data_ = scratch.take(bytes_);
  std::copy_n(plan.steps.begin(), pass.rank(), steps_.begin());
}

bool Panel::fill(const std::byte* from, const Extents& extents) {
  if (from == held_ &&
      std::equal(extents.begin(), extents.begin() + rank_, held_extents_.begin())) {
    return false;
  }
  held_ = from;
  std::copy_n(extents.begin(), rank_, held_extents_.begin());
  matrices_.width = columns_.count(extents);
  matrices_.height = rows_.count(extents);
  fill_span(static_cast<int>(others_.size()) - 1, from, extents, data_);
  return true;
}

void Panel::fill_span(int span, const std::byte* from, const Extents& extents, std::byte* to) {
  if (span < 0) {
    matrices_.count = 1;
    transpose_(matrices_, from, to);
    return;
  }
  const Span& other = others_[span];
  const std::int64_t size = other.inner * extents[other.axis];
  if (span == 0) {
    matrices_.count = size;
    matrices_.from_step = other.from;
    matrices_.to_step = other.to;
    transpose_(matrices_, from, to);
    return;
  }
  for (std::int64_t i = 0; i < size; ++i) {
    fill_span(span - 1, from + i * other.from, extents, to + i * other.to);
  }
}

}  // namespace tilecast::cpu
