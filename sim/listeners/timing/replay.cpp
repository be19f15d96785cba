// Within a core, times follow from each other, so each core runs ahead as far as it can. Only what
// cores share goes through the queue of events: the memory, and the next block.
#include "sim/listeners/timing/replay.h"

#include <algorithm>
#include <optional>
#include <queue>

namespace tilecast_sim::timing {
namespace {

using Kind = Step::Kind;

struct PipeState {
  struct Slot {
    const Step* step = nullptr;
    double time = 0;  ///< When it was issued, and later when it left the queue.
  };

  std::array<Slot, kQueueDepth> queue;
  std::size_t issued = 0;
  std::size_t started = 0;
  double free = 0;          ///< When the next step can start.
  double done = 0;          ///< When all that has started is over.
  bool is_asking = false;   ///< It waits for an event or a meeting.
  std::uint32_t cause = 0;  ///< The line whose work ends at `done`, or that it last waited for.

  Slot& front() { return queue[started % kQueueDepth]; }
};

struct Raised {
  double time;
  std::uint32_t line;
  std::uint32_t cause;
  Pipe pipe;
};

struct CoreState {
  std::uint16_t index = 0;
  const Recording* block = nullptr;
  const Step* end_of_work = nullptr;  ///< Waits from here on hold nothing up.
  std::size_t next_step = 0;
  std::size_t next_miss = 0;  ///< Within that step.
  std::vector<std::optional<Raised>> signals;
  std::array<PipeState, kPipes> pipes;
  double end = 0;

  PipeState& scalar() { return pipes[index_of(Pipe::scalar)]; }
};

struct Event {
  double time;
  std::uint16_t core;
  Pipe pipe;  ///< That asks for the memory. Ignored if the core has no block.

  bool operator>(const Event& other) const {
    return std::tie(time, core, pipe) > std::tie(other.time, other.core, other.pipe);
  }
};

class Replay {
 public:
  Replay(std::span<const Recording> blocks, int cores, const Costs& costs, MemorySystem& memory,
         Observer& observer)
      : blocks_(blocks),
        costs_(costs),
        memory_(memory),
        observer_(observer),
        cores_(std::min<std::size_t>(cores, blocks.size())) {
    for (std::size_t i = 0; i < cores_.size(); ++i) {
      cores_[i].index = static_cast<std::uint16_t>(i);
      start_block(cores_[i], costs.launch_us + static_cast<double>(i) * costs.core_start_us);
    }
  }

  std::vector<double> run() {
    for (CoreState& core : cores_) advance(core);
    while (!events_.empty() || !arrived_.empty()) {
      if (events_.empty()) {
        hold_meeting();
        continue;
      }
      const Event event = events_.top();
      events_.pop();
      handle(event);
    }
    std::vector<double> ends;
    ends.reserve(cores_.size());
    for (const CoreState& core : cores_) ends.push_back(core.end);
    return ends;
  }

 private:
  void start_block(CoreState& core, double time) {
    core.block = &blocks_[next_block_++];
    const std::vector<Step>& steps = core.block->steps;
    const auto last = std::find_if(steps.rbegin(), steps.rend(), [](const Step& step) {
      return step.kind != Kind::set && step.kind != Kind::wait && step.kind != Kind::barrier;
    });
    core.end_of_work = steps.data() + (steps.rend() - last);
    core.next_step = 0;
    core.signals.assign(core.block->signals, std::nullopt);
    for (PipeState& pipe : core.pipes) pipe.free = pipe.done = time;
  }

  void handle(const Event& event) {
    CoreState& core = cores_[event.core];
    if (core.block == nullptr) {
      if (next_block_ == blocks_.size()) return;
      start_block(core, event.time + costs_.next_block_us);
    } else if (event.pipe == Pipe::scalar) {
      serve_misses(core, event.time);
    } else {
      serve_dma(core, core.pipes[index_of(event.pipe)], event.time);
    }
    advance(core);
  }

  void serve_dma(CoreState& core, PipeState& pipe, double start) {
    const Step& step = *pipe.front().step;
    const auto [served, done] = memory_.dma(core.block->call_at(step.index), start, core.index);
    work(core, step.pipe, step.line, start, done);
    pipe.free = served;
    pipe.front().time = start;
    ++pipe.started;
    pipe.is_asking = false;
  }

  void serve_misses(CoreState& core, double start) {
    const Step& step = core.block->steps[core.next_step];
    const Transfer& transfer = core.block->transfers[step.index + core.next_miss++];
    PipeState& scalar = core.scalar();
    scalar.free = memory_.scalar_misses(transfer, start, core.index);
    work(core, Pipe::scalar, transfer.line, start, scalar.free, transfer.bursts.count);
    scalar.is_asking = false;
  }

  void work(CoreState& core, Pipe which, std::uint32_t line, double start, double done,
            std::uint64_t calls = 1) {
    PipeState& pipe = core.pipes[index_of(which)];
    const double begin = std::max(start, pipe.done);
    if (done >= pipe.done) pipe.cause = line;
    pipe.done = std::max(pipe.done, done);
    observer_.on_work(core.index, which, {begin, pipe.done, pipe.done - begin, calls, line});
  }

  /// The step holds up its pipe from `begin` until the signal.
  void stall(CoreState& core, const Step& step, double begin, const Raised& signal) {
    if (signal.time <= begin) return;
    core.pipes[index_of(step.pipe)].cause = signal.cause;
    if (&step >= core.end_of_work) return;
    observer_.on_stall(core.index, {begin, signal.time, step.issue_line, signal.line, signal.cause,
                                    step.pipe, signal.pipe});
  }

