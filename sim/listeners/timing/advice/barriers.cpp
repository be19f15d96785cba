// Barriers that order more than the data needs.
#include <algorithm>
#include <array>
#include <optional>

#include "sim/listeners/timing/advice/rewriter.h"
#include "sim/listeners/timing/advice/study.h"

namespace tilecast_sim::timing {
namespace {

/// A step that must wait for an earlier one, since they touch the same bytes.
struct Need {
  std::uint32_t earlier;
  std::uint32_t later;
  bool in_ub;
};

/// Follows a block without some of its lines, and finds what is then left unordered.
class NeedFinder {
 public:
  NeedFinder(const Recording& block, const Suspects& removed) : promises_(block.signals) {
    auto touch = block.footprints.touches.begin();
    for (std::uint32_t i = 0; i < block.steps.size(); ++i) {
      const Step& step = block.steps[i];
      if (!removed.contains(step.issue_line)) follow(step, i);
      const auto first = touch;
      for (; touch != block.footprints.touches.end() && touch->step == i; ++touch)
        check(*touch, step.pipe);
      for (const auto& done : std::span(first, touch)) {
        latest_[index_of(step.pipe)][done.writes ? 1 : 0].assign(done.bytes, i);
      }
    }
  }

  std::vector<Need> needs;  ///< In the order of their later steps.

 private:
  /// For each pipe, its steps before this number are known to be over.
  using Clock = std::array<std::uint32_t, kPipes>;

  static void learn(Clock& clock, const Clock& other) {
    for (std::size_t i = 0; i < kPipes; ++i) clock[i] = std::max(clock[i], other[i]);
  }

  void follow(const Step& step, std::uint32_t number) {
    const std::size_t pipe = index_of(step.pipe);
    learn(known_[pipe], known_[index_of(Pipe::scalar)]);
    if (step.kind == Kind::set) (promises_[step.index] = known_[pipe])[pipe] = number;
    if (step.kind == Kind::wait) learn(known_[pipe], promises_[step.index]);
    if (step.kind == Kind::barrier) known_[pipe][pipe] = number;
  }

  /// What the scalar pipe did is over before it issues the next step.
  void check(const Footprints::Touch& touch, Pipe pipe) {
    for (const Pipe other : {Pipe::vector, Pipe::mte2, Pipe::mte3}) {
      std::uint32_t& known = known_[index_of(pipe)][index_of(other)];
      const std::uint32_t before = known;
      const auto see = [&](Range /*bytes*/, std::uint32_t step) {
        known = std::max(known, step + 1);
      };
      latest_[index_of(other)][1].for_each(touch.bytes, see);
      if (touch.writes) latest_[index_of(other)][0].for_each(touch.bytes, see);
      if (known == before) continue;
      needs.push_back({known - 1, touch.step, touch.bytes.begin < kMostUbBytes});
      if (other == pipe) known = touch.step;
    }
  }

