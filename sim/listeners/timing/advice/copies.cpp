// Copies that one call could make, and copies that straddle the pieces in which GM is moved.
#include <fmt/core.h>

#include <algorithm>

#include "sim/listeners/timing/advice/rewriter.h"
#include "sim/listeners/timing/advice/study.h"

namespace tilecast_sim::timing {
namespace {

/// Joins the copies of a line that follow each other with nothing else between.
Recording with_joined_copies(const Recording& block, Suspects& lines) {
  Rewriter out(block);
  std::map<std::pair<std::uint32_t, std::uint16_t>, std::vector<const Step*>> pending;
  const auto flush = [&] {
    for (const auto& [call, steps] : pending) {
      out.join_copies(steps);
      if (steps.size() > 1) lines[call.first] += static_cast<double>(steps.size());
    }
    pending.clear();
  };
  for (const Step& step : block.steps) {
    if (step.kind == Kind::dma) {
      pending[{step.line, block.transfers[step.index].tensor}].push_back(&step);
    } else {
      flush();
      out.copy(step);
    }
  }
  flush();
  return out.finish();
}

/// Shorter bursts are a matter of size, and the distance between rows is not the kernel's choice.
bool can_be_aligned(const Bursts& bursts, std::uint64_t piece) {
  return bursts.length >= piece && bursts.begin % piece != 0 &&
         (bursts.count == 1 || bursts.stride % piece == 0);
}

/// Both ends move to the nearest piece, so that neighbours still meet.
Bursts aligned(const Bursts& original, std::uint64_t piece) {
  const Bursts bursts = solid(original);
  if (!can_be_aligned(bursts, piece)) return original;
  const auto nearest = [&](std::uint64_t at) { return (at + piece / 2) / piece * piece; };
  const std::uint64_t begin = nearest(bursts.begin);
  return {begin, nearest(bursts.begin + bursts.length) - begin, bursts.count, bursts.stride};
}

Recording with_aligned_copies(const Recording& block, std::uint64_t piece) {
  const auto align = [&](const Bursts& bursts) { return aligned(bursts, piece); };
  Rewriter out(block);
  for (const Step& step : block.steps) {
    step.kind == Kind::dma ? out.copy(step, align) : out.copy(step);
  }
  return out.finish();
}

void study_alignment(Study& study) {
  const std::uint64_t piece = study.costs().longest_piece_bytes;
  Suspects lines;
  for (const Recording& block : study.blocks()) {
    for (const Step& step : block.steps) {
      if (step.kind == Kind::dma &&
          can_be_aligned(solid(block.transfers[step.index].bursts), piece)) {
        const LineCost& cost = study.line(step.line);
        lines[step.line] += cost.microseconds / static_cast<double>(cost.calls);
      }
    }
  }
  if (lines.empty()) return;
  study.offer(
      "misaligned_copies", lines,
      fmt::format("These copies do not start at a multiple of {0} bytes in GM. Make the "
                  "tile, and each core's share, a multiple of {0} bytes.",
                  piece),
      study.saving([&](const Recording& block) { return with_aligned_copies(block, piece); }));
}

}  // namespace

void study_copies(Study& study) {
  Suspects lines;
  const double saves_us =
      study.saving([&](const Recording& block) { return with_joined_copies(block, lines); });
  study.offer("small_copies", lines,
              "This source line makes many small copies, one after another. Make them in one "
              "call, with blockCount and a stride.",
              saves_us);
  study_alignment(study);
}

}  // namespace tilecast_sim::timing
