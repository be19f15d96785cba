#include "sim/listeners/timing/recording.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "sim/listeners/timing/vector_time.h"

namespace tilecast_sim::timing {
namespace {

using Kind = Step::Kind;

/// The tags of the scalar pipe's data cache.
class ScalarCache {
 public:
  /// False on a miss, which then takes the place of its set's least recently used line.
  bool touch(std::uint64_t address) {
    if (tags_.empty()) tags_.resize(kSets * kWays);
    const std::uint64_t tag = address / kCacheLineBytes;
    std::uint64_t* set = &tags_[tag % kSets * kWays];
    std::uint64_t* found = std::find(set, set + kWays - 1, tag);
    const bool hit = *found == tag;
    std::copy_backward(set, found, found + 1);
    *set = tag;
    return hit;
  }

  void drop(Range bytes) {
    for (std::uint64_t& tag : tags_) {
      if (bytes.meets({tag * kCacheLineBytes, (tag + 1) * kCacheLineBytes})) tag = 0;
    }
  }

 private:
  static constexpr std::uint64_t kWays = 4;  // Assumed.
  static constexpr std::uint64_t kSets = kScalarCacheBytes / kCacheLineBytes / kWays;

  std::vector<std::uint64_t> tags_;
};

/// A row is a run of elements that lie side by side in UB, and that one read or one value fills.
double nddma_cycles(const Instruction& instruction, const Costs& costs) {
  std::uint64_t row = 1;
  std::uint64_t source_step = 0;
  for (const CopyAxis& axis : instruction.axes) {
    if (axis.size <= 1) continue;
    if (row == 1) source_step = axis.source_stride;
    if (source_step > 1 || axis.destination_stride != row ||
        axis.source_stride != row * source_step)
      break;
    row *= axis.size;
  }
  const auto elements = static_cast<double>(instruction.elements);
  return costs.nddma_call_cycles +
         std::max(elements / static_cast<double>(row) * costs.dma_burst_cycles,
                  elements * instruction.element_bytes /
                      (costs.nddma_share * costs.core_bytes_per_cycle));
}

class Recorder final : public CoreListener {
 public:
  Recorder(Recording& recording, const Costs& costs, const ScalarWork& work,
           std::atomic<std::uint64_t>& steps, std::function<void()> on_return,
           const Buffers* buffers)
      : out_(recording),
        costs_(costs),
        work_(work),
        steps_(steps),
        on_return_(std::move(on_return)),
        buffers_(buffers) {}

  void on_instruction(const Instruction& instruction) override {
    if (is_full()) return;
    const Access* gm = nullptr;
    for (const Access& access : instruction.accesses) {
      if (access.space != Space::gm) continue;
      gm = &access;
      ByteSet& bytes = access.writes() ? out_.written : out_.read;
      access.for_each_range([&](Range range) { bytes.add(range); });
    }
    if (instruction.pipe == Pipe::scalar) {
      add_scalar(instruction, gm);
    } else if (instruction.pipe == Pipe::vector) {
      add_vector(instruction);
    } else if (gm != nullptr && gm->allowed.meets(gm->hull)) {
      add_dma(instruction, *gm);
    } else {
      return;
    }
    if (buffers_ != nullptr) out_.footprints.note_accesses(latest_step(), instruction);
  }

  void on_sync(const Sync& sync) override {
    if (is_full()) return;
    const auto [from, to] = sync.route;
    if (sync.kind != Sync::Kind::set && sync.kind != Sync::Kind::unlock) ++out_.counts.syncs;
    const std::uint32_t line =
        count_call(sync.site, sync.name, Pipe::scalar, sync.kind == Sync::Kind::inserted ? 0 : 1);
    switch (sync.kind) {
      case Sync::Kind::set:
        flag(sync) = ++out_.signals;
        add(Kind::set, from, line).index = flag(sync) - 1;
        break;
      case Sync::Kind::wait:
        // Without a set, the block is stopped here.
        if (flag(sync) == 0) break;
        add(Kind::wait, to, line).index = std::exchange(flag(sync), 0) - 1;
        if (buffers_ != nullptr) out_.footprints.note_wait(latest_step(), sync, *buffers_);
        break;
      case Sync::Kind::barrier:
        add(Kind::barrier, from, line);
        break;
      case Sync::Kind::inserted:
        order(from, to, line);
        break;
      case Sync::Kind::lock:
        if (from == to) break;
        add(Kind::wait, to, line).index = unlocks_[sync.id];
        if (buffers_ != nullptr) out_.footprints.note_wait(latest_step(), sync, *buffers_);
        break;
      case Sync::Kind::unlock:
        add(Kind::set, from, line).index = unlocks_[sync.id] = out_.signals++;
        break;
      case Sync::Kind::drain:
        for (const Pipe pipe : {Pipe::vector, Pipe::mte2, Pipe::mte3})
          order(pipe, Pipe::scalar, line);
        break;
    }
  }

