// Cuts a call into tiles for Ascend 950. It tries tiles of every size, and each input as the one
// that changes least often, and keeps the tiling with the best estimate.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "ascend/shipped/arch35/expansions.h"
#include "ascend/shipped/resources.h"
#include "core/axes.h"

namespace tilecast {
namespace ascend {
namespace arch35 {

/// All that the tiler knows of a formula.
struct Recipe {
  int outputs;
  std::vector<int> bytes;  ///< Of each operand's elements. 0 for an input that is not read.
  int lanes;               ///< The elements in one turn of the vector function.
  double cycles;           ///< Of a turn.

  bool reads(int input) const { return bytes[outputs + input] != 0; }
};

constexpr Count kLargestTile = 65024;  ///< Indices and loops have 16 bits.
constexpr Count kLineBytes = 128;

// Rough cycles, and bytes in a cycle.
constexpr double kCoreStartCycles = 30;  ///< From the start of one core to that of the next.
constexpr double kTileCycles = 150;
constexpr double kCopyCycles = 40;
constexpr double kRoundTripCycles = 1000;
constexpr double kMemoryBytes = 950;
constexpr double kL2Bytes = 3100;
constexpr double kCoreBytes = 128;
constexpr double kL2Size = 100e6;
constexpr double kLongCopyBytes = 16384;  ///< A shorter copy from memory costs more for each byte,
constexpr double kShortCopyLoss = 0.2;    ///< by up to this share.

template <class Tiling>
class Draft {
 public:
  using Plan = BasicPlan<Tiling::kOperands>;

  /// Tiles follow each other first along the axes that operand `kept` lacks.
  Draft(const Recipe& recipe, const Plan& plan, const Platform& platform, int cut, Count piece,
        int kept)
      : recipe_(recipe), plan_(plan), cut_(cut), piece_(piece) {
    if (!add_wheels(kept)) return;
    Outline& outline = tiling.outline;
    outline.outputs = static_cast<std::uint8_t>(recipe.outputs);
    outline.cores = static_cast<std::uint32_t>(std::min<Count>(outline.tiles, platform.cores));
    rounds_ = static_cast<double>(divide_up(outline.tiles, outline.cores));
    // How an input is best expanded depends on how busy the pipes are with all the rest.
    std::vector<std::pair<int, Part>> broadcast;
    for (int operand = 0; operand < Tiling::kOperands; ++operand) {
      if (recipe.bytes[operand] == 0) continue;
      Part part = part_of(operand);
      add_stream(operand, part);
      if (!part.is_dense()) broadcast.emplace_back(operand, std::move(part));
    }
    const auto turns = static_cast<double>(divide_up(outline.counts[0], recipe.lanes));
    vector_.add(kFunctionCycles + turns * recipe.cycles, rounds_);
    for (const auto& input : broadcast) add_expansion(input.first, input.second);
    if (outline.ub_bytes <= platform.ub_bytes) cycles = estimate();
  }

  Tiling tiling = {};
  double cycles = kNever;

 private:
  /// What a core does for its first tile, and for all of them.
  struct Work {
    double first = 0;
    double all = 0;

    void add(double cycles, double times) {
      first += cycles;
      all += cycles * times;
    }
  };

  bool add_wheels(int kept) {
    std::vector<int> axes;
    for (int axis = cut_; axis < plan_.rank; ++axis) {
      if (axis != cut_ || piece_ < plan_.axes[axis].size) axes.push_back(axis);
    }
    std::stable_partition(axes.begin(), axes.end(),
                          [&](int axis) { return plan_.axes[axis].stride[kept] == 0; });
    if (axes.size() > kMostWheels) return false;
    Outline& outline = tiling.outline;
    outline.cut_wheel =
        static_cast<std::uint8_t>(std::find(axes.begin(), axes.end(), cut_) - axes.begin());
    Count tiles = 1;
    std::uint32_t due = 0;
    for (const int axis : axes) {
      auto& wheel = tiling.wheels[outline.wheels++];
      const Count step = axis == cut_ ? piece_ : 1;
      for (int operand = 0; operand < Tiling::kOperands; ++operand) {
        wheel.strides[operand] = step * plan_.axes[axis].stride[operand];
        if (wheel.strides[operand] != 0) due |= 1U << operand;
      }
      tiles *= divide_up(plan_.axes[axis].size, step);
      wheel.steps = static_cast<std::uint32_t>(divide_up(plan_.axes[axis].size, step));
      wheel.due = due;
    }
    outline.tiles = static_cast<std::uint32_t>(tiles);
    return tiles <= INT32_MAX;
  }

  Part part_of_element(int operand) const {
    Part part;
    if (recipe_.bytes[operand] == 8) part.add_axis(2, 2, false);
    return part;
  }

