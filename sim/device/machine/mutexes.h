// The state of a core's Mutex ids, on the architectures that have them.
#pragma once

#include <array>
#include <optional>

#include "sim/device/machine/pipe_order.h"

namespace tilecast_sim {

struct MutexState {
  /// Who has taken the id from the pool that queues and AllocMutexID share.
  enum class Owner : std::uint8_t { nobody, kernel, queue };

  Owner owner = Owner::nobody;
  bool is_held = false;
  Pipe passer = Pipe::scalar;               ///< Of the last Unlock.
  Pipe pipe = Pipe::scalar;                 ///< Of the last Lock.
  Site site;                                ///< Of the last Lock.
  std::optional<PipeOrder::Clock> promise;  ///< Of the last Unlock.
};

using Mutexes = std::array<MutexState, kMostMutexIds>;

}  // namespace tilecast_sim
