// Loops that make a vector call for each short row of a tile.
#include <algorithm>
#include <unordered_map>

#include "sim/listeners/timing/advice/rewriter.h"
#include "sim/listeners/timing/advice/study.h"

namespace tilecast_sim::timing {
namespace {

constexpr std::size_t kLeastRows = 8;

/// All that one call does between two copies.
struct RowCall {
  std::size_t times = 0;
  std::uint32_t line = 0;
  double occupied = 0;
  Range first_result;
  bool moves_on =
      false;  ///< A call that writes the same bytes each time is not going through rows.
  bool is_copied = false;
};

class RowJoiner {
 public:
  RowJoiner(const Recording& block, Suspects& lines)
      : block_(block), lines_(lines), out_(block), touch_(block.footprints.touches.begin()) {}

  Recording run() {
    std::uint32_t begin = 0;
    for (std::uint32_t end = 0; end <= block_.steps.size(); ++end) {
      const bool is_last = end == block_.steps.size();
      if (!is_last && block_.steps[end].kind != Kind::dma &&
          block_.steps[end].kind != Kind::meeting)
        continue;
      join(std::exchange(begin, end + 1), end);
      if (!is_last) out_.copy(block_.steps[end]);
    }
    return out_.finish();
  }

 private:
  using Calls = std::unordered_map<std::uint64_t, RowCall>;

  Calls calls_in(std::uint32_t begin, std::uint32_t end) {
    Calls calls;
    for (std::uint32_t i = begin; i < end; ++i) {
      const Step& step = block_.steps[i];
      RowCall& call = calls[call_of(block_, step)];
      call.line = step.issue_line;
      call.occupied += step.occupied;
      for (; touch_ != block_.footprints.touches.end() && touch_->step <= i; ++touch_) {
        if (touch_->step != i || !touch_->writes || step.kind != Kind::vector) continue;
        if (call.times == 0) call.first_result = touch_->bytes;
        call.moves_on = call.moves_on || !call.first_result.meets(touch_->bytes);
      }
      ++call.times;
    }
    return calls;
  }

  /// Each repeated call is made once, for all rows, and so is each flag and access among them.
  void join(std::uint32_t begin, std::uint32_t end) {
    Calls calls = end - begin < kLeastRows ? Calls() : calls_in(begin, end);
    bool has_rows = false;
    for (const auto& [key, call] : calls) {
      if (call.times < kLeastRows || !call.moves_on) continue;
      lines_[call.line] += static_cast<double>(call.times);
      has_rows = true;
    }
    for (Step step : std::span(block_.steps).subspan(begin, end - begin)) {
      if (RowCall* call = has_rows ? &calls[call_of(block_, step)] : nullptr;
          call != nullptr && call->times >= kLeastRows) {
        if (std::exchange(call->is_copied, true)) continue;
        step.occupied = static_cast<float>(call->occupied);
      }
      out_.copy(step);
    }
  }

  const Recording& block_;
  Suspects& lines_;
  Rewriter out_;
  std::vector<Footprints::Touch>::const_iterator touch_;
};

}  // namespace

void study_rows(Study& study) {
  Suspects lines;
  const double saves_us =
      study.saving([&](const Recording& block) { return RowJoiner(block, lines).run(); });
  study.offer("row_loop", lines,
              study.costs().runs_functions()
                  ? "This call is made once for each short row, and each time starts a vector "
                    "function. Loop over the rows inside one vector function. A load with DIST_BRC "
                    "spreads a value for each row without GetValue."
                  : "This call is made once for each short row. Let one call cover many rows, with "
                    "repeats and strides. Brcb spreads a value for each row without GetValue.",
              saves_us);
}

}  // namespace tilecast_sim::timing