  /// An input that lacks the cut axis may be kept from a last piece, so it is always whole.
  Part part_of(int operand) const {
    Part part = part_of_element(operand);
    for (int axis = 0; axis <= cut_; ++axis) {
      const bool is_broadcast = plan_.axes[axis].stride[operand] == 0;
      const Count size = axis == cut_ ? piece_ : plan_.axes[axis].size;
      const Count last = is_broadcast ? size : (plan_.axes[axis].size - 1) % size + 1;
      if (size > 1) part.add_axis(size, last, is_broadcast);
    }
    return part;
  }

  std::uint32_t reserve(Count bytes) {
    const std::uint32_t place = tiling.outline.ub_bytes;
    tiling.outline.ub_bytes += static_cast<std::uint32_t>(round_up(bytes, kRegisterBytes));
    return place;
  }

  int unit_of(int operand) const { return std::min(recipe_.bytes[operand], 4); }

  /// Loads have no mask, so a buffer reaches as far as its last register does.
  Count room_for(int operand, Count count) const {
    return round_up(count, recipe_.lanes) * recipe_.bytes[operand];
  }

  void reserve_buffers(int operand, Count bytes) {
    Stream& stream = tiling.streams[operand];
    stream.buffers[0] = reserve(bytes);
    stream.buffers[1] = times_moved(operand) > 1 ? reserve(bytes) : stream.buffers[0];
  }

  void add_stream(int operand, const Part& part) {
    Stream& stream = tiling.streams[operand];
    stream.bytes = static_cast<std::uint8_t>(recipe_.bytes[operand]);
    stream.step = static_cast<std::uint16_t>(recipe_.lanes * stream.bytes / unit_of(operand));
    for (int size = 0; size < 2; ++size) {
      stream.lengths[size] = static_cast<std::uint32_t>(part.distinct(size) * unit_of(operand));
      if (operand == 0) tiling.outline.counts[size] = stream.lengths[size] / stream.bytes;
    }
    if (operand >= recipe_.outputs) tiling.outline.read |= 1U << operand;
    if (part.is_dense()) reserve_buffers(operand, room_for(operand, tiling.outline.counts[0]));
    add_traffic(operand, times_moved(operand));
  }

  void add_expansion(int operand, Part part) {
    Stream& stream = tiling.streams[operand];
    Count count = tiling.outline.counts[0];
    if (stream.lengths[0] == stream.bytes) {  // One register of one value serves every turn.
      stream.step = 0;
      count = recipe_.lanes;
      part = part_of_element(operand);
      part.add_axis(count, count, true);
    }
    const double times = times_moved(operand);
    const double by_nddma = part.by_nddma(unit_of(operand), stream.nest) - copy_cycles(operand);
    const double in_registers = part.in_registers(unit_of(operand), stream.expansion);
    if (estimate_with(loads_, by_nddma, times) < estimate_with(vector_, in_registers, times)) {
      stream.expansion = {};
      tiling.outline.has_nddma = true;
      loads_.add(by_nddma, times);
      return reserve_buffers(operand, room_for(operand, count));
    }
    stream.nest = {};
    vector_.add(in_registers, times);
    reserve_for_expansion(operand, count);
  }

  void reserve_for_expansion(int operand, Count count) {
    Stream& stream = tiling.streams[operand];
    const Expansion& it = stream.expansion;
    reserve_buffers(operand, stream.lengths[0] + kRegisterBytes + kBlockBytes);
    stream.expanded = reserve(room_for(operand, count));
    const Count seeds = Count{it.sown[0]} * kBlocksInRegister;
    stream.seeds = seeds == 0 ? stream.expanded : reserve(seeds * std::max(unit_of(operand), 2));
    if (it.term_count != 0) stream.index = reserve(2 * Count{kRegisterBytes});
  }

  /// On average, by the core that has the most tiles.
  double times_moved(int operand) const {
    double turns = rounds_ - 1;
    for (int wheel = 0; wheel < tiling.outline.wheels; ++wheel) {
      if (tiling.wheels[wheel].strides[operand] != 0) return 1 + turns;
      turns /= tiling.wheels[wheel].steps;
    }
    return 1;
  }

  double copy_cycles(int operand) const {
    return kCopyCycles + tiling.streams[operand].lengths[0] / kCoreBytes;
  }

