// Tiles that could be larger.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "sim/listeners/timing/advice/rewriter.h"
#include "sim/listeners/timing/advice/study.h"

namespace tilecast_sim::timing {
namespace {

/// `step` takes over the work of several turns.
void copy_enlarged(Step step, std::span<const Step* const> turns, Rewriter& out) {
  if (step.kind == Kind::dma) return out.join_copies(turns);
  if (step.kind == Kind::scalar) {
    for (const Step* turn : turns) out.copy(*turn);
    return;
  }
  step.occupied = 0;
  for (const Step* turn : turns) step.occupied += turn->occupied;
  out.copy(step);
}

/// Loops end `factor` times sooner, and each call in them does that much more. Flags stay as they
/// are in the turns that remain, so the pipes overlap as they did.
Recording with_larger_tiles(const Recording& block, std::size_t factor) {
  std::unordered_map<std::uint64_t, std::vector<const Step*>> turns;
  for (const Step& step : block.steps) turns[call_of(block, step)].push_back(&step);
  std::unordered_map<std::uint64_t, std::size_t> done;
  Rewriter out(block);
  for (const Step& step : block.steps) {
    const std::uint64_t call = call_of(block, step);
    const auto rest = std::span(turns[call]).subspan(done[call]);
    if (rest.empty()) continue;
    const std::size_t count = step.kind == Kind::meeting ? 1 : std::min(factor, rest.size());
    copy_enlarged(step, rest.first(count), out);
    done[call] += count;
  }
  return out.finish();
}

struct Enlargement {
  std::size_t factor = 1;
  double saves_us = 0;
};

/// The least factor that gives nearly all that any does.
Enlargement best_enlargement(const Study& study, std::size_t most) {
  constexpr double kNearly = 0.02;
  Enlargement best;
  for (std::size_t factor = 2; factor <= most; factor *= 2) {
    const double saves_us =
        study.saving([&](const Recording& block) { return with_larger_tiles(block, factor); });
    if (saves_us - best.saves_us > kNearly * (study.profile().microseconds - best.saves_us)) {
      best = {factor, saves_us};
    }
  }
  return best;
}

struct CopySizes {
  std::uint64_t bytes = 0;
  std::uint64_t calls = 0;
};

/// Of the lines that copy more than once in a block. The first is the costliest.
std::map<std::uint32_t, CopySizes> repeated_copies(const Study& study) {
  std::map<std::uint32_t, CopySizes> lines;
  for (const Recording& block : study.blocks()) {
    std::map<std::uint32_t, bool> seen;
    for (const Step& step : block.steps) {
      if (step.kind != Kind::dma) continue;
      if (!std::exchange(seen[step.line], true)) continue;
      for (const Transfer& transfer : block.call_at(step.index))
        lines[step.line].bytes += transfer.bursts.length * transfer.bursts.count;
      ++lines[step.line].calls;
    }
  }
  return lines;
}

}  // namespace

void study_tiles(Study& study) {
  constexpr std::uint64_t kSmallCopyBytes = 4 << 10;
  const Profile& profile = study.profile();
  std::uint64_t used = 0;
  for (const Recording& block : study.blocks())
    used = std::max(used, block.footprints.used_ub_bytes());
  const auto copies = repeated_copies(study);
  if (used == 0 || copies.empty()) return;
  const auto [factor, saves_us] = best_enlargement(study, profile.ub_bytes / used);
  const std::string change =
      fmt::format("Make the tiles {} times as large, or take {} rows at a time", factor, factor);
  const std::string room =
      fmt::format("uses {} of UB's {}", size_text(used), size_text(profile.ub_bytes));
  const auto& [line, sizes] = *copies.begin();
  const std::uint64_t bytes = sizes.bytes / sizes.calls;
  if (bytes < kSmallCopyBytes) {
    study.offer(
        "small_copies", study.line(line).place,
        fmt::format("Each copy moves only {}. {}: the kernel {}.", size_text(bytes), change, room),
        saves_us);
  } else {
    study.offer("unused_ub", std::ranges::max_element(profile.ub, {}, &UbRegion::used_bytes)->place,
                fmt::format("The kernel {}. {}.", room, change), saves_us);
  }
}

}  // namespace tilecast_sim::timing
