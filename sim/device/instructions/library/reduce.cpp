// The reductions.
#include "tilecast_sim/reduce.h"

#include <bit>
#include <cmath>

#include "sim/device/instructions/lanes.h"
#include "sim/device/instructions/library/support.h"
#include "sim/device/instructions/types.h"
#include "sim/device/instructions/vector/elements.h"

namespace tilecast_sim {
namespace {

using AscendC::ReduceOrder;
using AscendC::ReduceType;

struct Result {
  long double value = 0;  ///< It holds 64-bit integers exactly.
  std::uint32_t index = 0;
  bool exists = false;  ///< Some lane was on.
};

/// The source of a reduction, and the arithmetic on it.
class Reducer {
 public:
  Reducer(Core& core, const Reduction& it, const Extent& extent)
      : core_(core),
        it_(it),
        extent_(extent),
        element_(size_of(it)),
        lanes_(kRepeatBytes / element_),
        rows_{it.src.address, kRepeatBytes,
              extent.is_count ? repeats_for(extent.count * element_) : extent.repeats,
              static_cast<std::uint32_t>(it.block_stride),
              static_cast<std::uint32_t>(it.repeat_stride)},
        walk_(core,
              {{"src", Mode::read, it.src, 8 * element_, rows_.block_stride, rows_.repeat_stride}},
              extent) {}

  static std::uint32_t size_of(const Reduction& it) { return lanewise::element_width(it.type) / 8; }

  const Access& access() const { return walk_.access(0); }
  std::uint64_t lanes() const { return lanes_; }
  std::uint64_t repeats() const { return rows_.repeats; }

  std::uint64_t elements() const {
    if (extent_.is_count) return extent_.count;
    return repeats() *
           (std::popcount(extent_.mask[0]) + (lanes_ > 64 ? std::popcount(extent_.mask[1]) : 0));
  }

  std::uint64_t result_bytes() const {
    if (it_.order == ReduceOrder::ORDER_ONLY_VALUE) return element_;
    return it_.order == ReduceOrder::ORDER_ONLY_INDEX ? 4 : 2 * element_;
  }

  bool is_on(std::uint64_t repeat, std::uint64_t lane) const {
    return extent_.is_count ? repeat * lanes_ + lane < extent_.count
                            : (extent_.mask[lane / 64] >> lane % 64 & 1) != 0;
  }

  bool any_on(std::uint64_t repeat, Range lanes) const {
    while (!lanes.empty() && !is_on(repeat, lanes.begin)) ++lanes.begin;
    return !lanes.empty();
  }

  /// Indices count from the start of the repeat.
  Result reduce(std::uint64_t repeat, Range lanes) const {
    std::array<Result, kRepeatBytes / 2> values;
    for (std::uint64_t lane = lanes.begin; lane < lanes.end; ++lane) {
      if (!is_on(repeat, lane)) continue;
      const std::byte* from = core_.ub(rows_.at(repeat, lane * element_));
      values[lane - lanes.begin] = {value_at(from), static_cast<std::uint32_t>(lane), true};
    }
    Result result = tree({values.data(), lanes.size()});
    result.value = limited(result.value);
    return result;
  }

  /// Joins neighbours, then neighbouring results, and so on.
  Result tree(std::span<Result> values) const {
    for (std::size_t gap = 1; gap < values.size(); gap *= 2) {
      for (std::size_t i = 0; i + gap < values.size(); i += 2 * gap)
        values[i] = join(values[i], values[i + gap]);
    }
    return values[0];
  }

  /// Of equals the first wins, and a NaN beats any number.
  Result join(const Result& a, const Result& b) const {
    if (!a.exists || !b.exists) return a.exists ? a : b;
    if (it_.operation == ReduceType::SUM) {
      if (is_integer()) {
        const std::uint64_t wrapped = bits({a.value}) + bits({b.value});
        return {value_at(&wrapped), 0, true};
      }
      const float sum = static_cast<float>(a.value) + static_cast<float>(b.value);
      return {element_ == 2 ? limited(static_cast<float>(half(sum))) : sum, 0, true};
    }
    const bool is_better = it_.operation == ReduceType::MAX ? b.value > a.value : b.value < a.value;
    return is_better || (std::isnan(b.value) && !std::isnan(a.value)) ? b : a;
  }

