// The simulated card. There is one for the process, and any thread may use it.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "sim/device/machine/attempt.h"

namespace tilecast_sim {

class Device {
 public:
  /// The first use reads the environment, and throws std::invalid_argument if a setting is wrong.
  /// The host side defines this, since it chooses the listeners.
  static Device& get();

  /// Keeps other threads out across several calls.
  [[nodiscard]] std::unique_lock<std::recursive_mutex> lock() { return std::unique_lock(mutex_); }

  Settings settings();
  void configure(const Settings& settings);

  /// The listener is borrowed until it is removed.
  void add_listener(Listener& listener);
  void remove_listener(Listener& listener);

  /// Null if the chip or the host has no room.
  const Allocation* allocate(std::uint64_t bytes, std::uint64_t padded_bytes, Allocation::Kind kind,
                             Site site);
  void free(const Allocation& allocation);

  /// The live allocation that `address` is in or near, or null.
  const Allocation* allocation_near(const void* address);
  std::uint64_t bytes_in_use();

  /// Tells the checks of a copy that the caller makes, within bounds. `from` is null for a fill.
  Findings note_copy(const void* to, const void* from, std::uint64_t bytes, Site site);

  /// Runs the launch to its end. Throws only if the host runs out of memory or threads.
  Outcome run(const Launch& launch);

  /// If the settings say so, prints the findings that are new and has an error make the process
  /// fail. In any case, keeps them for `take_findings`. The calls above do this with theirs.
  void report(const Findings& findings);

  /// What was reported since the last call, once for each check and line.
  std::vector<Finding> take_findings();

 private:
  Device(Settings settings, std::vector<std::unique_ptr<Listener>> listeners);

  std::recursive_mutex mutex_;
  Settings settings_;
  Memory memory_;
  std::vector<std::unique_ptr<Listener>> owned_listeners_;
  std::vector<Listener*> listeners_;
  Findings untaken_;
};

}  // namespace tilecast_sim
