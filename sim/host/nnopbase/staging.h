// Device memory that lasts for one call.
#pragma once

#include "sim/device/machine/device.h"
#include "sim/host/nnopbase/values.h"

namespace tilecast_sim::nnopbase {

/// Writes to device memory, and tells the checks.
void put(void* to, const Bytes& bytes, Site site);

class Staging {
 public:
  explicit Staging(Site site) : site_(site) {}
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  std::uint8_t* allocate(std::uint64_t bytes);
  std::uint8_t* add(const Bytes& bytes);

 private:
  Site site_;
  std::vector<const Allocation*> allocations_;
};

}  // namespace tilecast_sim::nnopbase
