// core-race: two blocks touch the same bytes of GM between two meetings, and one of them writes.
#include "sim/device/machine/core.h"
#include "sim/listeners/checks/checks.h"

namespace tilecast_sim {
namespace {

struct Toucher {
  std::int64_t block;
  Touch touch;

  bool operator==(const Toucher&) const = default;
};

class CoreRaceCheck final : public Listener {
 public:
  void on_launch(const Launch& launch, const Settings& /*settings*/, bool /*again*/) override {
    kernel_ = launch.kernel;
  }

  void on_meeting(std::span<const Block> blocks, Findings& findings) override {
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

 private:
  void compare(const RangeMap<Toucher>& writers, Range range, const Toucher& one,
               const Allocation& allocation, Findings& findings) const {
    writers.for_each(range, [&](Range shared, const Toucher& other) {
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
    });
  }

  const char* kernel_ = "";
};

}  // namespace

std::unique_ptr<Listener> make_core_race_check() { return std::make_unique<CoreRaceCheck>(); }

}  // namespace tilecast_sim
