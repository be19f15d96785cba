// Computing that is slower than it need be: scalar loops, and bank conflicts.
#include "sim/listeners/timing/advice/rewriter.h"
#include "sim/listeners/timing/advice/study.h"

namespace tilecast_sim::timing {
namespace {

bool is_scalar_loop(const Step& step) {
  constexpr std::uint32_t kLeastAccesses = 16;
  return step.kind == Kind::scalar && step.calls >= kLeastAccesses;
}

/// What the loop reads in GM is copied in, the vector pipe computes, and the results are copied
/// out.
void add_vectorised(const Recording& block, const Step& loop, Rewriter& out) {
  // As if each access of the loop's body became two instructions on floats.
  constexpr float kAccessesPerCycle = 32;
  constexpr float kTrailingCycles = 50;
  const auto copy_all = [&](Mode mode) {
    for (Transfer transfer : std::span(block.transfers).subspan(loop.index, loop.count)) {
      transfer.bursts = solid(transfer.bursts);
      if (transfer.mode == mode) out.add_copy(transfer);
    }
  };
  copy_all(Mode::read);
  if (loop.count != 0) out.add_flag(Pipe::mte2, Pipe::vector);
  out.add_vector(static_cast<float>(loop.calls) / kAccessesPerCycle, kTrailingCycles);
  out.add_flag(Pipe::vector, Pipe::scalar);
  copy_all(Mode::write);
}

Recording with_vector_code(const Recording& block) {
  Rewriter out(block);
  for (const Step& step : block.steps) {
    is_scalar_loop(step) ? add_vectorised(block, step, out) : out.copy(step);
  }
  return out.finish();
}

void study_scalar_loops(Study& study) {
  Suspects lines;
  bool reaches_gm = false;
  for (const Recording& block : study.blocks()) {
    for (const Step& step : block.steps) {
      if (!is_scalar_loop(step)) continue;
      lines[step.issue_line] += step.issue;
      reaches_gm = reaches_gm || step.count != 0;
    }
  }
  if (lines.empty()) return;
  study.offer("scalar_loop", lines,
              reaches_gm ? "This loop goes through GM one element at a time. Move whole tiles with "
                           "DataCopy, and compute on them with vector calls."
                         : "This loop takes one element at a time. Use vector calls on the whole "
                           "tile: Compare and Select for a branch, Gather for a table.",
              study.saving(with_vector_code));
}

Recording without_conflicts(const Recording& block) {
  std::vector<Step> steps = block.steps;
  for (const auto& [step, cycles] : block.footprints.conflicts) steps[step].occupied -= cycles;
  Rewriter out(block);
  for (const Step& step : steps) out.copy(step);
  return out.finish();
}

void study_banks(Study& study) {
  Suspects lines;
  for (const Recording& block : study.blocks()) {
    for (const auto& [step, cycles] : block.footprints.conflicts)
      lines[block.steps[step].line] += cycles;
  }
  if (lines.empty()) return;
  study.offer("bank_conflicts", lines,
              study.costs().runs_functions()
                  ? "The blocks of a strided load or store meet in the same banks of UB. Use an "
                    "odd block stride, by making each row one block longer."
                  : "The operands meet in the same banks of UB. Let two sources lie an odd "
                    "multiple of 256 bytes "
                    "apart, by making the first buffer 256 bytes longer. Put the result in another "
                    "64 KiB of UB "
                    "than the sources, or over one of them. Avoid even block strides.",
              study.saving(without_conflicts));
}

}  // namespace

void study_computation(Study& study) {
  study_scalar_loops(study);
  study_banks(study);
}

}  // namespace tilecast_sim::timing
