#include "sim/device/instructions/walk.h"

#include <algorithm>
#include <bit>

namespace tilecast_sim {
namespace {

constexpr std::uint64_t kBlockBits = 8 * kBlockBytes;
constexpr std::uint64_t kMaskLanes = 128;

/// The first lane from `lane` on whose bit is `on`, or else the end of the mask.
std::uint64_t find_bit(const std::array<std::uint64_t, 2>& mask, std::uint64_t lane, bool on) {
  for (; lane < kMaskLanes; lane = round_up(lane + 1, 64)) {
    const std::uint64_t rest = (on ? mask[lane / 64] : ~mask[lane / 64]) >> lane % 64;
    if (rest != 0) return lane + std::countr_zero(rest);
  }
  return kMaskLanes;
}

}  // namespace

Walk::Walk(Core& core, std::initializer_list<VectorOperand> operands, const Extent& extent)
    : core_(core), operand_count_(operands.size()), counter_mode_(extent.is_count) {
  std::copy(operands.begin(), operands.end(), operands_.begin());
  std::uint32_t widest = 1;
  for (const VectorOperand& operand : operands) {
    widest = std::max(widest, operand.width);
    has_whole_blocks_ = has_whole_blocks_ && operand.block_stride == 1;
  }
  lanes_ = 8 * kRepeatBytes / widest;
  find_segments(extent);
  for (std::size_t i = 0; i < operand_count_ && elements_ != 0; ++i) find_bursts(i);
}

void Walk::find_segments(const Extent& extent) {
  bool is_dense = has_whole_blocks_;
  for (std::size_t i = 0; i < operand_count_; ++i) {
    is_dense = is_dense && repeat_bits(operands_[i]) == lanes_ * operands_[i].width;
  }
  if (extent.is_count) {
    elements_ = extent.count;
    repeats_ = round_up(elements_, lanes_) / lanes_;
    is_one_run_ = is_dense || (has_whole_blocks_ && repeats_ == 1);
    if (is_one_run_) return;
    add_segment(segments_, {0, lanes_});
    add_segment(last_segments_, {0, elements_ % lanes_});
    return;
  }
  repeats_ = extent.repeats;
  const auto next_lane = [&](std::uint64_t lane, bool on) {
    return std::min(lanes_, find_bit(extent.mask, lane, on));
  };
  const std::uint64_t prefix = next_lane(0, false);
  const std::uint64_t end = std::min<std::uint64_t>(lanes_, kMaskLanes);
  const bool is_prefix = next_lane(prefix, true) >= end;
  is_one_run_ = (is_dense && prefix == lanes_) || (has_whole_blocks_ && repeats_ == 1 && is_prefix);
  if (is_one_run_) {
    elements_ = prefix * repeats_;
    return;
  }
  for (std::uint64_t first = next_lane(0, true); first < end;) {
    const Range lanes = {first, next_lane(first, false)};
    add_segment(segments_, lanes);
    elements_ += lanes.size() * repeats_;
    first = next_lane(lanes.end, true);
  }
}

void Walk::add_segment(std::vector<Range>& segments, Range lanes) const {
  const std::uint64_t step = has_whole_blocks_ ? lanes_ : lanes_ / 8;
  while (!lanes.empty()) {
    segments.push_back({lanes.begin, std::min(lanes.end, round_up(lanes.begin + 1, step))});
    lanes.begin = segments.back().end;
  }
}

void Walk::find_bursts(std::size_t operand) {
  const VectorOperand& it = operands_[operand];
  std::span<const Bursts> bursts = {&whole_[operand], 1};
  if (is_one_run_) {
    whole_[operand] = {it.tensor.address, round_up(elements_ * it.width, 8) / 8};
  } else {
    const std::uint64_t full = repeats_ - (last_segments_.empty() ? 0 : 1);
    if (full != 0) add_bursts(operand, segments_, 0, full);
    add_bursts(operand, last_segments_, full, 1);
    bursts = bursts_[operand];
  }
  accesses_[operand] = core_.access(it.name, it.mode, it.tensor, bursts);
  accesses_[operand].block_stride = it.block_stride;
  accesses_[operand].repeat_stride = repeat_bits(it) / kBlockBits;
}

void Walk::add_bursts(std::size_t operand, const std::vector<Range>& segments, std::uint64_t repeat,
                      std::uint64_t count) {
  std::vector<Bursts>& list = bursts_[operand];
  const std::size_t known = list.size();
  for (const Range lanes : segments) {
    const Range bytes = bytes_of(operand, repeat, lanes);
    if (list.size() > known && bytes.begin >= list.back().begin &&
        bytes.begin <= list.back().begin + list.back().length) {
      list.back().length = std::max(list.back().length, bytes.end - list.back().begin);
    } else {
      list.push_back({bytes.begin, bytes.size(), count, repeat_bits(operands_[operand]) / 8});
    }
  }
}

std::uint64_t Walk::repeat_bits(const VectorOperand& operand) const {
  return operand.repeat_stride == VectorOperand::kDense ? lanes_ * operand.width
                                                        : operand.repeat_stride * kBlockBits;
}

std::uint64_t Walk::bit_of(std::size_t operand, std::uint64_t repeat, std::uint64_t lane) const {
  const VectorOperand& it = operands_[operand];
  const std::uint64_t bit = lane * it.width;
  return 8 * it.tensor.address + repeat * repeat_bits(it) +
         bit / kBlockBits * it.block_stride * kBlockBits + bit % kBlockBits;
}

Range Walk::bytes_of(std::size_t operand, std::uint64_t repeat, Range lanes) const {
  const std::uint64_t bit = bit_of(operand, repeat, lanes.begin);
  return {bit / 8, round_up(bit + lanes.size() * operands_[operand].width, 8) / 8};
}

Walk::Run Walk::run_at(std::uint64_t repeat, Range lanes) const {
  Run run = {{}, lanes.size(), repeat, lanes.begin};
  for (std::size_t i = 0; i < operand_count_; ++i) run.bit[i] = bit_of(i, repeat, lanes.begin);
  return run;
}

Flow Walk::flow(const Run& run, std::size_t source, std::uint64_t first,
                std::uint64_t count) const {
  const std::uint64_t to_width = operands_[0].width;
  const std::uint64_t from_width = operands_[source].width;
  return {&accesses_[0],
          run.bit[0] + first * to_width,
          to_width,
          &accesses_[source],
          run.bit[source] + first * from_width,
          from_width,
          count};
}

bool Walk::is_same_place(std::size_t source) const {
  const VectorOperand& to = operands_[0];
  const VectorOperand& from = operands_[source];
  return to.tensor.address == from.tensor.address && to.block_stride == from.block_stride &&
         to.width == from.width && (repeats_ == 1 || repeat_bits(to) == repeat_bits(from));
}

bool Walk::has_separate_repeats() const {
  const VectorOperand& to = operands_[0];
  if (is_one_run_ || repeats_ == 1) return true;
  const Range first = bytes_of(0, 0, segments_.front()) | bytes_of(0, 0, segments_.back());
  return 8 * first.size() <= repeat_bits(to);
}

bool Walk::is_addressable() const {
  for (std::size_t i = 0; i < operand_count_; ++i) {
    const VectorOperand& it = operands_[i];
    if (accesses_[i].hull.end > core_.ub().size() || (8 * it.tensor.address & (it.width - 1)) != 0)
      return false;
  }
  return true;
}

void Walk::check_overlap(std::size_t source, const char* name, bool accumulates, Site site) {
  if (!accesses_[0].hull.meets(accesses_[source].hull) ||
      (accesses_[0].hull | accesses_[source].hull).end > core_.ub().size())
    return;
  // Running past a buffer into its neighbour is reported as that.
  if (!accesses_[0].allowed.meets(accesses_[source].allowed)) return;
  if (is_same_place(source) && (accumulates || has_separate_repeats())) return;
  // A repeat reads all that it needs before it writes, which narrowing in place relies on.
  const bool narrows = operands_[0].width < operands_[source].width;
  const std::vector<Range> all_lanes = {{0, lanes_}};
  RangeMap<bool> written;
  RangeMap<bool> read_now;
  bool reads_result = false;
  bool straddles = false;
  for (std::uint64_t repeat = 0; repeat < repeats_ && !reads_result && !straddles; ++repeat) {
    const Range used = {0, is_one_run_ ? elements_ - repeat * lanes_ : lanes_};
    const std::vector<Range>& segments = is_one_run_ ? all_lanes : lanes_of(repeat);
    read_now.clear();
    for (const Range lanes : segments) {
      const Range read = bytes_of(source, repeat, lanes & used);
      reads_result = reads_result || (!accumulates && written.find(read));
      if (!narrows && read != bytes_of(0, repeat, lanes & used)) read_now.assign(read, true);
    }
    for (const Range lanes : segments) {
      straddles = straddles || read_now.find(bytes_of(0, repeat, lanes & used));
      written.assign(bytes_of(0, repeat, lanes & used), true);
    }
  }
  if (!reads_result && !straddles) return;
  // Released operators widen the upper part of a buffer into the whole of it. No element is then
  // overwritten before its turn, but the vendor promises nothing.
  if (is_one_run_ && operands_[0].width > operands_[source].width &&
      accesses_[0].hull.end <= accesses_[source].hull.end) {
    core_
        .warning(Check::bad_parameter, site,
                 "{} widens into its own source, which the vendor does not support: the card's "
                 "result may differ",
                 name)
        .fix("give the result a buffer of its own");
    return;
  }
  core_
      .error(Check::bad_parameter, site, "{} has {} and {} overlapping, so that {}", name,
             operands_[0].name, operands_[source].name,
             straddles ? "one repeat overwrites part of what it reads"
                       : "a repeat reads what an earlier one wrote")
      .fix(
          "let them coincide exactly, with types of the same width, or give the result a buffer of "
          "its own");
}

bool Walk::issue(const char* name, Family family, Site site, bool accumulates,
                 const Dependences* dependences, std::uint32_t passes) {
  if (elements_ == 0) return false;
  if (operands_[0].mode == Mode::write) {
    const bool spans_blocks =
        !segments_.empty() && segments_.back().end > lanes_ / 8 && elements_ > lanes_ / 8;
    if (operands_[0].block_stride == 0 && spans_blocks) {
      core_
          .error(Check::bad_parameter, site,
                 "{} has a block stride of 0 for its result, which is undefined", name)
          .fix("use a block stride of 1 for a result without gaps");
    }
    for (std::size_t source = 1; source < operand_count_; ++source)
      check_overlap(source, name, accumulates && source + 1 == operand_count_, site);
  }
  // Flows may look at the operands' values, which is safe only inside UB.
  const bool is_safe = is_addressable();
  const FlowsBy flows_if_safe([&](std::vector<Flow>& flows) {
    if (!is_safe) return;
    if (dependences != nullptr) return dependences->list(flows);
    for_each_run([&](const Run& run) {
      for (std::size_t source = 1; source < operand_count_; ++source)
        flows.push_back(flow(run, source, 0, run.count));
    });
  });
  return core_.issue({name,
                      site,
                      Pipe::vector,
                      family,
                      {accesses_.data(), operand_count_},
                      &flows_if_safe,
                      repeats_,
                      elements_,
                      passes,
                      counter_mode_}) &&
         is_safe;
}

}  // namespace tilecast_sim
