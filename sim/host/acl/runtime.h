// The runtime's contexts, streams and events. Use them only within `call`, whose Failure they
// throw.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "sim/host/acl/call.h"
#include "sim/host/acl/timeline.h"

namespace tilecast_sim::acl {

/// How a piece of work ended. The call that waits for it gives this.
struct Status {
  aclError code = ACL_SUCCESS;
  std::string message;
};

struct Event {
  struct Record {
    Clock point;
    std::chrono::steady_clock::time_point time;
  };

  std::optional<Record> record;
};

/// Handles are numbers that are never used again, so a stale one is always noticed.
class Runtime {
 public:
  static Runtime& get();

  void set_device();
  void reset_device();
  aclrtContext create_context();
  void destroy_context(aclrtContext context);
  void set_context(aclrtContext context);
  aclrtContext context() const;  ///< This thread's. Fails if it has none.

  aclrtStream create_stream();
  void destroy_stream(aclrtStream stream);
  StreamId stream(aclrtStream handle) const;  ///< It must be in this thread's context.

  aclrtEvent create_event();
  void destroy_event(aclrtEvent event);
  Event& event(aclrtEvent handle);

  /// Puts work on a stream. `work` runs before this returns, and may add to the action's ranges,
  /// but it is ordered, and its status is given, as if it ran later. For example:
  ///
  ///     return call("aclnnAdd", [&] {
  ///       Runtime::get().enqueue(stream, {"aclnnAdd", site, {x, y}, {out}},
  ///                              [&](Action&) { add(); return Status{}; });
  ///     });
  void enqueue(aclrtStream handle, Action action, const std::function<Status(Action&)>& work);

  // These wait, and then fail with the first fault of that work that no call has given yet.
  void synchronize_stream(aclrtStream handle);
  void synchronize_event(aclrtEvent handle);
  void synchronize_context();

  Timeline& timeline() { return timeline_; }

  /// It changes whenever memory that the host could touch may have stopped being so. Any thread may
  /// ask.
  static std::uint64_t epoch() { return epoch_.load(std::memory_order_relaxed); }
  static void begin_epoch() { ++epoch_; }

 private:
  using Id = std::uintptr_t;

  struct Fault {
    StreamId stream;
    std::uint64_t number;
    Status status;
  };

  Id new_id() { return last_id_ += 16; }
  Id open_context();
  void close_context(Id context);
  void close_stream(StreamId stream);
  Id known_context(aclrtContext handle) const;
  void give_fault(const std::function<bool(const Fault&)>& is_awaited);

  static inline std::atomic<std::uint64_t> epoch_ = 1;

  Id last_id_ = 0x1000;
  std::set<Id> contexts_;
  Id default_context_ = 0;
  int device_users_ = 0;
  std::map<StreamId, Id> streams_;  ///< To their contexts. A default stream has its context's id.
  std::map<Id, Event> events_;
  std::vector<Fault> faults_;
  Timeline timeline_;
};

}  // namespace tilecast_sim::acl
