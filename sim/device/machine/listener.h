// How checks and the timing model hear of what the machine does. Every hook defaults to nothing.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "sim/device/machine/events.h"
#include "sim/device/machine/finding.h"
#include "sim/device/machine/settings.h"
#include "sim/device/machine/signals.h"
#include "sim/device/machine/traffic.h"

namespace tilecast_sim {

class Core;

struct Launch {
  const char* kernel;
  Site site;
  std::int64_t blocks;
  std::function<void()> body;  ///< Called for each block, on any thread, and maybe more than once.
  bool auto_sync = true;
  const Architecture* architecture = &architectures().front();  ///< What it was compiled for.
  std::uint32_t released_ub_bytes = 0;  ///< What flags of the compiler add to its UB.
};

/// One block's part in a launch.
struct Block {
  TrafficLog traffic;
  Findings findings;
  Progress known;  ///< What signals have told it of other blocks.
};

/// What a block waits for, and what to say if it never comes.
struct Wait {
  std::function<bool()> is_over;
  Site site;
  std::string complaint;
  const char* fix;
};

/// Hears one block, on that block's thread, before each step takes effect.
class CoreListener {
 public:
  virtual ~CoreListener() = default;

  virtual void on_instruction(const Instruction& /*instruction*/) {}
  virtual void on_sync(const Sync& /*sync*/) {}
  virtual void on_hazard(const Hazard& /*hazard*/) {}
  /// A call relies on a register that it does not set.
  virtual void on_reliance(MaskRegister /*which*/, const char* /*name*/, Site /*site*/) {}

  /// The scalar cache writes back and drops its lines within `bytes`.
  virtual void on_flush(Range /*bytes*/, Site /*site*/) {}

  /// NDDMA drops all that its cache holds.
  virtual void on_nddma_flush() {}

  /// The block has reached a barrier between cores, and has drained its pipes.
  virtual void on_arrival(Site /*site*/) {}

  /// The cores have met. `blocks` has what each did since the meeting before, and is indexed by
  /// block.
  virtual void on_meeting(std::span<const Block> /*blocks*/) {}

  virtual void on_pipe_closed(Site /*site*/) {}

  /// The kernel has returned. A block that hangs or is abandoned does not get here.
  virtual void on_return() {}
};

class Listener {
 public:
  virtual ~Listener() = default;

  virtual void on_allocate(const Allocation& /*allocation*/) {}
  virtual void on_free(const Allocation& /*allocation*/) {}

  /// The runtime copies between `from` and `to`. One is empty if it is not in global memory.
  virtual void on_copy(Range /*to*/, Range /*from*/, Site /*site*/, Findings& /*findings*/) {}

  /// A launch begins. With `again`, the same launch begins anew, and all that was heard of it is
  /// void.
  virtual void on_launch(const Launch& /*launch*/, const Settings& /*settings*/, bool /*again*/) {}

  /// May be called on several threads at once. Null, to hear nothing of the block.
  virtual std::unique_ptr<CoreListener> listen_to(Core& /*core*/) { return nullptr; }

  /// As CoreListener's, but once for all blocks, and also when all have returned.
  virtual void on_meeting(std::span<const Block> /*blocks*/, Findings& /*findings*/) {}

  /// The next meeting is no barrier: a core is about to send or take a signal. What came before it
  /// is ordered only before those blocks that come to know of it.
  virtual void on_signal() {}

  virtual void on_launch_end(Findings& /*findings*/) {}

  /// Hears each finding when it is made, perhaps more than once and on several threads at once. One
  /// from a launch that then begins anew may be void.
  virtual void on_finding(const Finding& /*finding*/) {}
};

}  // namespace tilecast_sim
