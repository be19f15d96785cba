// aclrtMalloc, aclrtMallocHost, GmAlloc and their frees.
#include "sim/device/machine/device.h"
#include "sim/host/acl/runtime.h"
#include "tilecast_sim/cpu_debug.h"

using namespace tilecast_sim;
using namespace tilecast_sim::acl;

namespace {

using Kind = Allocation::Kind;

struct Names {
  const char* allocate;
  const char* free;
};

Names names_for(Kind kind) {
  if (kind == Kind::device) return {"aclrtMalloc", "aclrtFree"};
  return kind == Kind::host ? Names{"aclrtMallocHost", "aclrtFreeHost"}
                            : Names{"GmAlloc", "GmFree"};
}

void* allocate(std::uint64_t bytes, std::uint64_t extra, Kind kind, Site site) {
  const std::uint64_t padded = kind == Kind::host ? bytes : round_up(bytes, kBlockBytes) + extra;
  const Allocation* made =
      padded >= bytes ? Device::get().allocate(bytes, padded, kind, site) : nullptr;
  if (made == nullptr)
    throw Failure(ACL_ERROR_RT_MEMORY_ALLOCATION, "there is no room for {} bytes", bytes);
  return pointer_to(made->bytes.begin);
}

aclError allocate_into(const char* name, void** pointer, std::uint64_t bytes, std::uint64_t extra,
                       Kind kind, Site site) {
  return call(name, [&] {
    void*& result = required(pointer, "the place for the pointer");
    if (bytes == 0) throw Failure(ACL_ERROR_INVALID_PARAM, "size is 0");
    Runtime::get().context();
    result = allocate(bytes, extra, kind, site);
  });
}

const Allocation& allocation_to_free(const void* pointer, Kind kind, Site site) {
  const Names names = names_for(kind);
  const Allocation* allocation = Device::get().allocation_near(pointer);
  Findings findings;
  if (allocation == nullptr || pointer_to(allocation->bytes.begin) != pointer) {
    findings
        .error(Check::bad_parameter, site,
               "{} is given a pointer that was freed already, or that {} did not return",
               names.free, names.allocate)
        .fix("free each allocation once, by its first byte");
  } else if (allocation->kind != kind) {
    const Names right = names_for(allocation->kind);
    findings
        .error(Check::bad_parameter, site, "{} is given memory from {}", names.free, right.allocate)
        .note_at(allocation->site, "the allocation was made")
        .fix(fmt::format("use {}", right.free));
  } else {
    return *allocation;
  }
  refuse(ACL_ERROR_RT_PARAM_INVALID, findings);
}

aclError release(const void* pointer, Kind kind, Site site) {
  const char* name = names_for(kind).free;
  return call(name, [&] {
    if (pointer == nullptr) throw Failure(ACL_ERROR_INVALID_PARAM, "the pointer is null");
    const Allocation& allocation = allocation_to_free(pointer, kind, site);
    Timeline& timeline = Runtime::get().timeline();
    Findings races;
    timeline.check_host({name, site, {}, {allocation.padded}, "frees"}, races);
    Device::get().report(races);
    timeline.forget(allocation.padded);
    Runtime::begin_epoch();
    Device::get().free(allocation);
  });
}

}  // namespace

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return allocate_into(__func__, devPtr, size, kBlockBytes, Kind::device, TILECAST_CALLER);
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return allocate_into(__func__, devPtr, size, 0, Kind::device, TILECAST_CALLER);
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  return allocate_into(__func__, hostPtr, size, 0, Kind::host, TILECAST_CALLER);
}

aclError aclrtFree(void* devPtr) { return release(devPtr, Kind::device, TILECAST_CALLER); }
aclError aclrtFreeHost(void* hostPtr) { return release(hostPtr, Kind::host, TILECAST_CALLER); }

aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total) {
  return call(__func__, [&] {
    size_t& unused = required(free, "free");
    size_t& all = required(total, "total");
    if (attr != ACL_DDR_MEM && attr != ACL_HBM_MEM)
      throw Failure(ACL_ERROR_RT_PARAM_INVALID, "there is no memory {}", static_cast<int>(attr));
    Runtime::get().context();
    all = static_cast<size_t>(Device::get().settings().chip->hbm_gib) << 30;
    unused = all - std::min<size_t>(all, Device::get().bytes_in_use());
  });
}

void* tilecast_sim::allocate_shared(size_t bytes, Site site) {
  void* pointer = nullptr;
  call("GmAlloc", [&] { pointer = allocate(bytes, kBlockBytes, Kind::shared, site); });
  return pointer;
}

void tilecast_sim::free_shared(void* pointer, Site site) {
  if (pointer != nullptr) release(pointer, Kind::shared, site);
}
