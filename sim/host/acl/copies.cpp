// aclrtMemcpy and aclrtMemset, at once or on a stream.
#include <cstring>

#include "sim/device/machine/device.h"
#include "sim/host/acl/runtime.h"

using namespace tilecast_sim;
using namespace tilecast_sim::acl;

namespace {

struct Transfer {
  const char* name;
  Site site;
  void* to;
  std::size_t room;
  std::size_t bytes;
  std::optional<aclrtStream> stream;  ///< None for a blocking call.
};

/// The allocation that holds the bytes, or null for ordinary host memory. Fails if they stray.
const Allocation* locate(const Transfer& transfer, const void* pointer, Mode mode, Action& action) {
  if (pointer == nullptr)
    throw Failure(ACL_ERROR_INVALID_PARAM, "the {} is null",
                  mode == Mode::read ? "source" : "destination");
  const auto begin = reinterpret_cast<std::uint64_t>(pointer);
  const Range bytes = {begin, begin + transfer.bytes};
  if (bytes.empty()) throw Failure(ACL_ERROR_RT_PARAM_INVALID, "count is {}", transfer.bytes);
  if (!Memory::owns(begin)) return nullptr;

  const Allocation* allocation = Device::get().allocation_near(pointer);
  Findings findings;
  if (allocation == nullptr) {
    findings
        .error(Check::out_of_bounds, transfer.site,
               "{} {} memory that was freed, or never allocated", transfer.name, verb_for(mode))
        .fix("free the memory after its last use");
  } else if (!allocation->bytes.holds(bytes)) {
    const std::string what =
        fmt::format("{} {} {}", transfer.name, verb_for(mode), describe(bytes, *allocation));
    const bool is_harmless = mode == Mode::read && allocation->padded.holds(bytes);
    (is_harmless ? findings.warning(Check::out_of_bounds, transfer.site, "{}", what)
                 : findings.error(Check::out_of_bounds, transfer.site, "{}", what))
        .note_at(allocation->site, "the allocation was made")
        .fix("pass a count, in bytes, that fits the allocation");
  }
  if (findings.has_error()) refuse(ACL_ERROR_RT_PARAM_INVALID, findings);
  Device::get().report(findings);
  (mode == Mode::read ? action.reads : action.writes).push_back(bytes);
  return allocation;
}

bool is_on_device(const Allocation* allocation) {
  return allocation != nullptr && allocation->kind != Allocation::Kind::host;
}

bool can_be(const Allocation* allocation, bool on_device) {
  return is_on_device(allocation) == on_device ||
         (allocation != nullptr && allocation->kind == Allocation::Kind::shared);
}

/// The real runtime goes by the addresses, so a wrong kind alone does no harm.
void check_direction(const Transfer& transfer, aclrtMemcpyKind kind, const Allocation* to,
                     const Allocation* from) {
  if (kind == ACL_MEMCPY_DEFAULT) return;
  const bool to_device = kind != ACL_MEMCPY_HOST_TO_HOST && kind != ACL_MEMCPY_DEVICE_TO_HOST;
  const bool from_device = kind != ACL_MEMCPY_HOST_TO_HOST && kind != ACL_MEMCPY_HOST_TO_DEVICE &&
                           kind != ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE;
  if (can_be(to, to_device) && can_be(from, from_device)) return;
  const auto side = [](bool on_device) { return on_device ? "device" : "host"; };
  const std::string what = fmt::format(
      "{} is told to copy from {} to {}, but its pointers lead from {} to {}", transfer.name,
      side(from_device), side(to_device), side(is_on_device(from)), side(is_on_device(to)));
  Findings findings;
  if (!is_on_device(to) && !is_on_device(from)) {
    findings.error(Check::bad_parameter, transfer.site, "{}", what)
        .fix("get device memory from aclrtMalloc");
    refuse(ACL_ERROR_RT_PARAM_INVALID, findings);
  }
  findings.warning(Check::bad_parameter, transfer.site, "{}", what)
      .fix("pass the destination first, and the kind that matches");
  Device::get().report(findings);
}

void check_room(const Transfer& transfer) {
  if (transfer.bytes <= transfer.room) return;
  throw Failure(ACL_ERROR_RT_PARAM_INVALID, "count is {}, but the destination is said to hold {}",
                transfer.bytes, transfer.room);
}

void perform(const Transfer& transfer, const Action& action, const std::function<void()>& move) {
  Runtime& runtime = Runtime::get();
  if (transfer.stream) {
    runtime.enqueue(*transfer.stream, action, [&](Action& /*action*/) {
      move();
      return Status{};
    });
    return;
  }
  runtime.context();
  Findings races;
  runtime.timeline().check_host(action, races);
  Device::get().report(races);
  move();
}

aclError copy(const Transfer& transfer, const void* from, aclrtMemcpyKind kind) {
  return call(transfer.name, [&] {
    if (transfer.bytes == 0) return;
    if (transfer.to != nullptr && from != nullptr) check_room(transfer);
    if (static_cast<unsigned>(kind) > ACL_MEMCPY_INTER_DEVICE_TO_DEVICE)
      throw Failure(ACL_ERROR_INVALID_PARAM, "there is no kind {}", static_cast<int>(kind));
    Action action = {transfer.name, transfer.site, {}, {}};
    const Allocation* destination = locate(transfer, transfer.to, Mode::write, action);
    const Allocation* source = locate(transfer, from, Mode::read, action);
    check_direction(transfer, kind, destination, source);
    perform(transfer, action, [&] {
      Device::get().note_copy(transfer.to, from, transfer.bytes, transfer.site);
      std::memmove(transfer.to, from, transfer.bytes);
    });
    // With memory that is not page-locked, the real call returns only when the copy is over.
    if (transfer.stream && (destination == nullptr || source == nullptr)) {
      Timeline& timeline = Runtime::get().timeline();
      timeline.host_waits(timeline.end_of(Runtime::get().stream(*transfer.stream)));
    }
  });
}

aclError fill(const Transfer& transfer, int value) {
  return call(transfer.name, [&] {
    if (transfer.bytes == 0) return;
    if (transfer.to != nullptr) check_room(transfer);
    Action action = {transfer.name, transfer.site, {}, {}};
    if (locate(transfer, transfer.to, Mode::write, action) == nullptr) {
      Findings findings;
      findings
          .error(Check::bad_parameter, transfer.site,
                 "{} is given memory from neither aclrtMalloc nor aclrtMallocHost", transfer.name)
          .fix("use memset for ordinary host memory");
      refuse(ACL_ERROR_RT_PARAM_INVALID, findings);
    }
    perform(transfer, action, [&] {
      Device::get().note_copy(transfer.to, nullptr, transfer.bytes, transfer.site);
      std::memset(transfer.to, value, transfer.bytes);
    });
  });
}

}  // namespace

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count,
                     aclrtMemcpyKind kind) {
  return copy({__func__, TILECAST_CALLER, dst, destMax, count, std::nullopt}, src, kind);
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count,
                          aclrtMemcpyKind kind, aclrtStream stream) {
  return copy({__func__, TILECAST_CALLER, dst, destMax, count, stream}, src, kind);
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return fill({__func__, TILECAST_CALLER, devPtr, maxCount, count, std::nullopt}, value);
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count,
                          aclrtStream stream) {
  return fill({__func__, TILECAST_CALLER, devPtr, maxCount, count, stream}, value);
}
