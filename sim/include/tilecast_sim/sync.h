// Ordering between pipes and between cores, the scalar cache, and atomic copies.
#pragma once

#include "tilecast_sim/tensor.h"

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };
enum event_t {
  EVENT_ID0,
  EVENT_ID1,
  EVENT_ID2,
  EVENT_ID3,
  EVENT_ID4,
  EVENT_ID5,
  EVENT_ID6,
  EVENT_ID7
};

namespace AscendC {

using TEventID = int8_t;

enum class HardEvent : uint8_t {
  MTE2_MTE1,
  MTE1_MTE2,
  MTE1_M,
  M_MTE1,
  MTE2_V,
  V_MTE2,
  MTE3_V,
  V_MTE3,
  M_V,
  V_M,
  V_V,
  MTE3_MTE1,
  MTE1_MTE3,
  MTE1_V,
  MTE2_M,
  M_MTE2,
  V_MTE1,
  M_FIX,
  FIX_M,
  MTE3_MTE2,
  MTE2_MTE3,
  S_V,
  V_S,
  S_MTE2,
  MTE2_S,
  S_MTE3,
  MTE3_S,
  MTE2_FIX,
  FIX_MTE2,
  FIX_S,
  M_S,
  FIX_MTE3,
  MTE1_FIX,
  FIX_MTE1,
  FIX_FIX,
  MAX
};

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

}  // namespace AscendC

namespace tilecast_sim {

/// From scalar to scalar, which no flag does, for an event of the Cube core.
constexpr Route route_of(AscendC::HardEvent event) {
  using E = AscendC::HardEvent;
  // clang-format off
  switch (event) {
    case E::MTE2_V: return {Pipe::mte2, Pipe::vector};
    case E::V_MTE2: return {Pipe::vector, Pipe::mte2};
    case E::MTE3_V: return {Pipe::mte3, Pipe::vector};
    case E::V_MTE3: return {Pipe::vector, Pipe::mte3};
    case E::V_V: return {Pipe::vector, Pipe::vector};
    case E::MTE3_MTE2: return {Pipe::mte3, Pipe::mte2};
    case E::MTE2_MTE3: return {Pipe::mte2, Pipe::mte3};
    case E::S_V: return {Pipe::scalar, Pipe::vector};
    case E::V_S: return {Pipe::vector, Pipe::scalar};
    case E::S_MTE2: return {Pipe::scalar, Pipe::mte2};
    case E::MTE2_S: return {Pipe::mte2, Pipe::scalar};
    case E::S_MTE3: return {Pipe::scalar, Pipe::mte3};
    case E::MTE3_S: return {Pipe::mte3, Pipe::scalar};
    default: return {Pipe::scalar, Pipe::scalar};
  }
  // clang-format on
}

constexpr bool exists(Route route) {
  return route.from != Pipe::scalar || route.to != Pipe::scalar;
}

template <AscendC::HardEvent event>
constexpr Route route_of() {
  static_assert(exists(route_of(event)),
                "tilecast simulates the vector core: events of the Cube's pipes are out of scope");
  return route_of(event);
}

/// From scalar to scalar if a vector core has no such flag.
constexpr Route route_of(pipe_t from, pipe_t to) {
  const pipe_t pipes[] = {PIPE_S, PIPE_V, PIPE_MTE2, PIPE_MTE3};  // In the order of Pipe.
  for (int i = 0; i < 16; ++i) {
    if (pipes[i / 4] == from && pipes[i % 4] == to && (from != to || from == PIPE_V))
      return {static_cast<Pipe>(i / 4), static_cast<Pipe>(i % 4)};
  }
  return {Pipe::scalar, Pipe::scalar};
}

enum class Atomic : uint8_t { none, add, max, min };

void set_flag(Route route, int32_t id, Site site);
void wait_flag(Route route, int32_t id, Site site);
void drain(pipe_t pipe, Site site);
void sync_all(bool waits_for_cube, Site site);
void sync_all(const Global& counters, const Local& copy, int32_t cores, Site site);
void flush_scalar_cache(const Global& address, bool entire, bool reaches_gm, Site site);
void set_atomic(Atomic operation, Type type, Site site);
void set_atomic_type(Type type, Site site);

template <class T>
void set_atomic(Atomic operation, Site site) {
  TILECAST_RUNS_ON(T, "atomic copies", TILECAST_TYPES_ATOMICS);
  set_atomic(operation, type_of<T>(), site);
}

}  // namespace tilecast_sim

