// Atomic operations of the scalar unit on GM.
#pragma once

#include "tilecast_sim/tensor.h"

namespace tilecast_sim {

enum class Exchange : uint8_t { add, max, min, always, if_equal };

/// Replaces `*value` with what was in memory. Only `if_equal` looks at `expected`.
void exchange_atomically(Exchange how, Type type, void* address, void* value, uint64_t expected,
                         Site site);

template <Exchange how, class T>
T exchanged(T* address, T value, T expected, Site site) {
  constexpr bool kComputes = how != Exchange::always && how != Exchange::if_equal;
  static_assert(
      is_among<T, uint32_t, uint64_t>() || (kComputes && is_among<T, int32_t, int64_t, float>()),
      "scalar atomics take uint32_t and uint64_t; AtomicAdd, AtomicMax and AtomicMin also "
      "take int32_t, int64_t and float");
  exchange_atomically(how, type_of<T>(), address, &value, bits_of(expected), site);
  return value;
}

}  // namespace tilecast_sim

namespace AscendC {

template <class T>
T AtomicAdd(__gm__ T* address, T value, TILECAST_HERE) {
  return tilecast_sim::exchanged<tilecast_sim::Exchange::add>(address, value, T(), site);
}

template <class T>
T AtomicMax(__gm__ T* address, T value, TILECAST_HERE) {
  return tilecast_sim::exchanged<tilecast_sim::Exchange::max>(address, value, T(), site);
}

template <class T>
T AtomicMin(__gm__ T* address, T value, TILECAST_HERE) {
  return tilecast_sim::exchanged<tilecast_sim::Exchange::min>(address, value, T(), site);
}

template <class T>
T AtomicExch(__gm__ T* address, T value, TILECAST_HERE) {
  return tilecast_sim::exchanged<tilecast_sim::Exchange::always>(address, value, T(), site);
}

template <class T>
T AtomicCas(__gm__ T* address, T expected, T value, TILECAST_HERE) {
  return tilecast_sim::exchanged<tilecast_sim::Exchange::if_equal>(address, value, expected, site);
}

}  // namespace AscendC
