// core-race: two blocks touch the same bytes of GM between two meetings, and one of them writes,
// and no signal orders the two.
#include "sim/device/machine/core.h"
#include "sim/listeners/checks/checks.h"
#include "sim/listeners/checks/rewrites.h"

namespace tilecast_sim {
namespace {

struct Toucher {
  std::int64_t block;
  Touch touch;

  bool operator==(const Toucher&) const = default;
};

/// An access from before a signal, with the period of its pipe.
struct EarlierTouch {
  Touch touch;
  std::uint64_t period;

  bool operator==(const EarlierTouch&) const = default;
};

struct EarlierTraffic {
  RangeMap<EarlierTouch> reads;
  RangeMap<EarlierTouch> writes;
};

Pipe pipe_of(const Touch& touch) {
  return touch.is_scalar ? Pipe::scalar : touch.mode == Mode::read ? Pipe::mte2 : Pipe::mte3;
}

template <class Visit>
void for_each_touch(std::span<const Block> blocks, const Visit& visit) {
  for (std::int64_t block = 0; block < std::ssize(blocks); ++block) {
    for (const Traffic& traffic : blocks[block].traffic.allocations()) {
      const auto each = [&](Range range, const Touch& touch) {
        visit(range, Toucher{block, touch}, traffic);
      };
      traffic.writes.for_each(each);
      traffic.reads.settled().for_each(each);
    }
  }
}

class RewriteWatcher final : public CoreListener {
 public:
  RewriteWatcher(Rewrites& rewrites, std::int64_t block) : rewrites_(rewrites), block_(block) {}

  void on_instruction(const Instruction& instruction) override {
    rewrites_.note(block_, instruction);
  }

 private:
  Rewrites& rewrites_;
  std::int64_t block_;
};

class CoreRaceCheck final : public Listener {
 public:
  void on_launch(const Launch& launch, const Settings& settings, bool again) override {
    kernel_ = launch.kernel;
    earlier_.clear();
    rewrites_ = {};
    // Blocks that race side by side are always run again, in turns.
    compares_values_ = launch.architecture->has_vector_registers && launch.blocks > 1 &&
                       (again || settings.threads <= 1);
  }

  std::unique_ptr<CoreListener> listen_to(Core& core) override {
    if (!compares_values_) return nullptr;
    return std::make_unique<RewriteWatcher>(rewrites_, core.index());
  }

  void on_signal() override { is_signal_ = true; }

  void on_meeting(std::span<const Block> blocks, Findings& findings) override {
    rewrites_.settle();
    compare_with_each_other(blocks, findings);
    rewrites_ = {};
    if (!earlier_.empty()) compare_with_earlier(blocks, findings);
    if (!std::exchange(is_signal_, false)) return earlier_.clear();
    for_each_touch(blocks, [this](Range range, const Toucher& one, const Traffic& traffic) {
      EarlierTraffic& own = earlier_[one.block];
      (one.touch.mode == Mode::read ? own.reads : own.writes)
          .assign(range, {one.touch, traffic.periods[index_of(pipe_of(one.touch))]});
    });
  }

 private:
  void compare_with_earlier(std::span<const Block> blocks, Findings& findings) const {
    for_each_touch(blocks, [&](Range range, const Toucher& one, const Traffic& traffic) {
      for (const auto& entry : earlier_) {
        const auto check = [&](Range shared, const EarlierTouch& other) {
          if (!blocks[one.block].known.covers(entry.first, pipe_of(other.touch), other.period))
            report(one, {entry.first, other.touch}, shared, *traffic.allocation, findings);
        };
        entry.second.writes.for_each(range, check);
        if (one.touch.mode != Mode::read) entry.second.reads.for_each(range, check);
      }
    });
  }

  void compare_with_each_other(std::span<const Block> blocks, Findings& findings) const {
    RangeMap<Toucher> writers;
    RangeMap<Toucher> first_adders;
    std::vector<const Allocation*> written;
    for (std::int64_t block = 0; block < std::ssize(blocks); ++block) {
      for (const Traffic& traffic : blocks[block].traffic.allocations()) {
        if (traffic.writes.empty()) continue;
        if (std::find(written.begin(), written.end(), traffic.allocation) == written.end())
          written.push_back(traffic.allocation);
        traffic.writes.for_each([&](Range range, const Touch& touch) {
          compare(writers, range, {block, touch}, *traffic.allocation, findings);
          writers.assign(range, {block, touch});
          // A block that is the last to add to a sum may still race with the others by reading it.
          if (touch.mode == Mode::atomic && !first_adders.find(range))
            first_adders.assign(range, {block, touch});
        });
      }
    }
    for (std::int64_t block = 0; block < std::ssize(blocks); ++block) {
      for (const Allocation* allocation : written) {
        const Traffic* traffic = blocks[block].traffic.find(allocation);
        if (traffic == nullptr) continue;
        traffic->reads.settled().for_each([&](Range range, const Touch& touch) {
          compare(writers, range, {block, touch}, *allocation, findings);
          compare(first_adders, range, {block, touch}, *allocation, findings);
        });
      }
    }
  }

  void compare(const RangeMap<Toucher>& writers, Range range, const Toucher& one,
               const Allocation& allocation, Findings& findings) const {
    writers.for_each(range, [&](Range shared, const Toucher& other) {
      if (!write_the_same(one, other, shared))
        return report(one, other, shared, allocation, findings);
      findings.blame(kernel_, one.block);
      findings
          .warning(Check::core_race, one.touch.site,
                   "{} writes {}, which core {} also writes, with the same values in this run",
                   one.touch.name, describe(shared, allocation), other.block)
          .note_at(other.touch.site, "the other access is {}", other.touch.name)
          .fix("give each core its own part, by GetBlockIdx, or launch fewer blocks");
    });
  }

  bool write_the_same(const Toucher& one, const Toucher& other, Range shared) const {
    return compares_values_ && one.block != other.block && one.touch.mode == Mode::write &&
           other.touch.mode == Mode::write && !rewrites_.has_changed(shared);
  }

  /// For two accesses that nothing orders, if they conflict.
  void report(const Toucher& one, const Toucher& other, Range shared, const Allocation& allocation,
              Findings& findings) const {
    if (other.block == one.block ||
        (one.touch.mode == Mode::atomic && other.touch.mode == Mode::atomic))
      return;
    findings.blame(kernel_, one.block);
    findings
        .error(Check::core_race, one.touch.site,
               "{} {} {}, which core {} {} with nothing to order them", one.touch.name,
               verb_for(one.touch.mode), describe(shared, allocation), other.block,
               verb_for(other.touch.mode))
        .note_at(other.touch.site, "the other access is {}", other.touch.name)
        .note_at(allocation.site, "the allocation was made")
        .fix(one.touch.mode == Mode::read
                 ? "put SyncAll between the write and the read"
                 : "give each core its own part, by GetBlockIdx, and copy a part's tail with "
                   "DataCopyPad; or use SetAtomicAdd");
  }

  const char* kernel_ = "";
  bool is_signal_ = false;
  bool compares_values_ = false;
  Rewrites rewrites_;
  std::map<std::int64_t, EarlierTraffic> earlier_;  ///< By block, since the last barrier.
};

}  // namespace

std::unique_ptr<Listener> make_core_race_check() { return std::make_unique<CoreRaceCheck>(); }

}  // namespace tilecast_sim