inline void pipe_barrier(pipe_t pipe, TILECAST_HERE) { tilecast_sim::drain(pipe, site); }

enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

/// The compiler's own form of DataCacheCleanAndInvalid.
template <class T>
void dcci(T* address, uint64_t lines, uint64_t target = CACHELINE_ALL, TILECAST_HERE) {
  tilecast_sim::flush_scalar_cache({reinterpret_cast<uint64_t>(address)},
                                   lines == ENTIRE_DATA_CACHE,
                                   target == CACHELINE_ALL || target == CACHELINE_OUT, site);
}

inline void set_flag(pipe_t from, pipe_t to, int32_t id, TILECAST_HERE) {
  tilecast_sim::set_flag(tilecast_sim::route_of(from, to), id, site);
}

inline void wait_flag(pipe_t from, pipe_t to, int32_t id, TILECAST_HERE) {
  tilecast_sim::wait_flag(tilecast_sim::route_of(from, to), id, site);
}

namespace AscendC {

template <pipe_t from, pipe_t to>
class TQueSync {
 public:
  void SetFlag(TEventID id, TILECAST_HERE) { ::set_flag(from, to, id, site); }
  void WaitFlag(TEventID id, TILECAST_HERE) { ::wait_flag(from, to, id, site); }
};

template <HardEvent event>
void SetFlag(int32_t id, TILECAST_HERE) {
  tilecast_sim::set_flag(tilecast_sim::route_of<event>(), id, site);
}

template <HardEvent event>
void WaitFlag(int32_t id, TILECAST_HERE) {
  tilecast_sim::wait_flag(tilecast_sim::route_of<event>(), id, site);
}

template <pipe_t pipe>
void PipeBarrier(TILECAST_HERE) {
  static_assert(pipe != PIPE_S,
                "the scalar pipe runs in order, and PipeBarrier<PIPE_S> is illegal");
  static_assert(pipe != PIPE_M && pipe != PIPE_MTE1 && pipe != PIPE_FIX,
                "tilecast simulates the vector core: the Cube's pipes are out of scope");
  tilecast_sim::drain(pipe, site);
}

template <bool isAIVOnly = true>
void SyncAll(TILECAST_HERE) {
  tilecast_sim::sync_all(!isAIVOnly, site);
}

/// The software barrier waits for no cube core, whatever `isAIVOnly` says.
template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, int32_t usedCores = 0,
             TILECAST_HERE) {
  tilecast_sim::sync_all(gm.tilecast_place(), ub.tilecast_place(), usedCores, site);
}

template <class T, CacheLine lines, DcciDst target = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor, TILECAST_HERE) {
  tilecast_sim::flush_scalar_cache(
      tensor.tilecast_place(), lines == CacheLine::ENTIRE_DATA_CACHE,
      target == DcciDst::CACHELINE_ALL || target == DcciDst::CACHELINE_OUT, site);
}

/// The scalar unit does not cache UB here, so there is nothing to write back.
template <class T, CacheLine lines, DcciDst target>
void DataCacheCleanAndInvalid(const LocalTensor<T>& /*tensor*/) {}

template <class T>
void SetAtomicAdd(TILECAST_HERE) {
  tilecast_sim::set_atomic<T>(tilecast_sim::Atomic::add, site);
}

template <class T>
void SetAtomicMax(TILECAST_HERE) {
  tilecast_sim::set_atomic<T>(tilecast_sim::Atomic::max, site);
}

template <class T>
void SetAtomicMin(TILECAST_HERE) {
  tilecast_sim::set_atomic<T>(tilecast_sim::Atomic::min, site);
}

template <class T>
void SetAtomicType(TILECAST_HERE) {
  TILECAST_RUNS_ON(T, "atomic copies", TILECAST_TYPES_ATOMICS);
  tilecast_sim::set_atomic_type(tilecast_sim::type_of<T>(), site);
}

inline void SetAtomicNone(TILECAST_HERE) {
  tilecast_sim::set_atomic(tilecast_sim::Atomic::none, tilecast_sim::Type::other, site);
}

inline void DisableDmaAtomic(TILECAST_HERE) { SetAtomicNone(site); }

}  // namespace AscendC
