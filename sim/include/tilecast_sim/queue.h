// TPipe, which deals out the Unified Buffer, and the queues that pass buffers between pipes.
#pragma once

#include "tilecast_sim/sync.h"
#include "tilecast_sim/system.h"
#include "tilecast_sim/tensor.h"

namespace AscendC {
class TPipe;
template <TPosition pos, uint32_t bufIDSize>
class TBufPool;
}  // namespace AscendC

namespace tilecast_sim {

void open_pipe(AscendC::TPipe* pipe, Site site);
void close_pipe(AscendC::TPipe* pipe, Site site);
void reset_pipe(Site site);
AscendC::TPipe* current_pipe(Site site);

int32_t lowest_free_event(Route route, bool take, Site site);
void release_event(Route route, int32_t id, Site site);
uint8_t allocate_mutex(Site site);
void release_mutex(uint32_t id, Site site);

Local make_buffer(uint32_t bytes, Site site);
Local part_of(const Local& buffer, uint64_t offset, uint64_t bytes, Site site);

/// A queue that `InitBuffer` has not seen.
constexpr int32_t kNoQueue = -1;

struct QueueState {
  int32_t waiting;
  bool has_idle_buffer;
};

int32_t make_queue(Route route, int32_t depth, int32_t buffers, uint32_t bytes, Site site);
Local allocate(int32_t queue, Site site);
void enqueue(int32_t queue, const Local& tensor, Route route, Site site);
/// With `wanted`, takes that tensor rather than the oldest.
Local dequeue(int32_t queue, const Local* wanted, Route route, Site site);
void release(int32_t queue, const Local& tensor, Site site);
void release_events(int32_t queue, Site site);
QueueState state_of(int32_t queue, Site site);

/// A part of UB that a TBufPool deals out, and can take back.
struct Pool {
  uint32_t begin = 0;
  uint32_t next = 0;
  uint32_t end = 0;
  uint32_t buffers = 0;
};

/// Takes its bytes from `shared`, or else from `parent`, or else from the TPipe.
Pool make_pool(Pool* parent, uint32_t bytes, const Pool* shared, Site site);
Local make_buffer(Pool& pool, uint32_t most_buffers, uint32_t bytes, Site site);
int32_t make_queue(Pool& pool, uint32_t most_buffers, Route route, int32_t depth, int32_t buffers,
                   uint32_t bytes, Site site);
void reset_pool(Pool& pool, Site site);

/// The pipe that fills a buffer, and the one that then reads it. Between two places in UB, the data
/// is taken to be passing straight through.
constexpr Route route_between(AscendC::TPosition src, AscendC::TPosition dst) {
  if (src == AscendC::TPosition::GM) return {Pipe::mte2, Pipe::vector};
  return {dst == AscendC::TPosition::GM ? Pipe::vector : Pipe::mte2, Pipe::mte3};
}

constexpr Pipe pipe_at(AscendC::TPosition place) {
  if (place == AscendC::TPosition::VECIN) return Pipe::mte2;
  return place == AscendC::TPosition::VECOUT ? Pipe::mte3 : Pipe::vector;
}

/// For an EnQue or a DeQue that names two positions. On Ascend 950 each place in UB has its pipe.
constexpr Route named_route(AscendC::TPosition src, AscendC::TPosition dst, bool has_registers) {
  if (!has_registers || src == AscendC::TPosition::GM || dst == AscendC::TPosition::GM)
    return route_between(src, dst);
  return {pipe_at(src), pipe_at(dst)};
}

#ifdef __cpp_nontype_template_parameter_auto
#define TILECAST_QUEUE_MASK auto
#else
#define TILECAST_QUEUE_MASK int
#endif

}  // namespace tilecast_sim

namespace AscendC {

/// `mask` holds hints for the Cube and for code size, none of which changes what a vector queue
/// does.
template <TPosition src, TPosition dst, int32_t depth, TILECAST_QUEUE_MASK mask = 0>
class TQueBind {
  static_assert((tilecast_sim::is_in_ub(src) || src == TPosition::GM) &&
                    (tilecast_sim::is_in_ub(dst) || dst == TPosition::GM),
                TILECAST_NO_CUBE);

 public:
  template <class T>
  LocalTensor<T> AllocTensor(TILECAST_HERE) {
    static_assert(depth != 0 || tilecast_sim::never<T>(), "with depth 0, call AllocTensor(tensor)");
    return {tilecast_sim::allocate(queue_, site), position()};
  }

  template <class T>
  void AllocTensor(LocalTensor<T>& tensor, TILECAST_HERE) {
    static_assert(depth == 0 || tilecast_sim::never<T>(), "AllocTensor(tensor) needs depth 0");
    tensor = {tilecast_sim::allocate(queue_, site), position()};
  }

