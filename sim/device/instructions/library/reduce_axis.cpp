// Sum, and the reductions by pattern.
#include "tilecast_sim/reduce_axis.h"

#include <cmath>

#include "sim/device/instructions/library/scratch_sizes.h"
#include "sim/device/instructions/library/support.h"
#include "sim/device/instructions/types.h"
#include "sim/device/instructions/vector/elements.h"
#include "tilecast_sim/scratch_sizes.h"

namespace tilecast_sim {
namespace {

/// The source, as `lines` lines of `length` elements, each of which makes one result.
struct Lines {
  explicit Lines(const AxisReduction& it)
      : element(lanewise::element_width(it.type) / 8),
        lines(it.of_columns ? it.columns : it.rows),
        length(it.of_columns ? it.rows : it.columns),
        line_stride(element * (it.of_columns ? 1 : it.pitch)),
        stride(element * (it.of_columns ? it.pitch : 1)) {}

  std::uint64_t offset(std::uint64_t line, std::uint64_t i) const {
    return line * line_stride + i * stride;
  }

  std::uint64_t element;
  std::uint64_t lines;
  std::uint64_t length;
  std::uint64_t line_stride;
  std::uint64_t stride;
};

template <class T>
T join_pair(AscendC::ReduceType operation, T first, T second) {
  const auto a = static_cast<float>(first);
  const auto b = static_cast<float>(second);
  if (operation == AscendC::ReduceType::SUM) return static_cast<T>(a + b);
  return std::isnan(b) || (operation == AscendC::ReduceType::MAX ? b > a : b < a) ? second : first;
}

template <class T>
void reduce_lines(const Core& core, const AxisReduction& it, const Lines& source) {
  const bool saturates = std::is_same_v<T, half> && core.registers.saturates_floats;
  std::vector<T> values(source.length);
  for (std::uint64_t line = 0; line < source.lines; ++line) {
    for (std::uint64_t i = 0; i < values.size(); ++i)
      values[i] = load<T>(core.ub(it.src.address + source.offset(line, i)));
    for (std::size_t gap = 1; gap < values.size(); gap *= 2) {
      for (std::size_t i = 0; i + gap < values.size(); i += 2 * gap) {
        values[i] = join_pair(it.operation, values[i], values[i + gap]);
        if (saturates && it.operation == AscendC::ReduceType::SUM)
          values[i] = static_cast<T>(saturated_half(values[i]));
      }
    }
    if (saturates) values[0] = static_cast<T>(saturated_half(values[0]));
    store(core.ub(it.dst.address + line * sizeof(T)), values[0]);
  }
}

void reduce_wholes(const Core& core, const AxisReduction& it, const Lines& source) {
  using lanewise::Whole;
  for (std::uint64_t line = 0; line < source.lines; ++line) {
    const auto at = [&](std::uint64_t i) {
      return lanewise::load_whole(it.type, core.ub(it.src.address + source.offset(line, i)), 0);
    };
    Whole result = at(0);
    for (std::uint64_t i = 1; i < source.length; ++i) {
      if (it.operation == AscendC::ReduceType::SUM) {
        result += at(i);
      } else if ((at(i) > result) == (it.operation == AscendC::ReduceType::MAX)) {
        result = at(i);
      }
    }
    lanewise::store_whole(it.type, core.ub(it.dst.address), line, result, false);
  }
}

bool has_whole_rows(Core& core, const AxisReduction& it, std::uint64_t element, Site site) {
  if (it.rows != 0 && it.columns != 0 && it.columns <= it.pitch &&
      (it.pitch * element % kBlockBytes == 0 ||
       (it.by_pattern && core.architecture().has_vector_registers)))
    return true;
  core.error(Check::bad_parameter, site, "{} has {} rows of {} elements, {} elements apart",
             it.name, it.rows, it.columns, it.pitch)
      .fix("give it at least one element, and pad each row to a multiple of 32 bytes");
  return false;
}

/// The bytes of temporary space that the vendor's routine touches. It never looks at their number.
std::uint64_t touched_scratch(const AxisReduction& it, std::uint64_t element) {
  const bool is_long = it.columns * element > kRepeatBytes;
  if (!it.by_pattern) return is_long ? row_scratch(it.columns, element) : 0;
  if (it.of_columns && it.rows == 1) return 0;
  const bool is_sum = it.operation == AscendC::ReduceType::SUM;
  if (it.of_columns || !is_sum || !is_long)
    return pattern_scratch(is_sum, it.of_columns, it.rows, it.columns, element);
  // Rows are summed in groups, whose spaces start only a repeat apart for each row.
  constexpr std::uint64_t kGroup = 248;
  const std::uint64_t row = folded_length(it.columns) * element;
  const std::uint64_t before = (it.rows - 1) / kGroup * kGroup;
  const std::uint64_t last_end = before * kRepeatBytes + (it.rows - before) * row;
  return before == 0 ? last_end
                     : std::max(last_end, (before - kGroup) * kRepeatBytes + kGroup * row);
}

void leave_mask_of(Core& core, const AxisReduction& it, std::uint64_t element, Site site) {
  core.registers.reset_mask({it.name, site});
  const std::uint64_t repeats = repeats_for(it.columns * element);
  if (!it.by_pattern && repeats > 1) core.registers.set_mask({repeats, 0}, {it.name, site, true});
}

}  // namespace

void reduce_axis(const AxisReduction& reduction, Site site) {
  Core& core = Core::enter(site);
  const AxisReduction& it = reduction;
  if (it.by_pattern) core.require_call("reduction by pattern", site);
  const Lines source(it);
  if (!has_whole_rows(core, it, source.element, site)) return;
  const Bursts written = {it.dst.address, source.lines * source.element};
  const Bursts read = {it.src.address, it.columns * source.element, it.rows,
                       it.pitch * source.element};
  // The routine keeps its partial results in the source if it may, and else in temporary space.
  Local work = it.src;
  Bursts spoilt = read;
  const std::uint64_t bytes =
      core.architecture().has_vector_registers ? 0 : touched_scratch(it, source.element);
  const bool has_work = bytes != 0;
  if (has_work && !it.spoils_source) {
    const std::optional<Local> space = find_scratch(core, it.scratch, bytes, it.name, site);
    if (!space) return;
    work = *space;
    spoilt = {work.address, bytes};
  }
  const std::array accesses = {
      core.access("dst", Mode::write, it.dst, {&written, 1}),
      core.access("src", Mode::read, it.src, {&read, 1}),
      core.access(it.spoils_source ? "src" : "sharedTmpBuffer", Mode::write, work, {&spoilt, 1})};
  forbid_overlap(core, it.name, accesses[0], accesses[1], site);
  for (std::size_t i = 0; has_work && !it.spoils_source && i < 2; ++i)
    forbid_overlap(core, it.name, accesses[i], accesses[2], site);
  const FlowsBy flows([&](std::vector<Flow>& list) {
    for (std::uint64_t row = 0; row < it.rows; ++row) {
      const std::uint64_t from = read.begin + row * read.stride;
      const std::uint64_t to = written.begin + row * source.element;
      if (it.of_columns) {
        add_move(list, accesses[0], written.begin, accesses[1], from, read.length, source.element);
      } else {
        list.push_back(flow_of(accesses[0], {to, to + source.element}, accesses[1],
                               {from, from + read.length}));
      }
    }
    if (has_work)
      spoilt.for_each(accesses[2].allowed,
                      [&](Range bytes) { list.push_back(undefined(accesses[2], bytes)); });
  });
  leave_mask_of(core, it, source.element, site);
  // About one instruction for each row.
  if (!issue_within_ub(core, {it.name,
                              site,
                              Pipe::vector,
                              it.of_columns ? Family::add : Family::reduce,
                              {accesses.data(), has_work ? 3U : 2U},
                              &flows,
                              repeats_for(read.length),
                              it.columns,
                              it.rows,
                              true,
                              has_work}))
    return;
  if (lanewise::is_integer(it.type)) return reduce_wholes(core, it, source);
  if (it.type == Type::bf16) return reduce_lines<bfloat16_t>(core, it, source);
  require_type(it.name, it.type, {Type::f16, Type::f32});
  (it.type == Type::f16 ? reduce_lines<half> : reduce_lines<float>)(core, it, source);
}

}  // namespace tilecast_sim
