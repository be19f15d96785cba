// Mutex, which orders the pipes of a core on Ascend 950.
#pragma once

#include "tilecast_sim/queue.h"

namespace tilecast_sim {

void lock_mutex(pipe_t pipe, uint32_t id, bool waits, Site site);
void unlock_mutex(pipe_t pipe, uint32_t id, Site site);

}  // namespace tilecast_sim

namespace AscendC {

using MutexID = uint8_t;
constexpr MutexID MAX_MUTEXID = tilecast_sim::dav_3510::kMutexIds - 1;

class Mutex {
 public:
  template <pipe_t pipe>
  static void Lock(MutexID id, TILECAST_HERE) {
    tilecast_sim::lock_mutex(pipe, id, /*waits=*/true, site);
  }

  template <pipe_t pipe>
  static void Unlock(MutexID id, TILECAST_HERE) {
    tilecast_sim::unlock_mutex(pipe, id, site);
  }
};

inline MutexID AllocMutexID(TILECAST_HERE) { return tilecast_sim::allocate_mutex(site); }
inline void ReleaseMutexID(MutexID id, TILECAST_HERE) { tilecast_sim::release_mutex(id, site); }

}  // namespace AscendC

// The compiler's own forms, which older code calls. With `mode` set, the pipe does not wait.
inline void get_buf(pipe_t pipe, uint32_t id, bool mode, TILECAST_HERE) {
  tilecast_sim::lock_mutex(pipe, id, !mode, site);
}

inline void rls_buf(pipe_t pipe, uint32_t id, bool /*mode*/, TILECAST_HERE) {
  tilecast_sim::unlock_mutex(pipe, id, site);
}