  void list_flows(const Access& to, Range result, const Access& from, std::uint64_t repeat,
                  Range lanes, std::vector<Flow>& flows) const {
    Range run;
    for (std::uint64_t lane = lanes.begin; lane < lanes.end; ++lane) {
      if (!is_on(repeat, lane)) continue;
      const std::uint64_t address = rows_.at(repeat, lane * element_);
      if (address != run.end || run.empty()) {
        if (!run.empty()) flows.push_back(flow_of(to, result, from, run));
        run.begin = address;
      }
      run.end = address + element_;
    }
    if (!run.empty()) flows.push_back(flow_of(to, result, from, run));
  }

  void write(std::uint64_t address, const Result& result) const {
    const std::uint64_t value = bits(result);
    const std::uint64_t index = element_ == 2 ? result.index & 0xFFFF : result.index;
    const bool index_leads =
        it_.order == ReduceOrder::ORDER_INDEX_VALUE || it_.order == ReduceOrder::ORDER_ONLY_INDEX;
    const bool is_pair = it_.order < ReduceOrder::ORDER_ONLY_VALUE;
    std::memcpy(core_.ub(address), index_leads ? &index : &value,
                is_pair ? element_ : result_bytes());
    if (is_pair) std::memcpy(core_.ub(address + element_), index_leads ? &value : &index, element_);
  }

  /// For GetAccVal and GetReduceMaxMinCount.
  void remember(const Result& result) const {
    if (it_.operation == ReduceType::SUM) {
      core_.registers.sum = bits(result);
    } else {
      core_.registers.extreme = bits(result) | std::uint64_t{result.index} << 32;
    }
  }

 private:
  bool is_integer() const { return lanewise::is_integer(it_.type); }

  long double value_at(const void* from) const {
    if (is_integer()) return static_cast<long double>(lanewise::load_whole(it_.type, from, 0));
    return lanewise::load_real(it_.type, from, 0);
  }

  long double limited(long double value) const {
    if (it_.type != Type::f16 || !core_.registers.saturates_floats) return value;
    return saturated_half(static_cast<float>(value));
  }

  std::uint64_t bits(const Result& result) const {
    std::uint64_t bits = 0;
    if (is_integer()) {
      lanewise::store_whole(it_.type, &bits, 0, static_cast<lanewise::Whole>(result.value), false);
    } else {
      lanewise::store_real(it_.type, &bits, 0, static_cast<double>(result.value));
    }
    return bits;
  }

  Core& core_;
  const Reduction& it_;
  Extent extent_;
  std::uint32_t element_;
  std::uint64_t lanes_;
  Rows rows_;
  Walk walk_;
};

bool check_range(Core& core, const Reduction& it, const char* what, std::int64_t value, Site site) {
  if (value >= 0 && value <= 0xFFFF) return true;
  core.error(Check::bad_parameter, site, "{} has {} {}, which must be from 0 to 65535", it.name,
             what, value)
      .fix("check the order of the arguments, which differs between reductions");
  return false;
}

/// How the vendor's ReduceSum, ReduceMax or ReduceMin goes about a call. Each first reduces whole
/// repeats into the work buffer, but a counted sum is a single instruction.
class Stages {
 public:
  Stages(const Reduction& it, const Extent& extent, std::uint64_t lanes)
      : is_sum_(it.operation == ReduceType::SUM),
        has_index_(!is_sum_ && it.order == ReduceOrder::ORDER_VALUE_INDEX),
        is_counted_(it.lanes.form == Lanes::Form::count),
        has_tail_(extent.is_count && extent.count > lanes && extent.count % lanes != 0),
        lanes_(lanes),
        repeats_(extent.is_count ? std::max<std::uint64_t>(extent.count / lanes, 1)
                                 : extent.repeats) {}

  bool is_counted_sum() const { return is_sum_ && is_counted_; }

  /// How many elements of the work buffer it writes.
  std::uint64_t work_elements() const {
    if (is_sum_) return is_counted_ ? 0 : repeats_;
    if (has_index_ && repeats_ == 1 && !has_tail_) return 0;
    std::uint64_t round = 2 * repeats_;
    std::uint64_t total = round;
    while (has_index_ && round > 2) {
      round = 2 * repeats_of(round);
      total = round_up(total, lanes_ / 8) + round;
    }
    return total;
  }

