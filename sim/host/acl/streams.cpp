// Streams and events.
#include "sim/host/acl/runtime.h"
#include "sim/listeners/timing/environment.h"

using namespace tilecast_sim::acl;

namespace {

aclError create_event(const char* name, aclrtEvent* event, std::uint32_t flag) {
  return call(name, [&] {
    aclrtEvent& result = required(event, "event");
    if ((flag & ~(ACL_EVENT_SYNC | ACL_EVENT_CAPTURE_STREAM_PROGRESS | ACL_EVENT_TIME_LINE)) != 0)
      throw Failure(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "flag {:#x} is not simulated", flag);
    result = Runtime::get().create_event();
  });
}

std::chrono::steady_clock::time_point now() {
  using Host = std::chrono::steady_clock;
  const std::optional<double> modelled = tilecast_sim::modelled_clock();
  if (!modelled) return Host::now();
  return Host::time_point(
      std::chrono::round<Host::duration>(std::chrono::duration<double, std::micro>(*modelled)));
}

std::chrono::steady_clock::time_point time_of(aclrtEvent event, const char* name) {
  const std::optional<Event::Record>& record = Runtime::get().event(event).record;
  if (!record) throw Failure(ACL_ERROR_RT_PARAM_INVALID, "{} was never recorded", name);
  if (!Runtime::get().timeline().host_has_seen(record->point)) {
    throw Failure(ACL_ERROR_RT_PARAM_INVALID,
                  "{} may not have happened yet; synchronise it or its stream first", name);
  }
  return record->time;
}

}  // namespace

aclError aclrtCreateStream(aclrtStream* stream) {
  return call(__func__, [&] {
    aclrtStream& result = required(stream, "stream");
    result = Runtime::get().create_stream();
  });
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return call(__func__, [&] { Runtime::get().destroy_stream(stream); });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return call(__func__, [&] { Runtime::get().synchronize_stream(stream); });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
  return call(__func__, [&] {
    if (timeout < -1)
      throw Failure(ACL_ERROR_RT_PARAM_INVALID, "timeout is {}, but must be -1 or more", timeout);
    Runtime::get().synchronize_stream(stream);
  });
}

aclError aclrtSynchronizeDevice() {
  return call(__func__, [] { Runtime::get().synchronize_context(); });
}

aclError aclrtCreateEvent(aclrtEvent* event) { return create_event(__func__, event, 0); }

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag) {
  return create_event(__func__, event, flag);
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) {
  return create_event(__func__, event, flag);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return call(__func__, [&] { Runtime::get().destroy_event(event); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return call(__func__, [&] {
    Runtime& runtime = Runtime::get();
    Event& recorded = runtime.event(event);
    recorded.record = {runtime.timeline().end_of(runtime.stream(stream)), now()};
  });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return call(__func__, [&] { Runtime::get().synchronize_event(event); });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return call(__func__, [&] {
    Runtime& runtime = Runtime::get();
    const StreamId id = runtime.stream(stream);
    const std::optional<Event::Record>& record = runtime.event(event).record;
    if (record) runtime.timeline().stream_waits(id, record->point);
  });
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  return call(__func__, [&] {
    float& result = required(ms, "ms");
    const auto start = time_of(startEvent, "startEvent");
    result =
        std::chrono::duration<float, std::milli>(time_of(endEvent, "endEvent") - start).count();
  });
}
