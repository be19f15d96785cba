// flag-misuse: sets and waits that do not pair up. mutex-misuse: a Lock that has no Unlock.
#include "sim/device/machine/core.h"
#include "sim/listeners/checks/checks.h"

namespace tilecast_sim {
namespace {

class FlagCheck final : public CoreListener {
 public:
  explicit FlagCheck(Core& core) : core_(core) {}

  void on_sync(const Sync& sync) override {
    if (sync.kind != Sync::Kind::set && sync.kind != Sync::Kind::wait) return;
    const auto earlier = std::find_if(raised_.begin(), raised_.end(), [&sync](const Sync& set) {
      return set.id == sync.id && set.route.from == sync.route.from &&
             set.route.to == sync.route.to;
    });
    const bool is_up = earlier != raised_.end();
    if (sync.kind == Sync::Kind::set && is_up) {
      core_
          .error(Check::flag_misuse, sync.site, "{} sets {} flag {}, which is already up",
                 sync.name, name_of(sync.route), sync.id)
          .note_at(earlier->site, "{} set it", earlier->name)
          .fix(
              "wait between two sets; beside queues, take ids from FetchEventID or AllocEventID, "
              "since queues use ids too");
    } else if (sync.kind == Sync::Kind::set) {
      raised_.push_back(sync);
    } else if (is_up) {
      raised_.erase(earlier);
    } else {
      core_
          .error(Check::flag_misuse, sync.site,
                 "{} waits for {} flag {}, which nothing has set, so it would hang the card",
                 sync.name, name_of(sync.route), sync.id)
          .fix(
              "put a SetFlag of the same event and id before it; in a loop, set the first one "
              "before the loop");
    }
  }

  void on_return() override {
    for (const MutexState& mutex : core_.mutexes) {
      if (!mutex.is_held) continue;
      core_
          .error(Check::mutex_misuse, mutex.site,
                 "nothing unlocks this Mutex, so the next kernel to use its id would hang the card")
          .fix("match each Lock with an Unlock of the same pipe and id");
    }
    for (const Sync& set : raised_) {
      if (set.enqueues) {
        core_
            .error(Check::queue_misuse, set.site,
                   "this tensor is never dequeued, so its flag would leak into the next kernel")
            .fix("match each EnQue with a DeQue");
      } else {
        core_
            .error(Check::flag_misuse, set.site,
                   "nothing waits for this {} flag {}, so it would leak into the next kernel",
                   name_of(set.route), set.id)
            .fix("match each SetFlag with a WaitFlag; after a loop, wait for the last one");
      }
    }
  }

 private:
  Core& core_;
  std::vector<Sync> raised_;
};

}  // namespace

std::unique_ptr<Listener> make_flag_check() { return std::make_unique<OnEachCore<FlagCheck>>(); }

}  // namespace tilecast_sim