  void on_flush(Range bytes, Site /*site*/) override { cache_.drop(bytes); }

  void on_arrival(Site site) override {
    if (is_full()) return;
    add(Kind::meeting, Pipe::scalar, count_call(site, "SyncAll", Pipe::scalar, 0));
  }

  void on_return() override {
    out_.returned = true;
    if (buffers_ != nullptr) out_.footprints.note_buffers(*buffers_);
    on_return_();
  }

 private:
  // A run of scalar work is one step. These keep it short enough to interleave with other cores.
  static constexpr std::uint32_t kMostCallsInRun = 1 << 16;
  static constexpr std::uint32_t kMostMissesInRun = 256;

  bool is_full() {
    constexpr std::size_t kBatch = 256;
    const std::size_t recorded = out_.steps.size() + further_transfers_;
    if (recorded - counted_ >= kBatch) {
      is_full_ = (steps_ += recorded - counted_) > kMostSteps;
      counted_ = recorded;
      if (steps_ > kMostStepsForAdvice) buffers_ = nullptr;
    }
    return is_full_;
  }

  std::uint32_t latest_step() const { return out_.steps.size() - 1; }

  std::uint32_t& flag(const Sync& sync) {
    return flags_[(index_of(sync.route.from) * kPipes + index_of(sync.route.to)) * kEventIds +
                  sync.id];
  }

  std::uint32_t count_call(Site site, const char* name, Pipe pipe, std::uint64_t calls = 1) {
    const auto is_it = [&](const RecordedLine& line) {
      return line.site == site && line.name == name && line.pipe == pipe;
    };
    std::uint32_t& hint = hints_[(site.position() * kPipes + index_of(pipe) +
                                  reinterpret_cast<std::uintptr_t>(name)) %
                                 hints_.size()];
    if (hint >= out_.lines.size() || !is_it(out_.lines[hint])) {
      hint = std::ranges::find_if(out_.lines, is_it) - out_.lines.begin();
      if (hint == out_.lines.size()) out_.lines.push_back({site, name, pipe});
    }
    out_.lines[hint].calls += calls;
    return hint;
  }

  /// The cycles of the scalar work since the call before. They are charged to the next call.
  double take_work() {
    const ScalarWork before = std::exchange(charged_work_, work_);
    return static_cast<double>(work_.operations - before.operations) * costs_.issue_cycles +
           static_cast<double>(work_.queue_calls - before.queue_calls) * costs_.queue_call_cycles;
  }

  void charge(Step& step, std::uint32_t line, double cycles) {
    step.issue += static_cast<float>(cycles);
    out_.lines[line].microseconds += cycles * costs_.cycle_us;
  }

  Step& add(Kind kind, Pipe pipe, std::uint32_t issue_line) {
    Step& step =
        out_.steps.emplace_back(Step{.kind = kind, .pipe = pipe, .issue_line = issue_line});
    if (kind != Kind::scalar) charge(step, issue_line, costs_.issue_cycles + take_work());
    return step;
  }

  Step& add(Kind kind, const Instruction& it) {
    Step& step = add(kind, it.pipe, count_call(it.site, it.name, Pipe::scalar));
    step.line = count_call(it.site, it.name, it.pipe);
    return step;
  }

  void order(Pipe from, Pipe to, std::uint32_t line) {
    if (from == to) {
      add(Kind::barrier, from, line);
      return;
    }
    add(Kind::set, from, line).index = out_.signals;
    add(Kind::wait, to, line).index = out_.signals++;
  }

  void add_vector(const Instruction& instruction) {
    const VectorTime time = time_of(instruction, costs_);
    Step& step = add(Kind::vector, instruction);
    step.occupied = static_cast<float>(time.occupied);
    step.trailing = static_cast<float>(time.trailing);
    if (costs_.runs_functions())
      charge(step, step.issue_line, costs_.function_call_cycles);
    else if (instruction.counter_mode)
      charge(step, step.issue_line, instruction.passes * costs_.counter_mode_cycles);
    out_.counts.vector_instructions += instruction.passes;
    out_.counts.vector_repeats += instruction.repeats * instruction.passes;
    out_.counts.bank_conflict_cycles += std::llround(time.conflicts);
    if (buffers_ != nullptr && time.conflicts > 0)
      out_.footprints.conflicts.push_back({latest_step(), static_cast<float>(time.conflicts)});
  }

