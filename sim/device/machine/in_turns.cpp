#include "sim/device/machine/in_turns.h"

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include "sim/device/machine/core.h"

namespace tilecast_sim {
namespace {

/// Lets one thread wake another.
class Gate {
 public:
  void open() {
    const std::lock_guard lock(mutex_);
    is_open_ = true;
    opened_.notify_one();
  }

  void wait() {
    std::unique_lock lock(mutex_);
    opened_.wait(lock, [this] { return is_open_; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable opened_;
  bool is_open_ = false;
};

/// Only the thread whose turn it is touches the members, so they need no lock.
class InTurns final : public Attempt {
 public:
  using Attempt::Attempt;

  Outcome run() {
    work();
    finished_.wait();
    const std::lock_guard lock(threads_mutex_);
    for (std::thread& thread : threads_) thread.join();
    if (failure_) std::rethrow_exception(failure_);
    hold_meeting({});
    return conclude();
  }

  bool prepare_write(const Access& /*access*/) override { return true; }

  bool meet(Core& core, std::int64_t blocks, Site site) override {
    Gate gate;
    arrived_.push_back({&core, &gate, blocks, site});
    if (std::ssize(arrived_) >= blocks) {
      hold_meeting(live_);
      release_arrived();
    }
    pass_turn();
    gate.wait();
    return !is_over();
  }

  bool let_others_run(Core& /*core*/) override {
    Gate gate;
    ready_.push_back(&gate);
    pass_turn();
    gate.wait();
    return !is_over();
  }

  bool wait(Core& core, const Wait& wait) override {
    while (!is_over() && !wait.is_over()) {
      Gate gate;
      sleepers_.push_back({&core, &gate, &wait});
      pass_turn();
      gate.wait();
    }
    return !is_over();
  }

  Signals* reach_signals() override {
    for (Listener* listener : listeners()) listener->on_signal();
    hold_meeting(live_);
    return &signals_;
  }

  bool take_as_signal(Core& core, const Access& access) override {
    for (std::int64_t other = 0; other < next_; ++other) {
      if (other != core.index() && block(other).traffic.has_written(access)) {
        hold_meeting(live_);
        return true;
      }
    }
    return false;
  }

 private:
  struct Arrival {
    Core* core;
    Gate* gate;
    std::int64_t expected;
    Site site;
  };

  struct Sleeper {
    Core* core;
    Gate* gate;
    const Wait* wait;
  };

  bool can_start_block() const {
    return !is_over() && next_ < launch().blocks && std::ssize(live_) < settings().cores;
  }

  void work() {
    try {
      while (can_start_block()) {
        Core core(*this, next_++);
        live_.push_back(&core);
        core.run();
        std::erase(live_, &core);
      }
    } catch (const std::exception&) {
      fail();
    }
    pass_turn();
  }

  /// For lack of memory or threads.
  void fail() {
    failure_ = std::current_exception();
    give_up();
  }

  /// The caller must then wait at its gate, or end.
  void pass_turn() {
    if (can_start_block() && start_thread()) return;
    wake_sleepers();
    if (ready_.empty() && !(arrived_.empty() && sleepers_.empty())) {
      if (!is_over()) report_hang();
      give_up();
      release_arrived();
      wake_sleepers();
    }
    Gate* next = ready_.empty() ? &finished_ : ready_.front();
    if (!ready_.empty()) ready_.pop_front();
    next->open();
  }

  bool start_thread() {
    // The new thread has the turn at once, and may want to start another before this one is listed.
    const std::lock_guard lock(threads_mutex_);
    try {
      threads_.emplace_back([this] { work(); });
      return true;
    } catch (const std::exception&) {
      fail();
      return false;
    }
  }

  void release_arrived() {
    std::sort(arrived_.begin(), arrived_.end(),
              [](const Arrival& a, const Arrival& b) { return a.core->index() < b.core->index(); });
    for (const Arrival& arrival : arrived_) ready_.push_back(arrival.gate);
    arrived_.clear();
  }

  void wake_sleepers() {
    std::erase_if(sleepers_, [this](const Sleeper& sleeper) {
      const bool wakes = is_over() || sleeper.wait->is_over();
      if (wakes) ready_.push_back(sleeper.gate);
      return wakes;
    });
  }

  void report_hang() {
    // A block that was stopped for a fault of its own explains the hang already.
    for (const Block& other : blocks()) {
      if (other.findings.has_error()) return;
    }
    if (!sleepers_.empty()) {
      const Wait& wait = *sleepers_.front().wait;
      advise(sleepers_.front().core->error(Check::flag_misuse, wait.site,
                                           "{}, so the card would hang", wait.complaint),
             wait.fix);
      return;
    }
    const Arrival& first = arrived_.front();
    advise(first.core->error(
               Check::flag_misuse, first.site,
               "SyncAll waits for {} cores but only {} arrive, which would hang the card",
               first.expected, arrived_.size()),
           "have every block call SyncAll equally often, even one that has no work");
  }

  void advise(Notes notes, const char* fix) const {
    if (next_ < launch().blocks) {
      notes
          .note("the launch has {} blocks, and the chip can run {} at a time", launch().blocks,
                settings().cores)
          .fix("launch no more blocks than there are cores");
    } else {
      notes.fix(fix);
    }
  }

  std::int64_t next_ = 0;
  std::vector<Core*> live_;
  std::vector<Arrival> arrived_;
  std::vector<Sleeper> sleepers_;
  Signals signals_;
  std::deque<Gate*> ready_;
  Gate finished_;
  std::mutex threads_mutex_;
  std::vector<std::thread> threads_;
  std::exception_ptr failure_;
};

}  // namespace

Outcome run_in_turns(const Attempt::Setting& setting) { return InTurns(setting).run(); }

}  // namespace tilecast_sim
