#include "sim/device/machine/side_by_side.h"

#include <exception>
#include <thread>

#include "sim/device/machine/core.h"
#include "sim/device/machine/undo_log.h"

namespace tilecast_sim {
namespace {

class SideBySide final : public Attempt {
 public:
  using Attempt::Attempt;

  std::optional<Outcome> run() {
    std::vector<std::thread> helpers;
    try {
      const std::int64_t threads = std::min<std::int64_t>(settings().threads, launch().blocks);
      while (std::ssize(helpers) + 1 < threads) helpers.emplace_back([this] { work(); });
    } catch (const std::exception&) {
      give_up();
    }
    work();
    for (std::thread& helper : helpers) helper.join();
    if (!is_over()) hold_meeting({});
    if (!is_over() && !findings_between_blocks().has(Check::core_race)) return conclude();
    undo_.restore();
    return std::nullopt;
  }

  bool prepare_write(const Access& access) override {
    return (access.mode != Mode::atomic &&
            undo_.save(*access.allocation, access.hull & access.allowed)) ||
           abandon();
  }

  bool meet(Core& /*core*/, std::int64_t /*blocks*/, Site /*site*/) override { return abandon(); }
  bool let_others_run(Core& /*core*/) override { return abandon(); }
  bool wait(Core& /*core*/, const Wait& /*wait*/) override { return abandon(); }

  Signals* reach_signals() override {
    give_up();
    return nullptr;
  }

  // If it is one, it will show as a race.
  bool take_as_signal(Core& /*core*/, const Access& /*access*/) override { return false; }

 private:
  bool abandon() {
    give_up();
    return false;
  }

  void work() {
    try {
      for (std::int64_t index = next_++; index < launch().blocks && !is_over(); index = next_++) {
        Core(*this, index).run();
      }
    } catch (const std::exception&) {
      give_up();  // For lack of memory. Running in turns needs less.
    }
  }

  std::atomic<std::int64_t> next_ = 0;
  UndoLog undo_;
};

}  // namespace

std::optional<Outcome> run_side_by_side(const Attempt::Setting& setting) {
  return SideBySide(setting).run();
}

}  // namespace tilecast_sim
