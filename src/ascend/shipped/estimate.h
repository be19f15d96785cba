// The cycles that a draft would take: its first tile from end to end, and then the busiest part.
#pragma once

#include "ascend/shipped/draft.h"
#include "ascend/shipped/shares.h"

namespace tilecast {
namespace ascend {

/// One tile of one operand.
struct Traffic {
  double asked;
  double moved;   ///< A burst moves whole pieces of 128, 256 or 512 bytes.
  double engine;  ///< The cycles of the core's DMA.
  double calls;
  double lines;  ///< Of L2.
};

inline Traffic traffic_of(const Draft& draft, int operand, Count bytes) {
  const Transfer& transfer = draft.transfer(operand);
  const Transfer::Extent& extent = transfer.extents[0];
  const Count piece = extent.block_len <= 128 ? 128 : extent.block_len <= 256 ? 256 : 512;
  Count offsets = piece | (extent.block_count > 1 ? transfer.gm_strides[0] : 0) |
                  (extent.calls > 1 ? transfer.gm_strides[1] : 0);
  for (int i = 0; i < draft.wheels().size(); ++i)
    offsets |= draft.wheels().stride(i, operand) * bytes;
  const Count alignment = offsets & -offsets;
  const double calls = extent.calls;
  const double bursts = calls * extent.block_count;
  const double moved =
      bursts * static_cast<double>(round_up(extent.block_len, alignment) + piece - alignment);
  return {bursts * extent.block_len, moved,
          std::max({20 * calls, bursts * kBurstCycles, moved / kCoreBytes}), calls,
          std::max(bursts, moved / 512)};
}

struct Estimate {
  double cycles;
  Shares shares;
};

inline Estimate estimate(const Problem& problem, const Draft& draft) {
  const Wheels& wheels = draft.wheels();
  const auto cores = static_cast<double>(wheels.cores());
  const auto rounds = static_cast<double>(wheels.rounds());
  const double busy = static_cast<double>(wheels.tiles()) / rounds;  // Cores, on average.
  const double tile_work =
      kTileWork + kStageWork * static_cast<double>(problem.recipe.stages.size());
  double scalar = draft.mover().later.scalar + (rounds - 1) * tile_work;
  double first_load = 0, first_store = 0, loads = 0, stores = 0, hbm = 0, l2 = 0, queueing = 0,
         waits = 0, stagger = kCoreStartCycles;
  for (int operand = 0; operand < problem.operands(); ++operand) {
    if (problem.bytes[operand] == 0) continue;
    const Traffic it = traffic_of(draft, operand, problem.bytes[operand]);
    const double turns = wheels.turns(wheels.first_to_move(operand));
    scalar += turns * it.calls * kTransferWork;
    l2 += turns * it.moved * busy / kL2Bytes;
    if (operand < problem.recipe.outputs) {
      first_store += std::max(it.engine, it.moved * busy / kL2Bytes);
      stores += turns * it.engine;
      continue;
    }
    // HBM is slower for calls under 16 KiB, and loses up to 30% to misalignment.
    const double parts = busy * rounds / static_cast<double>(wheels.sharing(operand));
    const double from_hbm = parts * std::min(it.moved, it.asked / 0.7) *
                            (1 + 0.19 * std::max(0.0, 1 - it.asked / it.calls / 16384)) / kHbmBytes;
    first_load += std::max(it.engine, from_hbm / (1 + turns)) + it.calls * kTransferWork;
    hbm += from_hbm * turns / (1 + turns);
    loads += turns * it.engine;
    const double lines = std::max(1.0, parts * it.asked / 512);
    const double in_line = kSameLineCycles * std::min(1.0, it.lines / lines);
    // Cores come to the same line at random, so they wait well before it is always taken.
    queueing = std::max(queueing, turns * cores * std::min(1.4 * in_line, kSameLineCycles));
    if (turns > 1 && wheels.sharing(operand) > 1) {
      // A crowd holds each other up for as long as it stays in one line.
      const Count step =
          wheels.stride(wheels.first_to_move(operand), operand) * problem.bytes[operand];
      const double stays = std::max(0.0, 1 - static_cast<double>(step) / 256);
      const auto crowd = static_cast<double>(wheels.crowd(operand));
      queueing = std::max(queueing, turns * stays * crowd * kSameLineCycles);
    }
    stagger = std::max(stagger, in_line);
    waits = std::max(waits, turns * kLoadLatencyCycles);
  }
  const double compute = Cost{draft.mover().later.vector, scalar}.both();
  // A buffer is not used again until its copy has ended and the vector unit is done with it.
  const double storing = (rounds - 1) * kStoreLatencyCycles + stores;
  const double taking_turns =
      std::max((compute + std::max(waits + loads, storing)) / 2,
               draft.box().output_buffers == 1 ? storing + (rounds - 1) * draft.writing() : 0);
  const double first = first_load + draft.mover().first.both() + first_store;
  const double own = std::max({queueing, loads, stores, compute, taking_turns});
  const double shared = std::max(hbm, l2);
  const double pace = rounds > 1 ? std::max(own, shared) / (rounds - 1) : first;
  Estimate it = {};
  const double end = share_tiles(wheels.tiles(), wheels.cores(), pace, stagger, it.shares) - pace;
  // Cores that wait for memory go faster when others have not started, or have ended.
  const double slack = own < shared ? (1 - own / shared) * (end - shared) : 0;
  // Pipes never overlap perfectly, which breaks ties in favour of less work.
  it.cycles = first + end - slack / 2 + (l2 + loads + compute) / 32;
  return it;
}

}  // namespace ascend
}  // namespace tilecast
