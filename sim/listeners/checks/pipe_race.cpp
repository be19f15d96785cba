// pipe-race: two accesses on one core, at least one a write, that nothing orders.
#include "sim/device/machine/core.h"
#include "sim/listeners/checks/checks.h"

namespace tilecast_sim {
namespace {

std::string advice_for(Route route, Space space) {
  if (route.from == route.to)
    return fmt::format("put PipeBarrier<PIPE_{}>() between them", name_of(route.from));
  const std::string flags =
      fmt::format("SetFlag<HardEvent::{0}> and WaitFlag<HardEvent::{0}>", name_of(route));
  const auto is = [route](Pipe from, Pipe to) { return route.from == from && route.to == to; };
  const char* queue = nullptr;
  if (is(Pipe::mte2, Pipe::vector)) queue = "EnQue and DeQue of a VECIN queue";
  if (is(Pipe::vector, Pipe::mte3)) queue = "EnQue and DeQue of a VECOUT queue";
  if (is(Pipe::mte2, Pipe::mte3)) queue = "EnQue and DeQue of a TQueBind<VECIN, VECOUT>";
  if (is(Pipe::vector, Pipe::mte2)) queue = "FreeTensor and AllocTensor of a VECIN queue";
  if (is(Pipe::mte3, Pipe::vector)) queue = "FreeTensor and AllocTensor of a VECOUT queue";
  if (queue == nullptr || space == Space::gm) return fmt::format("put {} between them", flags);
  return fmt::format("put {} between them, or {}", queue, flags);
}

class PipeRaceCheck final : public CoreListener {
 public:
  explicit PipeRaceCheck(Core& core) : core_(core) {}

  void on_hazard(const Hazard& hazard) override {
    const Instruction& it = *hazard.instruction;
    const Access& access = *hazard.access;
    const std::string text = fmt::format(
        "{} on {} {} {}, which {} on {} may still be {}", it.name_for(access), name_of(it.pipe),
        verb_for(access.mode), Core::describe(access, hazard.bytes), hazard.earlier_name,
        name_of(hazard.earlier_pipe), hazard.earlier_writes ? "writing" : "reading");
    const Site site = it.site_for(access);
    Notes notes =
        hazard.changes_nothing
            ? core_.warning(Check::pipe_race, site, "{}, with the same values in this run", text)
            : core_.error(Check::pipe_race, site, "{}", text);
    notes.note_at(hazard.earlier_site, "the other access is");
    std::string advice = advice_for({hazard.earlier_pipe, it.pipe}, access.space);
    if (core_.architecture().mutex_ids != 0 && hazard.earlier_pipe != it.pipe)
      advice += "; or put each between a Lock and an Unlock of the same Mutex id";
    core_.note_memory(notes, access).fix(advice);
  }

 private:
  Core& core_;
};

}  // namespace

std::unique_ptr<Listener> make_pipe_race_check() {
  return std::make_unique<OnEachCore<PipeRaceCheck>>();
}

}  // namespace tilecast_sim