  void ask(CoreState& core, Pipe pipe, double time) {
    core.pipes[index_of(pipe)].is_asking = true;
    events_.push({time, core.index, pipe});
  }

  void advance(CoreState& core) {
    for (bool moved = true; moved;) {
      moved = false;
      while (issue(core)) moved = true;
      for (const Pipe pipe : {Pipe::vector, Pipe::mte2, Pipe::mte3}) {
        while (start_next(core, core.pipes[index_of(pipe)])) moved = true;
      }
    }
    if (core.next_step != core.block->steps.size()) return;
    for (const PipeState& pipe : core.pipes) {
      if (pipe.is_asking || pipe.started != pipe.issued) return;
      core.end = std::max({core.end, pipe.free, pipe.done});
    }
    core.block = nullptr;
    events_.push({core.end, core.index, Pipe::scalar});
  }

  /// The scalar pipe takes one step, if it can.
  bool issue(CoreState& core) {
    PipeState& scalar = core.scalar();
    if (scalar.is_asking || core.next_step == core.block->steps.size()) return false;
    const Step& step = core.block->steps[core.next_step];
    if (core.next_miss < step.count) {
      ask(core, Pipe::scalar, scalar.free);
      return false;
    }
    if (step.pipe == Pipe::scalar) {
      if (!synchronise(core, scalar, step)) return false;
      spend_issue_time(core, step);
    } else {
      PipeState& pipe = core.pipes[index_of(step.pipe)];
      if (pipe.issued - pipe.started == kQueueDepth) return false;
      PipeState::Slot& slot = pipe.queue[pipe.issued++ % kQueueDepth];
      scalar.free = std::max(scalar.free, slot.time);
      spend_issue_time(core, step);
      slot = {&step, scalar.free};
    }
    ++core.next_step;
    core.next_miss = 0;
    if (step.kind == Kind::meeting) {
      scalar.is_asking = true;
      arrived_.push_back(&core);
    }
    return true;
  }

  void spend_issue_time(CoreState& core, const Step& step) {
    PipeState& scalar = core.scalar();
    const double begin = scalar.free;
    scalar.done = scalar.free += step.issue * costs_.cycle_us;
    if (step.kind == Kind::scalar) scalar.cause = step.issue_line;
    observer_.on_issue(core.index,
                       {begin, scalar.done, scalar.done - begin, step.calls, step.issue_line});
  }

  /// False if the step waits for a signal whose time is not yet known.
  bool synchronise(CoreState& core, PipeState& pipe, const Step& step) {
    const Raised idle = {std::max(pipe.free, pipe.done), step.issue_line, pipe.cause, step.pipe};
    if (step.kind == Kind::set) {
      core.signals[step.index] = idle;
    } else if (step.kind == Kind::barrier) {
      stall(core, step, pipe.free, idle);
      pipe.free = idle.time;
    } else if (step.kind == Kind::wait) {
      const std::optional<Raised>& signal = core.signals[step.index];
      if (!signal) return false;
      stall(core, step, idle.time, *signal);
      pipe.free = std::max(pipe.free, signal->time);
    }
    return true;
  }

  bool start_next(CoreState& core, PipeState& pipe) {
    if (pipe.is_asking || pipe.started == pipe.issued) return false;
    PipeState::Slot& slot = pipe.front();
    const Step& step = *slot.step;
    pipe.free = std::max(pipe.free, slot.time);
    if (step.kind == Kind::dma) {
      ask(core, step.pipe, pipe.free);
      return false;
    }
    if (!synchronise(core, pipe, step)) return false;
    slot.time = pipe.free;
    ++pipe.started;
    if (step.kind == Kind::vector) {
      pipe.free += step.occupied * costs_.cycle_us;
      const double done = pipe.free + step.trailing * costs_.cycle_us;
      work(core, step.pipe, step.line, slot.time, done);
      if (costs_.runs_functions()) pipe.free = done;
    }
    return true;
  }

  /// Nothing else can move, so all who will come are here.
  void hold_meeting() {
    const PipeState& last = (*std::ranges::max_element(arrived_, {}, [](CoreState* core) {
                              return core->scalar().free;
                            }))->scalar();
    const double end = last.free + costs_.meeting_us;
    const std::uint32_t cause = last.cause;
    for (CoreState* core : std::exchange(arrived_, {})) {
      const Step& step = core->block->steps[core->next_step - 1];
      stall(*core, step, core->scalar().free, {end, step.issue_line, cause, Pipe::scalar});
      core->scalar().free = end;
      core->scalar().is_asking = false;
      advance(*core);
    }
  }

  std::span<const Recording> blocks_;
  const Costs& costs_;
  MemorySystem& memory_;
  Observer& observer_;
  std::vector<CoreState> cores_;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
  std::vector<CoreState*> arrived_;
  std::size_t next_block_ = 0;
};

}  // namespace

std::vector<double> replay(std::span<const Recording> blocks, int cores, const Costs& costs,
                           MemorySystem& memory, Observer& observer) {
  return Replay(blocks, cores, costs, memory, observer).run();
}

double Rehearsal::run(std::span<const Recording> these, Observer& observer) const {
  MemorySystem copy = memory;
  Profile traffic;
  copy.begin_launch(traffic);
  double last = 0;
  for (const double end : replay(these, cores, costs, copy, observer)) last = std::max(last, end);
  return last;
}

}  // namespace tilecast_sim::timing
