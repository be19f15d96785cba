#include "sim/listeners/timing/vector_time.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "sim/listeners/timing/function_time.h"

namespace tilecast_sim::timing {
namespace {

constexpr std::uint64_t kMostBanks = 64;
constexpr std::uint64_t kBlocksInRepeat = kRepeatBytes / kBlockBytes;

/// The blocks of UB that an operand passes through.
struct Stream {
  std::uint64_t first;
  std::uint64_t blocks;  ///< In each repeat.
  std::uint64_t block_stride;
  std::uint64_t repeat_stride;
  bool writes;
};

Stream stream_of(const Access& access, std::uint64_t repeats) {
  std::uint64_t bytes = 0;
  for (const Bursts& some : access.bursts) bytes += some.length * some.count;
  const std::uint64_t blocks = std::clamp<std::uint64_t>(
      round_up(bytes / repeats, kBlockBytes) / kBlockBytes, 1, kBlocksInRepeat);
  const bool is_dense = access.bursts.size() == 1 && access.bursts[0].count == 1;
  // A count that ends in a short repeat lowers the average, but not the width.
  const bool is_full = is_dense && bytes > (repeats - 1) * kRepeatBytes && repeats > 1;
  const std::uint64_t width = is_full ? kBlocksInRepeat : blocks;
  return {access.hull.begin / kBlockBytes, width, access.block_stride,
          is_dense ? std::min<std::uint64_t>(access.repeat_stride, width) : access.repeat_stride,
          access.writes()};
}

/// The reads, or the writes, of one repeat.
struct Pressure {
  std::uint64_t cycles = 1;  ///< A group serves one block in a cycle.
  std::uint64_t banks = 0;   ///< A bit for each that is used.
};

Pressure pressure_of(std::span<const Stream> streams, bool writes, std::uint64_t repeat,
                     Banks banks) {
  const std::uint32_t blocks_in_row = banks.row_bytes / kBlockBytes;
  Pressure pressure;
  std::array<std::uint8_t, kMostBanks> served{};
  std::array<std::uint32_t, kMostBanks> latest{};
  for (const Stream& stream : streams) {
    for (std::uint64_t i = 0; stream.writes == writes && i < stream.blocks; ++i) {
      const auto block = static_cast<std::uint32_t>(stream.first + repeat * stream.repeat_stride +
                                                    i * stream.block_stride);
      const std::uint64_t group = block % banks.groups;
      if (served[group] != 0 && latest[group] == block) continue;
      latest[group] = block;
      pressure.cycles = std::max<std::uint64_t>(pressure.cycles, ++served[group]);
      pressure.banks |= 1ULL << (block / blocks_in_row * banks.groups + group) % kMostBanks;
    }
  }
  return pressure;
}

/// The average over one period of the pattern, taken from the middle of the instruction.
double bank_cycles_per_repeat(const Instruction& instruction, Banks banks) {
  std::array<Stream, 4> all{};
  std::size_t count = 0;
  std::uint64_t step = banks.groups;
  for (const Access& access : instruction.accesses) {
    // The peak rates of the accumulating instructions already allow for reading the result.
    const bool accumulates =
        (instruction.family == Family::multiply_add || instruction.family == Family::add_product) &&
        !access.writes() && access.hull == instruction.accesses[0].hull;
    if (accumulates || count == all.size()) continue;
    all[count] = stream_of(access, instruction.repeats);
    step = std::gcd(step, all[count++].repeat_stride);
  }
  const std::span<const Stream> streams(all.data(), count);
  const std::uint64_t period = std::min(banks.groups / step, instruction.repeats);
  const std::uint64_t first = (instruction.repeats - period + 1) / 2;
  std::uint64_t cycles = 0;
  // A repeat's reads meet the writes of the one before.
  Pressure earlier = first == 0 ? Pressure{} : pressure_of(streams, true, first - 1, banks);
  for (std::uint64_t repeat = first; repeat < first + period; ++repeat) {
    const Pressure reads = pressure_of(streams, false, repeat, banks);
    const Pressure writes = pressure_of(streams, true, repeat, banks);
    const std::uint64_t crossing = (reads.banks & earlier.banks) != 0 ? 2 : 1;
    cycles += std::max({reads.cycles, writes.cycles, crossing});
    earlier = writes;
  }
  return static_cast<double>(cycles) / static_cast<double>(period);
}

/// Whether strides tell which blocks each repeat touches.
bool is_regular(const Instruction& instruction) {
  const Family family = instruction.family;
  return instruction.repeats != 0 && instruction.passes == 1 && family != Family::gather &&
         family != Family::gather_mask && family != Family::transpose &&
         family != Family::gather_blocks;
}

}  // namespace

VectorTime time_of(const Instruction& instruction, const Costs& costs) {
  if (instruction.family == Family::vector_function) return function_time(instruction.steps, costs);
  if (costs.runs_functions()) return tensor_call_time(instruction, costs);
  // Few of the instructions in a routine such as Erf are the slow ones.
  const bool is_routine = instruction.family == Family::transcendental && instruction.passes > 1;
  const VectorCost cost = costs.vector(is_routine ? Family::routine : instruction.family);
  const auto repeats = static_cast<double>(instruction.repeats);
  const double pass = std::max(repeats * cost.per_repeat,
                               static_cast<double>(instruction.elements) * cost.per_element);
  const double conflicts =
      is_regular(instruction)
          ? std::max(0.0, repeats * bank_cycles_per_repeat(instruction, costs.banks) - pass)
          : 0;
  // Each pass of a library routine waits for the one before.
  const double all_passes = instruction.passes * (pass + cost.fixed) - cost.fixed;
  return {all_passes + conflicts, cost.fixed, conflicts};
}

}  // namespace tilecast_sim::timing
