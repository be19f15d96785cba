// One try at running a launch.
//
// A launch means this: its blocks run one at a time, in order, each until it returns or must wait
// for the others. That makes every result and finding repeatable. Most kernels' blocks never affect
// each other, and running them side by side gives the same outcome sooner. So that is tried first,
// and is undone at the first sign that they do: a barrier, an atomic copy, a wait or a race.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "sim/device/machine/listener.h"

namespace tilecast_sim {

/// What a launch did to one allocation.
struct Footprint {
  const Allocation* allocation;
  std::vector<Range> read;  ///< Includes the gaps, where a block read very many strided pieces.
  std::vector<Range> written;
  std::size_t joined = 0;  ///< How many ranges were left when neighbours were last joined.
};

struct Outcome {
  Findings findings;
  std::vector<Footprint> footprints;
};

class Attempt {
 public:
  struct Setting {
    const Launch& launch;
    const Settings& settings;
    const Memory& memory;
    std::span<Listener* const> listeners;
  };

  explicit Attempt(const Setting& setting);
  virtual ~Attempt() = default;

  const Launch& launch() const { return setting_.launch; }
  const Settings& settings() const { return setting_.settings; }
  const Memory& memory() const { return setting_.memory; }
  std::span<Listener* const> listeners() const { return setting_.listeners; }
  Block& block(std::int64_t index) { return blocks_[index]; }

  bool is_over() const { return over_.load(std::memory_order_relaxed); }

  // For cores. False from any of these four means that the block must stop.
  virtual bool prepare_write(const Access& access) = 0;
  virtual bool meet(Core& core, std::int64_t blocks, Site site) = 0;
  virtual bool let_others_run(Core& core) = 0;
  virtual bool wait(Core& core, const Wait& wait) = 0;

  /// Closes the blocks' traffic so far, so that a signal can speak for it. Null means stop.
  virtual Signals* reach_signals() = 0;

  /// If another block has written what `access` reads, counts that as a meeting and says so.
  virtual bool take_as_signal(Core& core, const Access& access) = 0;

 protected:
  /// Stops every block.
  void give_up() { over_ = true; }

  /// Lets the listeners compare what the blocks have done since the last meeting.
  void hold_meeting(std::span<Core* const> present);

  Outcome conclude();

  std::span<const Block> blocks() const { return blocks_; }
  const Findings& findings_between_blocks() const { return between_blocks_; }

 private:
  void add_footprint(const Traffic& traffic);

  Setting setting_;
  std::vector<Block> blocks_;
  Findings between_blocks_;
  std::vector<Footprint> footprints_;
  std::atomic<bool> over_ = false;
};

/// Runs the launch, side by side if it can and in turns if it must.
Outcome run_launch(const Attempt::Setting& setting);

}  // namespace tilecast_sim
