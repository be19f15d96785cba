// The signals that a launch's cores send each other, and what each one promises its receiver.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "sim/device/machine/pipe_order.h"

namespace tilecast_sim {

/// For some blocks, how far each of their pipes is known to have come.
class Progress {
 public:
  void learn(std::int64_t block, const PipeOrder::Clock& clock);
  void learn(const Progress& other);
  bool covers(std::int64_t block, Pipe pipe, std::uint64_t period) const;

 private:
  std::map<std::int64_t, PipeOrder::Clock> clocks_;
};

/// A flag that a group of cores raises together.
class SharedFlag {
 public:
  /// Gives the group's promise if this was the last of its `members` to set the flag this time.
  std::shared_ptr<const Progress> set(std::int64_t block, std::int64_t members,
                                      const Progress& promise);

 private:
  struct Round {
    std::int64_t arrived = 0;
    Progress promise;
  };

  std::map<std::int64_t, std::uint64_t> sets_;
  std::uint64_t completed_ = 0;
  std::deque<Round> open_;
};

struct Signals {
  /// A block's place in the ring of WaitPreBlock and NotifyNextBlock.
  struct Link {
    std::uint64_t notified = 0;
    std::uint64_t was_notified = 0;
    Progress promise;
  };

  /// By id, and by the first block and the size of the group.
  std::map<std::array<std::int64_t, 3>, SharedFlag> flags;
  /// By id and block: the raised flags that it has yet to wait for.
  std::map<std::array<std::int64_t, 2>, std::deque<std::shared_ptr<const Progress>>> raised;
  /// By the address of a slot of IBSet.
  std::map<std::uint64_t, Progress> slots;
  /// By the address of the workspace, and by block.
  std::map<std::pair<std::uint64_t, std::int64_t>, Link> ring;
};

}  // namespace tilecast_sim