  void add_dma(const Instruction& instruction, const Access& gm) {
    Step& step = add(Kind::dma, instruction);
    step.index = out_.transfers.size();
    if (gm.allowed.holds(gm.hull)) {
      for (const Bursts& bursts : gm.bursts) add_transfer(bursts, gm, step.line);
    } else {  // It is reported as an error, and may be of any size.
      const Range inside = gm.allowed & gm.hull;
      const Bursts& first = gm.bursts[0];
      add_transfer({inside.begin, std::min(inside.size(), first.length * first.count)}, gm,
                   step.line);
    }
    Transfer& first = out_.transfers[step.index];
    first.more = out_.transfers.size() - step.index - 1;
    further_transfers_ += first.more;
    if (instruction.family == Family::nddma)
      first.nddma_cycles = static_cast<float>(nddma_cycles(instruction, costs_));
    ++out_.counts.dma_calls;
  }

  void add_transfer(const Bursts& bursts, const Access& gm, std::uint32_t line) {
    constexpr std::uint64_t kPrime = 65521;
    out_.transfers.push_back({bursts, line, gm.mode, gm.bypass_l2,
                              static_cast<std::uint16_t>(gm.allowed.begin % kPrime)});
    out_.counts.dma_bursts += bursts.count;
    out_.counts.dma_bytes += bursts.count * bursts.length;
  }

  void add_scalar(const Instruction& instruction, const Access* gm) {
    const std::uint32_t line = count_call(instruction.site, instruction.name, Pipe::scalar);
    if (out_.steps.empty() || out_.steps.back().kind != Kind::scalar ||
        out_.steps.back().calls == kMostCallsInRun || misses_in_run_ == kMostMissesInRun) {
      add(Kind::scalar, Pipe::scalar, line).index = out_.transfers.size();
      out_.steps.back().calls = misses_in_run_ = 0;
      cycles_in_run_ = 0;
    }
    Step& run = out_.steps.back();
    const bool stores = instruction.accesses[0].writes();
    const double cycles = take_work() + (stores ? costs_.issue_cycles : costs_.scalar_load_cycles);
    out_.lines[line].microseconds += cycles * costs_.cycle_us;
    ++run.calls;
    run.issue = static_cast<float>(cycles_in_run_ += cycles);
    ++(gm != nullptr ? out_.counts.scalar_gm_accesses : out_.counts.scalar_ub_accesses);
    if (gm != nullptr && gm->allowed.holds(gm->hull) && !cache_.touch(gm->hull.begin))
      add_miss(run, *gm, line);
  }

  /// Misses at a steady stride share one transfer.
  void add_miss(Step& run, const Access& gm, std::uint32_t line) {
    constexpr std::size_t kMostStreams = 8;
    ++misses_in_run_;
    const std::uint64_t address = gm.hull.begin / kCacheLineBytes * kCacheLineBytes;
    for (Transfer& known :
         std::span(out_.transfers).last(std::min<std::size_t>(run.count, kMostStreams))) {
      Bursts& bursts = known.bursts;
      if (known.line != line || known.mode != gm.mode || bursts.begin < gm.allowed.begin ||
          address <= bursts.begin)
        continue;
      if (bursts.count == 1) bursts.stride = address - bursts.begin;
      if (address != bursts.begin + bursts.count * bursts.stride) continue;
      ++bursts.count;
      return;
    }
    out_.transfers.push_back({{address, kCacheLineBytes}, line, gm.mode, gm.bypass_l2});
    ++run.count;
  }

  Recording& out_;
  const Costs& costs_;
  const ScalarWork& work_;
  ScalarWork charged_work_;
  std::atomic<std::uint64_t>& steps_;
  std::size_t counted_ = 0;
  std::size_t further_transfers_ = 0;  ///< They take as much memory as steps.
  bool is_full_ = false;
  std::function<void()> on_return_;
  const Buffers* buffers_;
  /// For each flag that is set, its signal plus 1.
  std::array<std::uint32_t, kPipes * kPipes * kEventIds> flags_{};
  std::map<int, std::uint32_t> unlocks_;  ///< For each Mutex, the signal of its latest unlock.
  std::array<std::uint32_t, 251> hints_{};
  ScalarCache cache_;
  std::uint32_t misses_in_run_ = 0;
  double cycles_in_run_ = 0;  ///< A float would lose some of each access.
};

}  // namespace

std::unique_ptr<CoreListener> make_recorder(Recording& recording, const Costs& costs,
                                            const ScalarWork& work,
                                            std::atomic<std::uint64_t>& steps,
                                            std::function<void()> on_return,
                                            const Buffers* buffers) {
  return std::make_unique<Recorder>(recording, costs, work, steps, std::move(on_return), buffers);
}

}  // namespace tilecast_sim::timing