  void add_traffic(int operand, double times) {
    Stream& stream = tiling.streams[operand];
    double own_bytes = stream.bytes;
    for (int axis = 0; axis < plan_.rank; ++axis) {
      if (plan_.axes[axis].stride[operand] != 0)
        own_bytes *= static_cast<double>(plan_.axes[axis].size);
    }
    const Count length = stream.lengths[0];
    const bool is_aligned = length % kLineBytes == 0 && stream.lengths[1] % kLineBytes == 0;
    const auto moved = static_cast<double>(length + (is_aligned ? 0 : kLineBytes));
    const bool is_output = operand < recipe_.outputs;
    (is_output ? stores_ : loads_).add(copy_cycles(operand), times);
    const double share = tiling.outline.tiles / rounds_;
    const double fullness =
        static_cast<double>(plan_.count) / tiling.outline.tiles / tiling.outline.counts[0];
    const double all = std::max(own_bytes, moved * times * share * fullness);
    l2_bytes_ += all;
    if (is_output) {
      written_ += own_bytes;
    } else {
      const double loss = kShortCopyLoss * std::max(0.0, 1 - moved / kLongCopyBytes);
      memory_.first += std::min(own_bytes, moved * tiling.outline.cores);
      memory_.all += own_bytes * (1 + loss);
      stream.bypasses_l2 = all < 1.1 * own_bytes;
    }
  }

  /// When the last core is done, if the one with the most tiles needs `busy` cycles. The cores that
  /// start last may have a tile fewer.
  double on_last_core(double busy) const {
    const Outline& outline = tiling.outline;
    const std::uint32_t fullest = (outline.tiles - 1) % outline.cores + 1;
    const double others = kCoreStartCycles * outline.cores - busy / rounds_;
    return busy + std::max(kCoreStartCycles * fullest, others);
  }

  /// The same for what all cores share. The first ones already keep it busy.
  double on_all_cores(double busy) const {
    return busy + kCoreStartCycles * tiling.outline.cores / 3;
  }

  double estimate() const {
    const double from_memory = (memory_.all + std::max(0.0, written_ - kL2Size)) / kMemoryBytes;
    const double through_l2 = (l2_bytes_ - memory_.first) / kL2Bytes;
    const double load = std::max(loads_.first, memory_.first / kMemoryBytes);
    const double store = std::max(stores_.first, written_ / rounds_ / kL2Bytes);
    const double last_vector = vector_.all / rounds_;
    // Each pipe is idle while the first tile comes to it, and while the last one leaves.
    const double pipes[] = {
        std::max(on_last_core(loads_.all), on_all_cores(from_memory)) + last_vector + store,
        load + on_last_core(vector_.all) + store,
        load + vector_.first + std::max(on_last_core(stores_.all), on_all_cores(through_l2)),
        load + on_last_core(rounds_ * kTileCycles) + store,
        on_last_core((loads_.all + vector_.all + stores_.all + rounds_ * kRoundTripCycles) / 2)};
    double most = 0;
    double sum = 0;
    for (const double pipe : pipes) {
      most = std::max(most, pipe);
      sum += pipe;
    }
    return most + sum / 50;
  }

  /// The estimate if one of the pipes had more to do.
  double estimate_with(Work& pipe, double more_cycles, double times) {
    const Work before = pipe;
    pipe.add(more_cycles, times);
    const double result = estimate();
    pipe = before;
    return result;
  }

  const Recipe& recipe_;
  const Plan& plan_;
  int cut_;
  Count piece_;
  double rounds_ = 1;
  Work loads_, vector_, stores_;
  Work memory_;  ///< Bytes, for all cores.
  double l2_bytes_ = 0;
  double written_ = 0;
};

/// The plan is dense and not empty. Fills all but `uniform_words`. False if it cannot be tiled.
template <class Tiling>
bool make_tiling(const Recipe& recipe, const BasicPlan<Tiling::kOperands>& plan,
                 const Platform& platform, Tiling& tiling) {
  double best = kNever;
  for (Count target = std::min(kLargestTile, plan.count); target > 0; target = target * 7 / 8) {
    int cut = 0;
    Count inner = 1;
    while (cut + 1 < plan.rank && plan.axes[cut].size <= target / inner)
      inner *= plan.axes[cut++].size;
    // Every core should have as many tiles as the next, and every tile whole lines of L2.
    const Count size = plan.axes[cut].size;
    const Count outer = plan.count / inner / size;
    const Count steps = divide_up(size, target / inner);
    const Count even_steps = round_up(steps * outer, platform.cores) / outer;
    Count quantum = 1;
    while (quantum * inner % kLineBytes != 0) quantum *= 2;
    for (const Count even : {divide_up(size, steps), divide_up(size, even_steps)}) {
      for (const Count piece : {even, std::min(size, round_up(even, quantum))}) {
        for (int kept = recipe.outputs - 1; kept < Tiling::kOperands; ++kept) {
          if (piece * inner > kLargestTile) continue;
          const Draft<Tiling> draft(recipe, plan, platform, cut, piece, kept);
          if (draft.cycles >= best) continue;
          best = draft.cycles;
          tiling = draft.tiling;
        }
      }
    }
    if (best < kNever && target < recipe.lanes) break;
  }
  return best < kNever;
}

}  // namespace arch35
}  // namespace ascend
}  // namespace tilecast