  /// Then it has waited for all vector work.
  bool ends_on_scalar_unit() const {
    if (is_sum_) return is_counted_ || repeats_ <= lanes_;
    return !has_index_ || repeats_ > 1 || has_tail_;
  }

  /// The mask of its last stage, if there is more than one.
  std::optional<std::array<std::uint64_t, 2>> last_mask() const {
    if (is_counted_sum() || (repeats_ == 1 && !has_tail_)) return std::nullopt;
    if (is_sum_)
      return repeats_ <= lanes_ ? std::array<std::uint64_t, 2>{repeats_, 0}
                                : lanes_as_bits(repeats_of(repeats_));
    if (has_tail_) return lanes_as_bits(2);
    // Values alternate with their indices.
    std::uint64_t pairs = has_index_ ? repeats_ : repeats_of(2 * repeats_);
    while (2 * pairs > lanes_) pairs = repeats_of(2 * pairs);
    constexpr std::uint64_t kEverySecond = 0x5555555555555555;
    const auto [low, high] = lanes_as_bits(2 * pairs);
    return std::array{low & kEverySecond, high & kEverySecond};
  }

 private:
  std::uint64_t repeats_of(std::uint64_t elements) const {
    return round_up(elements, lanes_) / lanes_;
  }

  bool is_sum_;
  bool has_index_;
  bool is_counted_;
  bool has_tail_;
  std::uint64_t lanes_;
  std::uint64_t repeats_;
};

/// These routines loop, so they take more than 255 repeats. With nothing to do, they return before
/// they touch a register. Only a sum uses counter mode for its count.
Extent take_all_lanes(Core& core, const Reduction& it, std::uint32_t element, Site site) {
  Lanes once = it.lanes;
  once.repeats = 1;
  if (once.sets_mask && once.mask[0] == 0 && once.mask[1] == 0) return Extent::of_count(0);
  if (once.sets_mask && once.form == Lanes::Form::count && it.operation != ReduceType::SUM) {
    const Extent extent = take_count(core, once.mask[0], it.name, site);
    use_lanes_inside(core, std::min<std::uint64_t>(extent.count, kRepeatBytes / element), it.name,
                     site);
    return extent;
  }
  Extent extent = take_lanes(core, once, 8 * element, it.name, site);
  extent.repeats = it.lanes.repeats;
  return extent;
}

std::uint64_t read_register(Core& core, const std::optional<std::uint64_t>& value, const char* what,
                            Site site) {
  if (!value) {
    core.error(Check::uninitialized, site,
               "this reads the result of the last {}, but there has been none", what)
        .fix("call the reduction first");
  }
  order_inside(core, {Pipe::vector, Pipe::scalar}, what, site);
  return value.value_or(0);
}

}  // namespace

void reduce_groups(const Reduction& reduction, Group group, int32_t dst_stride, Site site) {
  Core& core = Core::enter(site);
  const Reduction& it = reduction;
  if (!check_range(core, it, "dstRepStride", dst_stride, site) ||
      !check_range(core, it, "srcBlkStride", it.block_stride, site) ||
      !check_range(core, it, "srcRepStride", it.repeat_stride, site))
    return;
  const Extent extent = take_lanes(core, it.lanes, 8 * Reducer::size_of(it), it.name, site);
  const Reducer source(core, it, extent);
  if (source.elements() == 0) return;
  const std::uint64_t groups = group == Group::repeat  ? 1
                               : group == Group::block ? 8
                                                       : source.lanes() / 2;
  const std::uint64_t width = source.lanes() / groups;
  const std::uint64_t size = source.result_bytes();
  const std::uint64_t pitch = dst_stride * groups * size;
  const std::uint64_t last = source.repeats() - 1;
  // A group with no lane on writes nothing. Only the last repeat can differ from the first.
  std::vector<Bursts> written;
  for (std::uint64_t i = 0; i < groups; ++i) {
    const Range lanes = {i * width, (i + 1) * width};
    if (source.any_on(0, lanes))
      append(written,
             {it.dst.address + i * size, size, last + (source.any_on(last, lanes) ? 1 : 0), pitch});
  }
  const auto for_each_group = [&](const auto& visit) {
    for (std::uint64_t repeat = 0; repeat <= last; ++repeat) {
      for (std::uint64_t i = 0; i < groups; ++i)
        visit(it.dst.address + repeat * pitch + i * size, repeat,
              Range{i * width, (i + 1) * width});
    }
  };
  std::array accesses = {core.access("dst", Mode::write, it.dst, written), source.access()};
  accesses[0].alignment = std::min<std::uint64_t>(groups * size, kBlockBytes);
  const FlowsBy flows([&](std::vector<Flow>& list) {
    for_each_group([&](std::uint64_t to, std::uint64_t repeat, Range lanes) {
      source.list_flows(accesses[0], {to, to + size}, accesses[1], repeat, lanes, list);
    });
  });
  if (!issue_within_ub(core, {it.name, site, Pipe::vector, Family::reduce, accesses, &flows,
                              source.repeats(), source.elements(), 1, extent.is_count}))
    return;
  Result all;
  std::array<Result, kRepeatBytes / 4> results;
  for (std::uint64_t repeat = 0; repeat <= last; ++repeat) {
    for (std::uint64_t i = 0; i < groups; ++i)
      results[i] = source.reduce(repeat, {i * width, (i + 1) * width});
    for (std::uint64_t i = 0; i < groups; ++i) {
      if (results[i].exists) source.write(it.dst.address + repeat * pitch + i * size, results[i]);
    }
    results[0].index += repeat * source.lanes();
    all = source.join(all, results[0]);
  }
  if (group == Group::repeat) source.remember(all);
}

void reduce_all(const Reduction& reduction, const Local& work, Site site) {
  Core& core = Core::enter(site);
  const Reduction& it = reduction;
  if (!check_range(core, it, "srcRepStride", it.repeat_stride, site) ||
      !check_range(core, it, "repeatTime", it.lanes.repeats, site))
    return;
  const std::uint32_t element = Reducer::size_of(it);
  const Extent extent = take_all_lanes(core, it, element, site);
  const Reducer source(core, it, extent);
  if (source.elements() == 0) return;
  const Stages stages(it, extent, source.lanes());
  if (const auto mask = stages.last_mask()) core.registers.set_mask(*mask, {it.name, site, true});

  const Bursts written = {it.dst.address, source.result_bytes()};
  const Bursts spoilt = {work.address, stages.work_elements() * element};
  const bool has_work = spoilt.length != 0;
  std::array accesses = {core.access("dst", Mode::write, it.dst, {&written, 1}), source.access(),
                         core.access("sharedTmpBuffer", Mode::write, work, {&spoilt, 1})};
  accesses[0].alignment = element;
  const FlowsBy flows([&](std::vector<Flow>& list) {
    for (std::uint64_t repeat = 0; repeat < source.repeats(); ++repeat)
      source.list_flows(accesses[0], written.hull(), accesses[1], repeat, {0, source.lanes()},
                        list);
    // The result may lie in the work buffer.
    for (const Range around :
         {Range{0, written.begin}, Range{written.hull().end, core.ub().size()}}) {
      if (around.meets(spoilt.hull()))
        list.push_back(undefined(accesses[2], around & spoilt.hull()));
    }
  });
  if (!issue_within_ub(core, {it.name,
                              site,
                              Pipe::vector,
                              Family::reduce,
                              {accesses.data(), has_work ? 3U : 2U},
                              &flows,
                              source.repeats(),
                              source.elements(),
                              1,
                              extent.is_count,
                              has_work}))
    return;
  std::vector<Result> results(source.repeats());
  Result all;
  for (std::uint64_t repeat = 0; repeat < results.size(); ++repeat) {
    results[repeat] = source.reduce(repeat, {0, source.lanes()});
    results[repeat].index += repeat * source.lanes();
    all = source.join(all, results[repeat]);
  }
  if (!stages.is_counted_sum()) all = source.tree(results);
  source.write(it.dst.address, all);
  source.remember(all);
  if (stages.ends_on_scalar_unit()) order_inside(core, {Pipe::vector, Pipe::scalar}, it.name, site);
}

uint64_t last_sum(Site site) {
  Core& core = Core::enter(site);
  return read_register(core, core.registers.sum, "ReduceSum", site);
}

uint64_t last_extreme(Site site) {
  Core& core = Core::enter(site);
  return read_register(core, core.registers.extreme, "WholeReduceMax or WholeReduceMin", site);
}

}  // namespace tilecast_sim