  std::array<Clock, kPipes> known_{};
  std::vector<Clock> promises_;
  /// For each pipe, the last step that read each byte, and the last that wrote it.
  std::array<std::array<RangeMap<std::uint32_t>, 2>, kPipes> latest_;
};

/// With `doubles`, a buffer's next turn waits only for the turn before the last.
std::vector<Need> flags_for(const Recording& block, const Suspects& removed, bool doubles) {
  std::vector<Need> flags;
  std::map<std::pair<std::uint32_t, Pipe>, std::optional<std::uint32_t>> earlier;
  for (const NeedFinder finder(block, removed); Need need : finder.needs) {
    const Step& later = block.steps[need.later];
    const Route route = {block.steps[need.earlier].pipe, later.pipe};
    // Two loads into one buffer have its use between them, whose flags order them too.
    if (need.in_ub && route.from == Pipe::mte2 && route.to == Pipe::mte2) continue;
    if (doubles && need.in_ub && frees_buffer(route)) {
      const auto previous = std::exchange(earlier[{later.line, route.from}], need.earlier);
      if (!previous) continue;
      need.earlier = *previous;
    }
    flags.push_back(need);
  }
  return flags;
}

Recording with_flags(const Recording& block, const Suspects& removed,
                     const std::vector<Need>& needs) {
  const auto is_within_pipe = [&](const Need& need) {
    return block.steps[need.earlier].pipe == block.steps[need.later].pipe;
  };
  std::vector<std::optional<std::uint32_t>> signals(block.steps.size());
  for (const Need& need : needs) {
    if (!is_within_pipe(need)) signals[need.earlier] = 0;
  }
  Rewriter out(block);
  auto need = needs.begin();
  for (std::uint32_t i = 0; i < block.steps.size(); ++i) {
    const Step& step = block.steps[i];
    for (; need != needs.end() && need->later == i; ++need) {
      is_within_pipe(*need) ? out.add_barrier(step.pipe)
                            : out.add_wait(step.pipe, signals[need->earlier].value_or(0));
    }
    if (!removed.contains(step.issue_line)) out.copy(step);
    if (signals[i]) signals[i] = out.add_set(step.pipe);
  }
  return out.finish();
}

/// A barrier on one pipe is a step of that kind, and one on all pipes is made of waits.
Suspects barriers_of(const Study& study, Kind kind) {
  Suspects lines;
  for (const Recording& block : study.blocks()) {
    for (const Step& step : block.steps) {
      if (step.kind == kind && study.line(step.issue_line).name == "PipeBarrier") {
        lines[step.issue_line] = study.stall_us(step.issue_line);
      }
    }
  }
  return lines;
}

bool stall_for_long(const Study& study, const Suspects& lines) {
  double stall_us = 0;
  for (const auto& [line, weight] : lines) stall_us += weight;
  return study.matters(stall_us);
}

void study_full_barriers(Study& study) {
  const Suspects lines = barriers_of(study, Kind::wait);
  if (!stall_for_long(study, lines)) return;
  const auto saving = [&](bool doubles) {
    return study.saving([&](const Recording& block) {
      return with_flags(block, lines, flags_for(block, lines, doubles));
    });
  };
  const double by_flags = saving(false);
  study.offer("needless_barrier", lines,
              "PipeBarrier<PIPE_ALL> stops every pipe. Order only the pipes that share a buffer, "
              "with a TQue or with SetFlag and WaitFlag.",
              by_flags);
  const double by_buffers = saving(true);
  if (!study.matters(by_buffers - by_flags)) return;
  study.offer("double_buffering", lines,
              "With this barrier and single buffers, copies and computing take turns. Remove it, "
              "and pass the tiles through a TQue with two buffers for each input and output.",
              by_buffers);
}

/// Of the barriers between two steps that need one, the last is kept.
void drop_needed(const Recording& block, const Suspects& all, Suspects& needless) {
  for (const NeedFinder finder(block, all); const Need& need : finder.needs) {
    const Pipe pipe = block.steps[need.later].pipe;
    if (block.steps[need.earlier].pipe != pipe) continue;
    for (std::uint32_t i = need.later; i > need.earlier; --i) {
      const Step& step = block.steps[i];
      if (step.kind != Kind::barrier || step.pipe != pipe) continue;
      needless.erase(step.issue_line);
      break;
    }
  }
}

void study_pipe_barriers(Study& study) {
  const Suspects all = barriers_of(study, Kind::barrier);
  if (!stall_for_long(study, all)) return;
  Suspects lines = all;
  for (const Recording& block : study.blocks()) drop_needed(block, all, lines);
  if (lines.empty()) return;
  study.offer("needless_barrier", lines,
              "No call after this barrier needs it to wait for a call before it. Remove it.",
              study.saving([&](const Recording& block) { return with_flags(block, lines, {}); }));
}

}  // namespace

void study_barriers(Study& study) {
  study_full_barriers(study);
  study_pipe_barriers(study);
}

}  // namespace tilecast_sim::timing