  template <class T>
  bool EnQue(const LocalTensor<T>& tensor, TILECAST_HERE) {
    tilecast_sim::enqueue(queue_, tensor.tilecast_place(), route(), site);
    return true;
  }

  template <TPosition from, TPosition to, class T>
  bool EnQue(const LocalTensor<T>& tensor, TILECAST_HERE) {
    tilecast_sim::enqueue(queue_, tensor.tilecast_place(),
                          tilecast_sim::named_route(from, to, TILECAST_ARCH == 3510), site);
    return true;
  }

  template <class T>
  LocalTensor<T> DeQue(TILECAST_HERE) {
    static_assert(depth != 0 || tilecast_sim::never<T>(), "with depth 0, call DeQue(tensor)");
    return {tilecast_sim::dequeue(queue_, nullptr, route(), site), position()};
  }

  /// For a caller that kept the tensor. The vendor's handle, which this would give, is internal.
  void DeQue(TILECAST_HERE) { tilecast_sim::dequeue(queue_, nullptr, route(), site); }

  template <TPosition from, TPosition to, class T>
  LocalTensor<T> DeQue(TILECAST_HERE) {
    return {tilecast_sim::dequeue(queue_, nullptr,
                                  tilecast_sim::named_route(from, to, TILECAST_ARCH == 3510), site),
            position()};
  }

  template <class T>
  void DeQue(LocalTensor<T>& tensor, TILECAST_HERE) {
    static_assert(depth == 0 || tilecast_sim::never<T>(), "DeQue(tensor) needs depth 0");
    tilecast_sim::dequeue(queue_, &tensor.tilecast_place(), route(), site);
  }

  template <class T>
  void FreeTensor(LocalTensor<T>& tensor, TILECAST_HERE) {
    tilecast_sim::release(queue_, tensor.tilecast_place(), site);
  }

  int32_t GetTensorCountInQue(TILECAST_HERE) {
    return tilecast_sim::state_of(queue_, site).waiting;
  }
  bool HasTensorInQue(TILECAST_HERE) { return GetTensorCountInQue(site) > 0; }
  bool VacantInQue(TILECAST_HERE) { return GetTensorCountInQue(site) < depth; }
  bool HasIdleBuffer(TILECAST_HERE) { return tilecast_sim::state_of(queue_, site).has_idle_buffer; }
  void FreeAllEvent(TILECAST_HERE) { tilecast_sim::release_events(queue_, site); }

 private:
  friend class TPipe;
  template <TPosition, uint32_t>
  friend class TBufPool;

  static constexpr tilecast_sim::Route route() { return tilecast_sim::route_between(src, dst); }
  static constexpr TPosition position() { return dst == TPosition::GM ? src : dst; }

  int32_t queue_ = tilecast_sim::kNoQueue;
};

template <TPosition pos, int32_t depth, TILECAST_QUEUE_MASK mask = 0>
class TQue : public TQueBind<pos == TPosition::VECIN ? TPosition::GM : pos,
                             pos == TPosition::VECOUT ? TPosition::GM : pos, depth, mask> {};

template <TPosition pos = TPosition::LCM>
class TBuf {
  static_assert(tilecast_sim::is_in_ub(pos), TILECAST_NO_CUBE);

 public:
  template <class T>
  LocalTensor<T> Get(TILECAST_HERE) {
    return {tilecast_sim::part_of(place_, 0, place_.end - place_.begin, site), pos};
  }

  template <class T>
  LocalTensor<T> Get(uint32_t elements, TILECAST_HERE) {
    return GetWithOffset<T>(elements, 0, site);
  }

  template <class T>
  LocalTensor<T> GetWithOffset(uint32_t elements, uint32_t byteOffset, TILECAST_HERE) {
    LocalTensor<T> part(
        tilecast_sim::part_of(place_, byteOffset,
                              (elements * tilecast_sim::element_bits<T>() + 7) / 8, site),
        pos);
    part.SetSize(elements);
    return part;
  }

  // A TBuf has a queue's calls, but on the card too they order nothing.
  template <class T>
  LocalTensor<T> AllocTensor(TILECAST_HERE) {
    return Get<T>(site);
  }
  template <class T>
  LocalTensor<T> DeQue(TILECAST_HERE) {
    return Get<T>(site);
  }
  template <class T>
  void EnQue(const LocalTensor<T>& /*tensor*/) {}
  template <class T>
  void FreeTensor(LocalTensor<T>& /*tensor*/) {}

