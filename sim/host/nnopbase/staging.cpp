#include "sim/host/nnopbase/staging.h"

#include <cstring>

#include "sim/host/acl/runtime.h"

namespace tilecast_sim::nnopbase {

void put(void* to, const Bytes& bytes, Site site) {
  if (bytes.empty()) return;
  std::memcpy(to, bytes.data(), bytes.size());
  Device::get().note_copy(to, bytes.data(), bytes.size(), site);
}

Staging::~Staging() {
  for (const Allocation* allocation : allocations_) {
    acl::Runtime::get().timeline().forget(allocation->padded);
    Device::get().free(*allocation);
  }
  acl::Runtime::begin_epoch();
}

std::uint8_t* Staging::allocate(std::uint64_t bytes) {
  const std::uint64_t size = std::max<std::uint64_t>(bytes, 1);
  const Allocation* made =
      Device::get().allocate(size, (size + 31) / 32 * 32 + 32, Allocation::Kind::device, site_);
  if (made == nullptr) throw std::bad_alloc();
  allocations_.push_back(made);
  return reinterpret_cast<std::uint8_t*>(made->bytes.begin);  // NOLINT(*-no-int-to-ptr)
}

std::uint8_t* Staging::add(const Bytes& bytes) {
  std::uint8_t* address = allocate(bytes.size());
  put(address, bytes, site_);
  return address;
}

}  // namespace tilecast_sim::nnopbase
