#include "sim/host/acl/runtime.h"

#include <unistd.h>

#include "sim/device/machine/core.h"
#include "sim/device/machine/device.h"

namespace tilecast_sim::acl {
namespace {

thread_local std::uintptr_t current_context = 0;
std::atomic<pid_t> process_with_work = 0;  ///< A forked child need not wait for its parent's.

std::uintptr_t id_of(const void* handle) { return reinterpret_cast<std::uintptr_t>(handle); }

// Later than atexit, so that the destructors of the user's globals have had their chance to wait.
[[gnu::destructor]] void check_exit() {
  if (process_with_work != getpid() || Core::current() != nullptr) return;
  call("exit", [] {
    Findings findings;
    Runtime::get().timeline().check_exit(findings);
    Device::get().report(findings);
  });
}

}  // namespace

Runtime& Runtime::get() {
  static Runtime& runtime = *new Runtime;  // Also needed during exit.
  return runtime;
}

Runtime::Id Runtime::open_context() {
  const Id context = new_id();
  contexts_.insert(context);
  streams_[context] = context;
  return context;
}

void Runtime::close_context(Id context) {
  for (const auto& [stream, owner] : std::map(streams_)) {
    if (owner == context) close_stream(stream);
  }
  contexts_.erase(context);
}

void Runtime::close_stream(StreamId stream) {
  timeline_.host_waits(timeline_.end_of(stream));
  std::erase_if(faults_, [stream](const Fault& fault) { return fault.stream == stream; });
  streams_.erase(stream);
}

void Runtime::set_device() {
  if (device_users_ == 0) default_context_ = open_context();
  ++device_users_;
  current_context = default_context_;
}

void Runtime::reset_device() {
  if (device_users_ > 0 && --device_users_ == 0) close_context(std::exchange(default_context_, 0));
}

aclrtContext Runtime::create_context() {
  current_context = open_context();
  return pointer_to(current_context);
}

Runtime::Id Runtime::known_context(aclrtContext handle) const {
  if (handle == nullptr) throw Failure(ACL_ERROR_INVALID_PARAM, "context is null");
  if (!contexts_.contains(id_of(handle)))
    throw Failure(ACL_ERROR_RT_CONTEXT_NULL, "the context was destroyed, or never created");
  return id_of(handle);
}

void Runtime::destroy_context(aclrtContext context) {
  const Id id = known_context(context);
  if (id == default_context_)
    throw Failure(ACL_ERROR_RT_PARAM_INVALID, "only aclrtResetDevice destroys the default context");
  close_context(id);
  if (current_context == id) current_context = default_context_;
}

void Runtime::set_context(aclrtContext context) { current_context = known_context(context); }

aclrtContext Runtime::context() const {
  if (!contexts_.contains(current_context)) {
    throw Failure(ACL_ERROR_RT_CONTEXT_NULL,
                  "this thread has no context; call aclrtSetDevice or aclrtSetCurrentContext");
  }
  return pointer_to(current_context);
}

aclrtStream Runtime::create_stream() {
  const Id owner = id_of(context());
  return pointer_to(streams_.emplace(new_id(), owner).first->first);
}

void Runtime::destroy_stream(aclrtStream stream) {
  if (stream == nullptr) throw Failure(ACL_ERROR_INVALID_PARAM, "stream is null");
  close_stream(this->stream(stream));
}

StreamId Runtime::stream(aclrtStream handle) const {
  const Id owner = id_of(context());
  if (handle == nullptr) return owner;
  const auto found = streams_.find(id_of(handle));
  if (found == streams_.end() || found->first == found->second)
    throw Failure(ACL_ERROR_RT_STREAM_CONTEXT, "the stream was destroyed, or never created");
  if (found->second != owner)
    throw Failure(ACL_ERROR_RT_STREAM_CONTEXT, "the stream belongs to another context");
  return found->first;
}

aclrtEvent Runtime::create_event() {
  context();
  return pointer_to(events_.emplace(new_id(), Event{}).first->first);
}

void Runtime::destroy_event(aclrtEvent event) {
  this->event(event);
  events_.erase(id_of(event));
}

Event& Runtime::event(aclrtEvent handle) {
  if (handle == nullptr) throw Failure(ACL_ERROR_INVALID_PARAM, "event is null");
  const auto found = events_.find(id_of(handle));
  if (found == events_.end())
    throw Failure(ACL_ERROR_RT_PARAM_INVALID, "the event was destroyed, or never created");
  return found->second;
}

void Runtime::enqueue(aclrtStream handle, Action action,
                      const std::function<Status(Action&)>& work) {
  const StreamId id = stream(handle);
  Status status = work(action);
  Findings races;
  timeline_.add(id, action, races);
  begin_epoch();
  process_with_work = getpid();
  Device::get().report(races);
  if (status.code == ACL_SUCCESS && races.has_error())
    status = {ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, first_error(races)};
  if (status.code != ACL_SUCCESS) faults_.push_back({id, timeline_.end_of(id)[id], status});
}

void Runtime::give_fault(const std::function<bool(const Fault&)>& is_awaited) {
  const auto first = std::find_if(faults_.begin(), faults_.end(), is_awaited);
  if (first == faults_.end()) return;
  const Status status = first->status;
  std::erase_if(faults_, is_awaited);
  throw Failure(status.code, "{}", status.message);
}

void Runtime::synchronize_stream(aclrtStream handle) {
  const StreamId id = stream(handle);
  timeline_.host_waits(timeline_.end_of(id));
  give_fault([id](const Fault& fault) { return fault.stream == id; });
}

void Runtime::synchronize_event(aclrtEvent handle) {
  const std::optional<Event::Record>& record = event(handle).record;
  if (!record) return;
  timeline_.host_waits(record->point);
  give_fault([&](const Fault& fault) {
    const auto reached = record->point.find(fault.stream);
    return reached != record->point.end() && fault.number <= reached->second;
  });
}

void Runtime::synchronize_context() {
  const Id current = id_of(context());
  for (const auto& [stream, owner] : streams_) {
    if (owner == current) timeline_.host_waits(timeline_.end_of(stream));
  }
  give_fault([&](const Fault& fault) { return streams_.at(fault.stream) == current; });
}

}  // namespace tilecast_sim::acl
