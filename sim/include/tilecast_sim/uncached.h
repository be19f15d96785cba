// Scalar accesses to GM that pass by the core's cache, and hints to the hardware.
#pragma once

#include "tilecast_sim/tensor.h"

namespace tilecast_sim {

void load_uncached(const void* address, void* value, uint32_t bytes, Site site);
void store_uncached(void* address, const void* value, uint32_t bytes, Site site);

}  // namespace tilecast_sim

namespace AscendC {

template <class T>
T ReadGmByPassDCache(__gm__ T* address, TILECAST_HERE) {
  static_assert(std::is_integral<T>::value, "ReadGmByPassDCache takes integers");
  std::remove_cv_t<T> value = 0;
  tilecast_sim::load_uncached(address, &value, sizeof value, site);
  return value;
}

template <class T>
void WriteGmByPassDCache(__gm__ T* address, T value, TILECAST_HERE) {
  static_assert(std::is_integral<T>::value, "WriteGmByPassDCache takes integers");
  tilecast_sim::store_uncached(address, &value, sizeof value, site);
}

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

/// Scalar accesses are in order here even without it.
template <MemDsbT which>
void DataSyncBarrier() {}

// These only let work start sooner: fetching code, and the next kernel of a SuperKernel.
inline void ICachePreLoad(int64_t /*length*/) {}
template <int... pipes>
void SetNextTaskStart() {}
inline void WaitPreTaskEnd() {}
#if TILECAST_ARCH == 3510
#define PRELOAD(length) ::AscendC::ICachePreLoad(length)
#endif

}  // namespace AscendC
