#include "sim/host/instrumentation/accesses.h"

#include <cstdlib>
#include <cstring>

#include "sim/device/instructions/pointers.h"
#include "sim/device/machine/device.h"
#include "sim/host/acl/runtime.h"

namespace tilecast_sim {
namespace {

/// Bytes that this thread need not check again in this epoch.
struct Pass {
  Range bytes;
  std::uint64_t epoch = 0;
  bool allows_writes = false;
  const void* code =
      nullptr;  ///< If set, the pass is only for that place, which has been reported.
};

struct Passes {
  std::array<Pass, 8> list;
  std::size_t next = 0;
};

[[gnu::tls_model("initial-exec")]] thread_local Passes passes;

void report_stray(Range bytes, Mode mode, const Allocation* allocation, Site site,
                  Findings& findings) {
  if (allocation == nullptr) {
    findings
        .error(Check::out_of_bounds, site, "the host {} memory that was freed, or never allocated",
               verb_for(mode))
        .fix("free the memory after its last use");
    return;
  }
  const bool is_device = allocation->kind == Allocation::Kind::device;
  findings
      .error(Check::out_of_bounds, site, "the host {} {}{}", verb_for(mode),
             describe(bytes, *allocation), is_device ? " in device memory" : "")
      .note_at(allocation->site, "the allocation was made")
      .fix(is_device ? "use aclrtMemcpy; with a card, this would crash"
                     : "keep the index within the allocation");
}

Pass examine(Range bytes, bool writes, const void* code) {
  constexpr std::uint64_t kPageBytes = 4096;
  const std::uint64_t epoch = acl::Runtime::epoch();
  const Site site = Site::returning_to(code);
  const acl::Timeline& timeline = acl::Runtime::get().timeline();
  const Allocation* allocation = Device::get().allocation_near(pointer_to(bytes.begin));
  Findings findings;
  if (allocation == nullptr || allocation->kind == Allocation::Kind::device ||
      !allocation->bytes.holds(bytes)) {
    report_stray(bytes, writes ? Mode::write : Mode::read, allocation, site, findings);
  } else if (!timeline.is_settled(bytes, writes)) {
    acl::Action action = {"the host", site, {}, {}};
    (writes ? action.writes : action.reads).push_back(bytes);
    timeline.check_host(action, findings);
  } else {
    const std::uint64_t page = bytes.begin / kPageBytes * kPageBytes;
    for (const Range wider :
         {allocation->bytes, Range{page, page + kPageBytes} & allocation->bytes}) {
      if (timeline.is_settled(wider, writes))
        return {wider, epoch, timeline.is_settled(wider, true), nullptr};
    }
    return {bytes, epoch, writes, nullptr};
  }
  Device::get().report(findings);
  return {allocation != nullptr ? allocation->padded : bytes, epoch, true, code};
}

[[gnu::noinline]] void check_on_host(Range bytes, bool writes, const void* code) {
  acl::call("a host access", [&] {
    passes.list[passes.next++ % passes.list.size()] = examine(bytes, writes, code);
  });
}

}  // namespace

void report_index(const char* type, std::int64_t index, const void* code) {
  if (Core::current() == nullptr) return;
  const Site site = Site::returning_to(code);
  Core& core = Core::enter(site);
  const char* bracket = std::strchr(type, '[');
  const std::int64_t size = bracket != nullptr ? std::strtoll(bracket + 1, nullptr, 10) : 0;
  constexpr const char* kMessage = "index {} is outside an array of type {}";
  // The compiler does not say whether this writes. A neighbour is often read and then not used.
  if (size == 0 || index == -1 || index == size) {
    core.warning(Check::out_of_bounds, site, kMessage, index, type);
    return;
  }
  core.error(Check::out_of_bounds, site, kMessage, index, type)
      .fix("make the array larger, or keep the values in UB");
  core.leave();
}

void check_access(const volatile void* pointer, std::uint64_t bytes, bool writes,
                  const void* code) {
  const auto address = reinterpret_cast<std::uint64_t>(pointer);
  if (bytes == 0) return;
  if (Core::current() != nullptr) {
    if (!is_device_address(pointer_to(address))) return;
    check_pointer_access(pointer_to(address), bytes, writes ? Mode::write : Mode::read,
                         Site::returning_to(code));
    return;
  }
  if (!Memory::owns(address)) return;
  const Range range = {address, address + bytes};
  const std::uint64_t epoch = acl::Runtime::epoch();
  for (const Pass& pass : passes.list) {
    if (pass.bytes.holds(range) && pass.epoch == epoch && (pass.allows_writes || !writes) &&
        (pass.code == nullptr || pass.code == code))
      return;
  }
  check_on_host(range, writes, code);
}

}  // namespace tilecast_sim