 private:
  friend class TPipe;
  template <TPosition, uint32_t>
  friend class TBufPool;

  tilecast_sim::Local place_;
};

class TPipe {
 public:
  TPipe(TILECAST_HERE) : site_(site) {
    InitSocState(site);
    Init(site);
  }
  ~TPipe() { tilecast_sim::close_pipe(this, site_); }

  void Init(TILECAST_HERE) { tilecast_sim::open_pipe(this, site); }
  void Destroy(TILECAST_HERE) { tilecast_sim::close_pipe(this, site); }
  void Reset(TILECAST_HERE) { tilecast_sim::reset_pipe(site); }

  template <TPosition src, TPosition dst, int32_t depth, TILECAST_QUEUE_MASK mask>
  bool InitBuffer(TQueBind<src, dst, depth, mask>& queue, uint8_t buffers, uint32_t bytes,
                  TILECAST_HERE) {
    queue.queue_ = tilecast_sim::make_queue(queue.route(), depth, buffers, bytes, site);
    return true;
  }

  template <TPosition pos>
  bool InitBuffer(TBuf<pos>& buffer, uint32_t bytes, TILECAST_HERE) {
    buffer.place_ = tilecast_sim::make_buffer(bytes, site);
    return true;
  }

  template <class Pool>
  bool InitBufPool(Pool& pool, uint32_t bytes, TILECAST_HERE) {
    pool.pool_ = tilecast_sim::make_pool(nullptr, bytes, nullptr, site);
    return true;
  }

  template <class Pool, class Shared>
  bool InitBufPool(Pool& pool, uint32_t bytes, Shared& shared, TILECAST_HERE) {
    pool.pool_ = tilecast_sim::make_pool(nullptr, bytes, &shared.pool_, site);
    return true;
  }

#if TILECAST_ARCH == 3510
  uint8_t AllocMutexID(TILECAST_HERE) { return tilecast_sim::allocate_mutex(site); }
  void ReleaseMutexID(uint8_t id, TILECAST_HERE) { tilecast_sim::release_mutex(id, site); }
#endif

  template <HardEvent event>
  TEventID AllocEventID(TILECAST_HERE) {
    return static_cast<TEventID>(
        tilecast_sim::lowest_free_event(tilecast_sim::route_of<event>(), true, site));
  }

  template <HardEvent event>
  void ReleaseEventID(TEventID id, TILECAST_HERE) {
    tilecast_sim::release_event(tilecast_sim::route_of<event>(), id, site);
  }

  template <HardEvent event>
  TEventID FetchEventID(TILECAST_HERE) {
    return FetchEventID(event, site);
  }

  TEventID FetchEventID(HardEvent event, TILECAST_HERE) {
    return static_cast<TEventID>(
        tilecast_sim::lowest_free_event(tilecast_sim::route_of(event), false, site));
  }

 private:
  tilecast_sim::Site site_;
};

template <TPosition pos, uint32_t bufIDSize = 4>
class TBufPool {
  static_assert(tilecast_sim::is_in_ub(pos), TILECAST_NO_CUBE);

 public:
  template <TPosition src, TPosition dst, int32_t depth, TILECAST_QUEUE_MASK mask>
  bool InitBuffer(TQueBind<src, dst, depth, mask>& queue, uint8_t buffers, uint32_t bytes,
                  TILECAST_HERE) {
    queue.queue_ =
        tilecast_sim::make_queue(pool_, bufIDSize, queue.route(), depth, buffers, bytes, site);
    return true;
  }

  template <TPosition where>
  bool InitBuffer(TBuf<where>& buffer, uint32_t bytes, TILECAST_HERE) {
    buffer.place_ = tilecast_sim::make_buffer(pool_, bufIDSize, bytes, site);
    return true;
  }

  template <class Pool>
  bool InitBufPool(Pool& pool, uint32_t bytes, TILECAST_HERE) {
    pool.pool_ = tilecast_sim::make_pool(&pool_, bytes, nullptr, site);
    return true;
  }

  template <class Pool, class Shared>
  bool InitBufPool(Pool& pool, uint32_t bytes, Shared& shared, TILECAST_HERE) {
    pool.pool_ = tilecast_sim::make_pool(&pool_, bytes, &shared.pool_, site);
    return true;
  }

  void Reset(TILECAST_HERE) { tilecast_sim::reset_pool(pool_, site); }

 private:
  friend class TPipe;
  template <TPosition, uint32_t>
  friend class TBufPool;

  tilecast_sim::Pool pool_;
};

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr(TILECAST_HERE) { return tilecast_sim::current_pipe(site); }

namespace AscendC {
using ::GetTPipePtr;
}
